// What lies in a cache, told by the names of its files. Any other file is not ours to count or remove.

import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { marksNoUse } from "../migrations/cache.js";
import { codeOf } from "../system/errors.js";
import { ANSWERS_FOLDERS, WITHDRAWN } from "./answer-store.js";
import { PARTIAL_NAME } from "./cache.js";

const SHA256 = "[0-9a-f]{64}";
const PROBE = "[0-9a-f]{16}";
/** A new kind of side file is listed and pruned once it is named here. */
const FORMAT = String.raw`(wikidata-index|wikidata-redirects|snapshot-names-[a-z-]+)-v(\d+)`;

const DIGEST = /^sha256-v\d+\.(?:-?\d+-){3}\d+$/;
const ANSWER = new RegExp(`^${SHA256}$`);
const WHOLE = new RegExp(String.raw`^${FORMAT}\.(${PROBE}(?:-${PROBE})*)\.(${SHA256}(?:-${SHA256})*)$`);
const PART = new RegExp(String.raw`^${FORMAT}-slice-v\d+\.(${PROBE})\.of-\d+\.\d+-\d+\.(${SHA256})$`);

export interface CacheEntry {
  path: string;
  /** An answer's kind, a format such as `wikidata-index`, or `part`, `digest` or `partial`. */
  kind: string;
  /** The host that answered, or the start of the dumps' digests. */
  source: string;
  bytes: number;
  usedAt: number;
  /** Another entry does all that this one does. */
  isSuperseded?: boolean;
  /** A running job may be writing it, or be about to join it with others. */
  isWorkInProgress?: boolean;
  /** No request would bring it back. */
  isIrreplaceable?: boolean;
}

interface Meaning extends Omit<CacheEntry, "path" | "bytes" | "usedAt"> {
  /** Its last use may have been a new hard link, which leaves the time of modification as it was. */
  isUsedByLink?: boolean;
}

interface Derived {
  format: string;
  version: number;
  probes: string;
  digests: string;
}

const PARTIAL_FILE: Meaning = { kind: "partial", source: "", isWorkInProgress: true, isUsedByLink: true };

/** Jobs may add and remove entries meanwhile. */
export async function* cacheEntries(folder: string, signal?: AbortSignal): AsyncGenerator<CacheEntry> {
  const names = namesIn(folder);
  const wholes = names.flatMap((name) => derivedOf(name, WHOLE) ?? []);
  for (const name of names) yield* entryAt(join(folder, name), meaningOf(name, wholes));
  const answers = ANSWERS_FOLDERS.flatMap((name) => [...answerFolders(join(folder, name))]);
  for (const { path, start, ...meaning } of answers) {
    for (const name of namesIn(path)) {
      if (PARTIAL_NAME.test(name)) yield* entryAt(join(path, name), PARTIAL_FILE);
      else if (ANSWER.test(name) && name.slice(0, 2) === start) yield* entryAt(join(path, name), meaning);
    }
    await nextTurn();
    signal?.throwIfAborted();
  }
}

function* answerFolders(root: string): Generator<Meaning & { path: string; start: string }> {
  for (const host of namesIn(root)) {
    const source = host.replaceAll("%3A", ":");
    for (const kind of namesIn(join(root, host))) {
      for (const start of namesIn(join(root, host, kind))) {
        const path = join(root, host, kind, start);
        yield { path, start, kind, source, isIrreplaceable: kind === WITHDRAWN };
      }
    }
  }
}

function meaningOf(name: string, wholes: Derived[]): Meaning | undefined {
  if (PARTIAL_NAME.test(name)) return PARTIAL_FILE;
  if (DIGEST.test(name)) return { kind: "digest", source: "" };
  const part = derivedOf(name, PART);
  const entry = part ?? derivedOf(name, WHOLE);
  if (!entry) return undefined;
  const kin = wholes.filter(({ format, probes }) => format === entry.format && probes === entry.probes);
  if (part) {
    const isSuperseded = kin.some(({ version }) => version >= entry.version);
    return { kind: "part", source: "", isSuperseded, isWorkInProgress: true };
  }
  const isSuperseded = kin.some(
    ({ version, digests }) => version > entry.version && digests === entry.digests,
  );
  const starts = entry.digests.split("-").map((digest) => digest.slice(0, 12));
  return {
    kind: entry.format,
    source: starts.join("+"),
    isSuperseded,
    isUsedByLink: marksNoUse(entry.version),
  };
}

function derivedOf(name: string, pattern: RegExp): Derived | undefined {
  const match = pattern.exec(name);
  if (!match) return undefined;
  const [, format, version, probes, digests] = match;
  return { format, version: Number(version), probes, digests };
}

function* entryAt(path: string, meaning: Meaning | undefined): Generator<CacheEntry> {
  const stats = meaning && lstatSync(path, { throwIfNoEntry: false });
  if (!meaning || !stats?.isFile()) return;
  const { isUsedByLink, ...rest } = meaning;
  yield { ...rest, path, bytes: stats.size, usedAt: isUsedByLink ? stats.ctimeMs : stats.mtimeMs };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (/^(?:ENOENT|ENOTDIR)$/.test(codeOf(error))) return [];
    throw error;
  }
}
