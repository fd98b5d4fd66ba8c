// The listings of Wikimedia's dump host. They always come from the origin: a mirror has gaps.
import { z } from "zod";
import { excerpt } from "../../net/failures.js";
import { isWithin } from "../../net/hosts.js";
import { InputError, TryLaterError, WikiError } from "../../system/errors.js";
import { digestsIn, plainName, type RemoteFile } from "./remote-file.js";
import { isGone, type Session, shapedJson } from "./session.js";

export const DUMP_HOST = "https://dumps.wikimedia.org";
const ENTITIES = `${DUMP_HOST}/wikidatawiki/entities/`;
const CONTENT_EXPORTS = `${DUMP_HOST}/other/mediawiki_content_current/`;
const RETRY_SECONDS = 24 * 3600;

const DATED_FOLDER = /href="(\d{8}|\d{4}-\d\d-\d\d)\/"/g;
const ENTITIES_SUMS = /href="(wikidata-\d{8}-sha1sums\.txt)"/g;
const ENTITIES_DUMP = /^wikidata-(\d{8})-all\.json\.bz2$/;
/** A row of nginx's index: the link, the time and the size in bytes. */
const SIZED_ROW = /href="([^"]+)".*\s(\d+)\s*$/gm;

export const dumpStatusSchema = z.object({
  jobs: z.record(z.string(), z.object({ status: z.string(), files: z.unknown().optional() })),
});
/** The files of a job that is not done lack these. */
const doneFilesSchema = z.record(
  z.string(),
  z.object({ size: z.int().nonnegative(), url: z.string(), sha1: z.hex().length(40) }),
);

export type Table = "page" | "redirect" | "langlinks" | "pagelinks" | "linktarget" | "page_props";

interface Entities {
  date: string;
  file: RemoteFile;
}

interface Tables {
  date: string;
  files: RemoteFile[];
}

export function atMirror(mirror: URL, address: string): string | undefined {
  const { origin, pathname } = new URL(address);
  return origin === DUMP_HOST ? mirror.href.replace(/\/+$/, "") + pathname : undefined;
}

/** The dated folders in a folder's index, the newest first. */
export function datesIn(index: string): string[] {
  return [...new Set(Array.from(index.matchAll(DATED_FOLDER), ([, date]) => date))].sort().reverse();
}

async function listDates(session: Session, folder: string): Promise<string[]> {
  const index = await session.text(folder);
  if (index === undefined) {
    throw new InputError(`There is nothing at ${folder}. Check the wiki's name, such as enwiki.`);
  }
  const dates = datesIn(index);
  if (dates.length > 0) return dates;
  throw new WikiError("failed", `${folder} lists no dated folder. It starts: ${excerpt(index)}`);
}

function noneFinished(what: string, folder: string): TryLaterError {
  const message = `No dump in ${folder} has finished writing ${what} yet. Try again in a day or two.`;
  return new TryLaterError("busy", message, { retryAfter: RETRY_SECONDS });
}

/** The tables' files in a dumpstatus.json, if all of them are done. */
export function doneTables(
  { jobs }: z.infer<typeof dumpStatusSchema>,
  tables: Table[],
  listing: string,
): RemoteFile[] | undefined {
  const jobOf = (table: Table): string => `${table.replace("_", "")}table`;
  if (tables.some((table) => jobs[jobOf(table)]?.status !== "done")) return undefined;
  return tables.map((table) => {
    const files = Object.entries(doneFilesSchema.safeParse(jobs[jobOf(table)].files).data ?? {});
    if (files.length !== 1) {
      throw new WikiError(
        "failed",
        `${listing} does not give one file with size, url and sha1 for ${table}.`,
      );
    }
    const [[name, { size, url, sha1 }]] = files;
    const address = URL.canParse(url, listing) ? new URL(url, listing) : undefined;
    if (!address || !isWithin([DUMP_HOST], address)) {
      throw new WikiError("failed", `${listing} gives "${excerpt(url)}", which is not at ${DUMP_HOST}.`);
    }
    const described = { algorithm: "sha1", digest: sha1.toLowerCase(), bytes: size } as const;
    return { name: plainName(name, listing), address: address.href, ...described };
  });
}

/** A wiki's SQL tables, in the order given, from the newest date on which all are done. */
export async function listTables(session: Session, wiki: string, tables: Table[]): Promise<Tables> {
  const folder = `${DUMP_HOST}/${wiki}/`;
  for (const date of await listDates(session, folder)) {
    const address = `${folder}${date}/dumpstatus.json`;
    const status = await session.ask({ address }, (response) =>
      isGone(response) ? undefined : shapedJson(response, dumpStatusSchema),
    );
    const files = status && doneTables(status, tables, address);
    if (files) return { date, files };
  }
  throw noneFinished(`the tables ${tables.join(", ")}`, folder);
}

/**
 * The newest whole JSON dump that is not newer than the tables, else the nearest after them. An item that was
 * merged after the tables were written is in neither.
 */
export async function listEntities(session: Session, tablesDate: string): Promise<RemoteFile> {
  const folders = await listDates(session, ENTITIES);
  const later = folders.filter((date) => date > tablesDate).reverse();
  let newer: Entities | undefined;
  for (const folder of folders.slice(later.length)) {
    const dump = await wholeEntitiesIn(session, folder);
    if (dump && dump.date <= tablesDate) return dump.file;
    newer = dump ?? newer;
  }
  for (const folder of later) newer ??= await wholeEntitiesIn(session, folder);
  if (!newer) throw noneFinished("a JSON dump", ENTITIES);
  const { file } = newer;
  session.report.warn(
    `${file.name} is newer than the page and redirect tables of ${tablesDate}, ` +
      "so the latest redirects are unknown.",
  );
  return file;
}

/** A run that began late gives its files a later date than its folder has. */
async function wholeEntitiesIn(session: Session, folderDate: string): Promise<Entities | undefined> {
  const folder = `${ENTITIES}${folderDate}/`;
  for (const [, sums] of ((await session.text(folder)) ?? "").matchAll(ENTITIES_SUMS)) {
    for (const [name, digest] of digestsIn((await session.text(folder + sums)) ?? "", "sha1")) {
      const date = ENTITIES_DUMP.exec(name)?.[1];
      if (!date) continue;
      const address = folder + name;
      const { isThere, bytes } = await session.locate(address);
      if (isThere) return { date, file: { name, address, algorithm: "sha1", digest, bytes } };
    }
  }
  return undefined;
}

/** The parts of a wiki's newest finished export of wikitext, in the order of their pages. */
export async function listContent(session: Session, wiki: string): Promise<RemoteFile[]> {
  const exports = `${CONTENT_EXPORTS}${wiki}/`;
  for (const date of await listDates(session, exports)) {
    const folder = `${exports}${date}/xml/bzip2/`;
    const listing = `${folder}SHA256SUMS`;
    const parts = [...digestsIn((await session.text(listing)) ?? "", "sha256")]
      .filter(([name]) => name.endsWith(".xml.bz2"))
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    if (parts.length === 0) continue;
    const rows = ((await session.text(folder)) ?? "").matchAll(SIZED_ROW);
    const sizes = new Map(Array.from(rows, ([, name, bytes]) => [name, Number(bytes)]));
    return parts.map(([listed, digest]): RemoteFile => {
      const name = plainName(listed, listing);
      return { name, address: folder + name, algorithm: "sha256", digest, bytes: sizes.get(name) };
    });
  }
  throw noneFinished("an export", exports);
}
