import { migratedNames, UNKNOWN_MEMBERS } from "../../migrations/snapshot-names.js";
import { type FileFormat, readNumbers, writeNumbers } from "../../system/checked-file.js";
import type { SideFileKind } from "../../work/side-files.js";

/**
 * The counts of a chunk's anonymous lines and of its records, whether it has the language, the count of its
 * numbered members and their numbers, then the hash of each title and redirect.
 */
const NAMES_FORMAT: FileFormat = { name: "snapshot-names", version: 2, step: "articles" };
export const NAMES_HEADER = 3;

/** What one file of a snapshot holds, so that it is read again only for a title that it has. */
export interface ChunkNames {
  anonymous: number;
  records: number;
  hasLanguage: boolean;
  /** The N of each member `chunk_N.ndjson`. Absent where the file does not record them. */
  members?: number[];
  hashes: Uint32Array;
}

export function namesFile(role: string, language: string): SideFileKind {
  return {
    name: `snapshots/${role}.names`,
    format: NAMES_FORMAT,
    // Whether it has the language is part of the file, so each language has an entry of its own.
    cachedAs: `${NAMES_FORMAT.name}-${language}`,
    verify: readNames,
  };
}

export async function readNames(path: string): Promise<ChunkNames> {
  const numbers = migratedNames(await readNumbers(path, NAMES_FORMAT));
  const [anonymous, records, hasLanguage, memberCount] = numbers;
  const counts = { anonymous, records, hasLanguage: hasLanguage === 1 };
  if (memberCount === UNKNOWN_MEMBERS) return { ...counts, hashes: numbers.subarray(NAMES_HEADER + 1) };
  const end = NAMES_HEADER + 1 + memberCount;
  return { ...counts, members: [...numbers.subarray(NAMES_HEADER + 1, end)], hashes: numbers.subarray(end) };
}

export function writeNames(path: string, names: Required<ChunkNames>): Promise<void> {
  const head = [
    names.anonymous,
    names.records,
    Number(names.hasLanguage),
    names.members.length,
    ...names.members,
  ];
  const numbers = new Uint32Array(head.length + names.hashes.length);
  numbers.set(head);
  numbers.set(names.hashes, head.length);
  return writeNumbers(path, NAMES_FORMAT, numbers);
}

export function memberNumber(name: string): number | undefined {
  const digits = /(?:^|[/_])chunk_(\d{1,9})\.ndjson$/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The first members that a list of chunks skips, in words. Nothing tells whether the last ones are there. */
export function gapIn(chunks: ChunkNames[]): string | undefined {
  if (chunks.some(({ members }) => !members)) return undefined;
  const numbers = chunks.flatMap(({ members = [] }) => members).sort((a, b) => a - b);
  let expected = 0;
  for (const number of numbers) {
    if (number === expected + 1) return `chunk_${expected}`;
    if (number > expected) return `chunk_${expected} to chunk_${number - 1}`;
    expected = number + 1;
  }
  return undefined;
}
