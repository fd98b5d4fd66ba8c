// Which subjects a job wants: its area, its rules, and the identities that follow from them.
import { Area, type AreaShape } from "../model/area.js";
import type { Catalog } from "../work/catalog.js";
import { note } from "../work/notes.js";

/** Set once articles has stored its selection. */
export const SELECTION = note<"all" | "listed">("articles", "selection");

/** An area as the user gave it. `name` is for messages. */
export interface GivenArea {
  name: string;
  /** Its name or id, if it was taken from the extract. */
  boundary?: string;
  shape: AreaShape;
  digest: string;
}

/** The area whose subjects import takes. The shape may have megabytes, so it has a note of its own. */
export const AREA = note<Pick<GivenArea, "boundary" | "digest">>("import", "area");
export const AREA_SHAPE = note<AreaShape>("import", "area shape");

/** Set once the area has changed. Wikidata was then read for other tags than those that are open now. */
export const HAS_OTHER_TAGS = note<true>("import", "other tags");

export interface Rules {
  kinds?: string[];
  minRank?: number;
  top?: number;
  /** Its digest. */
  area?: string;
}

/** The rules by which articles selects. Absent for a job that has none. */
export const RULES = note<Rules>("articles", "rules");

/** The job's --area, from the moment when import begins to load the subjects. It builds an index, so keep it. */
export function jobArea(catalog: Catalog): Area | undefined {
  const shape = AREA_SHAPE.get(catalog);
  return shape && new Area(shape);
}

export function noteArea(catalog: Catalog, area?: GivenArea): void {
  for (const each of [AREA, AREA_SHAPE]) each.clear(catalog);
  if (!area) return;
  AREA.set(catalog, { boundary: area.boundary, digest: area.digest });
  AREA_SHAPE.set(catalog, area.shape);
}

export function isSelectionListed(catalog: Catalog): boolean {
  return SELECTION.get(catalog) === "listed";
}

/** True also before articles has read a selection. */
export function isSelected(catalog: Catalog, identity: string): boolean {
  if (!isSelectionListed(catalog)) return true;
  return catalog.value("SELECT 1 FROM selected WHERE identity = ?", identity) !== undefined;
}

export function putSelected(catalog: Catalog, identity: string): void {
  catalog.run("INSERT OR IGNORE INTO selected (identity) VALUES (?)", identity);
}

export function clearSelected(catalog: Catalog): void {
  catalog.run("DELETE FROM selected");
}

export function listSelected(catalog: Catalog): string[] {
  return catalog.values("SELECT identity FROM selected");
}
