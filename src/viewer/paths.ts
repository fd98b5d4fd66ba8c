// Where the page finds the places. `wiki site` writes these files, and `wiki view` makes each on request.
import type { Tile } from "../places/quadtree.js";

export const DATA_FOLDER = "data";

/** A browser would run the scripts of some other types of picture. */
export const PHOTO_SUFFIXES = new Map([
  ["image/jpeg", "jpg"],
  ["image/png", "png"],
  ["image/gif", "gif"],
  ["image/webp", "webp"],
]);

/**
 * Any text as a name that means the same to every file system and web server. The prefix keeps it from being
 * empty, hidden, or a device of Windows.
 */
function fileName(text: string): string {
  return `of-${text.replace(/[^A-Za-z0-9-]/gu, (sign) => `_${sign.codePointAt(0)?.toString(16)}_`)}`;
}

/** For each sort of file, its path. A folder has one language, and a card has them all. */
export const PATHS = {
  tree: () => `${DATA_FOLDER}/map/tree.json`,
  map: (language: string, { z, x, y }: Tile) =>
    `${DATA_FOLDER}/map/${fileName(language)}/${z}-${x}-${y}.json`,
  search: (language: string, beginning: string) =>
    `${DATA_FOLDER}/search/${fileName(language)}/${fileName(beginning)}.json`,
  card: (id: string) => `${DATA_FOLDER}/places/${fileName(id)}.json`,
  photo: (id: string, suffix: string) => `${DATA_FOLDER}/photos/${fileName(id)}.${suffix}`,
};

const NAME = "of-((?:[A-Za-z0-9-]|_(?:10)?[0-9a-f]{1,4}_|_[0-9a-f]{5}_)*)";
const PATTERNS: Record<keyof typeof PATHS, RegExp> = {
  tree: /^map\/tree\.json$/,
  map: new RegExp(`^map/${NAME}/(\\d\\d?)-(\\d+)-(\\d+)\\.json$`),
  search: new RegExp(`^search/${NAME}/${NAME}\\.json$`),
  card: new RegExp(`^places/${NAME}\\.json$`),
  photo: new RegExp(`^photos/${NAME}\\.(?:${[...PHOTO_SUFFIXES.values()].join("|")})$`),
};

/** The sort of a file in the data folder, and the texts and numbers in its path. Undefined for any other file. */
export function readDataPath(path: string): [sort: keyof typeof PATHS, ...parts: string[]] | undefined {
  const textOf = (name: string): string =>
    name.replace(/_([0-9a-f]+)_/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));
  for (const [sort, pattern] of Object.entries(PATTERNS)) {
    const found = pattern.exec(path);
    if (found) return [sort as keyof typeof PATHS, ...found.slice(1).map(textOf)];
  }
  return undefined;
}
