import { existsSync } from "node:fs";
import { basename } from "node:path";
import { FETCHED_INPUTS } from "../../catalog/sources.js";
import type { Dump } from "../../dumps/dump.js";
import { checkJsonDump } from "../../dumps/json-lines.js";
import { openWholeDump } from "../../dumps/open.js";
import { readSqlTable } from "../../dumps/sql-table.js";
import { readHead } from "../../dumps/stream.js";
import { checkNamed, probeOf } from "../../inputs/file-identity.js";
import { type InputFile, type Inputs, isApi } from "../../inputs/inputs-file.js";
import type { Pin } from "../../inputs/pins.js";
import { counted } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import type { Catalog } from "../../work/catalog.js";
import type { Fault } from "../../work/failures.js";
import type { Changed } from "../../work/step.js";
import { LANGLINKS_TABLE } from "./langlinks-reader.js";

/** Enough for the first records of a snapshot, or for the start of the first one's HTML. */
const FIRST_RECORDS_BYTES = 2 ** 18;

export function snapshotRole(language: string, chunk: number): string {
  return chunk === 0 ? `wikipedia.${language}` : `wikipedia.${language}.${chunk + 1}`;
}

export function langlinksRole(language: string): string {
  return `langlinks.${language}`;
}

export function snapshotPins(pins: Pin[], language: string): Pin[] {
  return pins.filter(({ role }) => role.split(".", 2).join(".") === snapshotRole(language, 0));
}

/** For a page without an item, when what would identify it is in a role that the job lacks. */
export function lackingDump(what: string, role: string): Fault {
  return {
    reason: "needs_dump",
    detail:
      `The page has no Wikidata item, so identifying it needs ${what}. ` +
      `Run wiki articles again with "${role}" in inputs.json.`,
  };
}

export interface WikipediaFiles {
  /** By role, in the order in which they are read. */
  files: Record<string, InputFile>;
  /** The languages whose damaged snapshot has been replaced by another number of files. */
  recut: string[];
}

/** Gives the dumps of inputs.json their roles. `languages` are the supported ones. */
export async function wikipediaFiles(
  catalog: Catalog,
  inputs: Inputs,
  languages: string[],
  pins: Pin[],
): Promise<WikipediaFiles | Changed> {
  const given: WikipediaFiles = { files: {}, recut: [] };
  for (const language of languages.toReversed()) {
    const chunks = inputs.wikipedia[language] ?? [];
    if (isApi(chunks)) continue;
    requireFetchedChunks(catalog, language, chunks);
    const earlier = snapshotPins(pins, language);
    const hasOtherCount = chunks.length > 0 && earlier.length > 0 && chunks.length !== earlier.length;
    if (hasOtherCount && !earlier.some(({ damaged }) => damaged))
      return otherCount(language, chunks, earlier);
    if (hasOtherCount) given.recut.push(language);
    Object.assign(given.files, await chunksByRole(language, chunks, hasOtherCount ? [] : earlier));
    const langlinks = inputs.langlinks[language];
    if (langlinks) given.files[langlinksRole(language)] = langlinks;
  }
  return given;
}

/** No chunk says how many there are, but fetch knew. A chunk's name has the start of its digest. */
function requireFetchedChunks(catalog: Catalog, language: string, chunks: InputFile[]): void {
  const given = chunks.map(({ path }) => basename(path));
  const fetched = (FETCHED_INPUTS.get(catalog) ?? [])
    .filter(([key, value]) => key === snapshotRole(language, 0) && Array.isArray(value))
    .map(([, files]) => (files as InputFile[]).map(({ path }) => basename(path)))
    .filter((names) => given.length > 0 && given.every((name) => names.includes(name)));
  if (fetched.length === 0 || fetched.some((names) => names.length <= given.length)) return;
  const [names] = fetched;
  throw new InputError(
    `${chunks[0].namedAt} has only ${given.length} of the ${names.length} chunks that were fetched, and ` +
      `lacks ${names.find((name) => !given.includes(name))}. List them all, or remove the key and run wiki fetch.`,
  );
}

function otherCount(language: string, chunks: InputFile[], earlier: Pin[]): Changed {
  const input = snapshotRole(language, 0);
  return {
    state: "changed",
    input,
    problem:
      `${chunks[0].namedAt}: the input "${input}" has changed: ` +
      `articles began with ${counted(earlier.length, "file")}, and now it has ${chunks.length}.`,
    remedy: "Give the same files as before, or add --restart to start again with the new ones.",
  };
}

/** A chunk keeps its role wherever it stands in its list. */
async function chunksByRole(
  language: string,
  chunks: InputFile[],
  earlier: Pin[],
): Promise<Record<string, InputFile>> {
  const byRole: Record<string, InputFile> = {};
  const strangers: InputFile[] = [];
  for (const chunk of chunks) {
    const probe = earlier.length > 1 && existsSync(chunk.path) ? await probeOf(chunk.path) : undefined;
    const known = earlier.find(
      (pin) => !byRole[pin.role] && (probe ? pin.probe === probe : pin.path === chunk.path),
    );
    if (known) byRole[known.role] = chunk;
    else strangers.push(chunk);
  }
  for (const index of chunks.keys()) byRole[snapshotRole(language, index)] ??= strangers.shift() as InputFile;
  return byRole;
}

/**
 * Looks at the start of each dump, so that a wrong file shows now and not after hours. Those that are pinned
 * may be gone.
 */
export async function checkWikipediaFiles(files: Record<string, InputFile>, pins: Pin[]): Promise<void> {
  const chunks = new Map<string, string>();
  for (const [role, file] of Object.entries(files)) {
    if (!existsSync(file.path) && pins.some((pin) => pin.role === role)) continue;
    await checkNamed(file, async (path) => {
      const dump = await openWholeDump(path);
      await (role.startsWith("langlinks") ? readSqlTable(dump, LANGLINKS_TABLE) : checkSnapshot(dump));
      const chunk = `${role.split(".", 2)} ${await probeOf(path)}`;
      const twin = chunks.get(chunk);
      if (twin)
        throw new InputError(`${path} is the same file as ${twin}. List each chunk once, and all of them.`);
      chunks.set(chunk, path);
    });
  }
}

async function checkSnapshot(dump: Dump): Promise<void> {
  await checkJsonDump(dump, "an Enterprise HTML snapshot");
  // Damage further in is the scan's to report, with its place.
  const head = (await readHead(dump, FIRST_RECORDS_BYTES).catch(() => "")).toString();
  if (!/"sections"\s*:\s*\[/.test(head) || /"article_body"\s*:/.test(head)) return;
  throw new InputError(
    `${dump.path} seems to be a Structured Contents snapshot: ` +
      `its records have "sections" and no "article_body". ` +
      "Give an Enterprise HTML snapshot, which the Snapshot API serves under /v2/snapshots/.",
  );
}
