import { wrapsTheWorld } from "../../model/extents.js";
import type { Box } from "../../model/grid.js";
import type { Area, Point, Subject } from "../../model/subject.js";
import { tagOfLanguageKeys } from "../../model/tags.js";
import { type OplObject, tagsOf } from "../../sources/osm/osm-text.js";

/** The patterns of `osmium tags-filter` for the objects that may be subjects. */
export const TAG_PATTERNS = ["wikidata", "wikipedia", "wikipedia:*"];

/** A subject as one extract has it. */
export interface FoundSubject {
  /** Without its position. */
  subject: Subject;
  version: number;
  box?: Box;
  /** Of what the extract holds. A relation whose box says it all has none. */
  extent?: Box;
  label?: Point;
  point?: Point;
  area?: Area;
}

/** The subject that an object's tags make, if they make one. */
export function subjectOf(object: OplObject): Subject | undefined {
  if (!object.tags.includes("wiki")) return undefined;
  const tags = tagsOf(object);
  const { wikidata } = tags;
  const wikipedia = tags.wikipedia ?? (wikidata === undefined ? tagOfLanguageKeys(tags) : undefined);
  if (wikidata === undefined && wikipedia === undefined) return undefined;
  return { osm: object.osm, wikidata, wikipedia, peak: tags.natural === "peak" || undefined, tags };
}

/** What its line says, in the order of the keys there. */
export function finished({ subject, box, extent, label, point, area }: FoundSubject): Subject {
  const { osm, wikidata, wikipedia, peak, tags } = subject;
  const needsExtent = !box || (extent !== undefined && wrapsTheWorld(box, extent));
  return {
    osm,
    wikidata,
    wikipedia,
    peak,
    box,
    tags,
    extent: needsExtent ? extent : undefined,
    point: label ?? point,
    area,
  };
}
