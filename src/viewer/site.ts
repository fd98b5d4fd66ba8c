// A site is what `wiki view` would answer about a places file, written out.
import { basename, extname } from "node:path";
import { setImmediate } from "node:timers/promises";
import { childrenOf, type Tile } from "../places/quadtree.js";
import { InputError } from "../system/errors.js";
import { type ProgressEvent, Reporter, type Stage } from "../system/progress.js";
import type { MapTree, Overview } from "./answers.js";
import { Atlas } from "./atlas.js";
import { baseMap } from "./base-map.js";
import { landAround } from "./land.js";
import { pageFiles } from "./page-files.js";
import { PATHS } from "./paths.js";
import { searchPart } from "./search-parts.js";
import { SiteFolder } from "./site-folder.js";
import { cardInFile } from "./source.js";

/** So many files are written between two looks at the signal. */
const FILES_A_TURN = 200;

export interface SiteOptions {
  /** A GeoPackage that `wiki export` wrote. */
  file: string;
  out: string;
  /** Default: the file's name. */
  title?: string;
  style?: string;
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export interface SiteResult {
  out: string;
  places: number;
  photos: number;
  files: number;
  bytes: number;
}

type File = [path: string, content: string | Uint8Array];

function* mapFiles(atlas: Atlas, languages: string[], tile: Tile, tree: MapTree): Generator<File> {
  if (tree === 0) return;
  const fids = atlas.fidsIn(tile);
  for (const language of languages)
    yield [PATHS.map(language, tile), JSON.stringify(atlas.entries(fids, language))];
  if (tree !== 1)
    for (const [at, child] of childrenOf(tile).entries()) yield* mapFiles(atlas, languages, child, tree[at]);
}

function* searchFiles(atlas: Atlas, languages: string[], beginning: string, stage: Stage): Generator<File> {
  const partIn = searchPart(atlas, beginning);
  let next: string | undefined;
  for (const language of languages) {
    const part = partIn(language);
    next = part.next;
    yield [PATHS.search(language, beginning), JSON.stringify(part)];
    stage.advance();
  }
  for (const character of next ?? "") yield* searchFiles(atlas, languages, beginning + character, stage);
}

function* dataFiles(atlas: Atlas, report: Reporter): Generator<File> {
  const stage = report.stage("places", { total: atlas.overview.count, unit: "places" });
  const after = (fid: number): number | undefined =>
    atlas.file.all<{ fid: number }>("SELECT fid FROM main.places WHERE fid > ? LIMIT 1", fid)[0]?.fid;
  for (let fid = after(0); fid !== undefined; fid = after(fid)) {
    const { card, picture } = cardInFile(atlas.file, fid);
    yield [PATHS.card(card.id), JSON.stringify(card)];
    if (card.photo && picture) yield [card.photo.src, picture];
    stage.advance();
  }
  // The page asks in the language "" if the file has none.
  const languages = atlas.overview.languages.length > 0 ? atlas.overview.languages : [""];
  yield [PATHS.tree(), JSON.stringify(atlas.tree)];
  yield* mapFiles(atlas, languages, { z: 0, x: 0, y: 0 }, atlas.tree);
  yield* searchFiles(atlas, languages, "", report.stage("search", { unit: "files" }));
}

/** A GIS updates a point's R-tree, but not the columns by which the map and the search find it. */
function refuseMovedPlaces({ file }: Atlas): void {
  const [moved] = file.all<{ id: string }>(
    `SELECT places.id FROM main.places JOIN rtree_places_geom AS box ON box.id = places.fid
     WHERE quadkey IS NULL OR lon NOT BETWEEN minx AND maxx OR lat NOT BETWEEN miny AND maxy LIMIT 1`,
  );
  if (moved)
    throw new InputError(
      `In ${file.path}, the place ${moved.id} was added or moved after the export, and a site cannot show that. ` +
        "Undo the edit, or export the file again. You can delete places and edit their texts.",
    );
}

export async function writeSite(options: SiteOptions): Promise<SiteResult> {
  const { file, out, title = basename(file, extname(file)), signal } = options;
  const { shown, policy } = baseMap(options, { isSite: true });
  const atlas = new Atlas(file);
  try {
    refuseMovedPlaces(atlas);
    const overview: Overview = { title, is_live: false, is_job: false, ...shown, places: atlas.overview };
    const page = pageFiles(title, policy);
    page.delete("not-found.html");
    page.set("land.json", landAround(atlas.sample)).set("overview.json", JSON.stringify(overview));
    const result = { out, places: atlas.overview.count, photos: 0, files: 0, bytes: 0 };
    const count = (content: string | Uint8Array): void => {
      result.files++;
      result.bytes += Buffer.byteLength(content);
    };
    await new SiteFolder(out).replace(page, async (write) => {
      const files = dataFiles(atlas, new Reporter("site", options.onProgress));
      const writeSome = (): boolean => {
        for (let turn = 0; turn < FILES_A_TURN; turn++) {
          const { done, value } = files.next();
          if (done) return false;
          write(...value);
          count(value[1]);
          if (typeof value[1] !== "string") result.photos++;
        }
        return true;
      };
      while (atlas.file.inOneRead(writeSome)) await setImmediate(undefined, { signal });
    });
    page.forEach(count);
    return result;
  } finally {
    atlas.close();
  }
}
