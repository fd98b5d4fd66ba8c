// Where and in which Wikipedias a job looks for the places that OSM does not link.
import { SUBJECTS_BBOX } from "../../catalog/imported-subjects.js";
import { boundsOfObjects } from "../../catalog/place-subjects.js";
import { EXTRACT_BOX, REGION_OUTLINE, SEARCH, wantsUnlinked } from "../../catalog/unlinked.js";
import { type Inputs, isApi } from "../../inputs/inputs-file.js";
import { namedLanguages } from "../../inputs/languages.js";
import { Area, type AreaShape } from "../../model/area.js";
import { BASE_LANGUAGES } from "../../model/languages.js";
import { WIKIDATA_API } from "../../sources/wikidata/api-requests.js";
import { wikipediaApi } from "../../sources/wikipedia/api-requests.js";
import { searchBoxes } from "../../sources/wikipedia/geosearch.js";
import { sha256 } from "../../system/digest.js";
import type { Catalog } from "../../work/catalog.js";
import type { ImportOptions } from "../options.js";

export interface Search {
  area: Pick<Area, "contains" | "touches">;
  /** A place needs an article in one of them. */
  languages: string[];
  /** Those to ask. None where Wikidata is a dump. */
  wikipedias: { language: string; address: string }[];
  digest: string;
  caveat?: string;
}

/** `api` is that of Wikidata, unless it is a dump. `given` is the job's --area. */
export function planSearch(
  catalog: Catalog,
  options: ImportOptions,
  inputs: Inputs,
  api?: string,
  given?: AreaShape,
): Search | undefined {
  const outline = REGION_OUTLINE.get(catalog);
  if (!wantsUnlinked(catalog, options) || (outline === undefined && !given)) return undefined;
  const stated = EXTRACT_BOX.get(catalog);
  const box = outline ? undefined : (stated ?? (given ? undefined : boundsOfObjects(catalog).bounds));
  const bbox = SUBJECTS_BBOX.get(catalog);
  if (!outline && !given && !box) return undefined;
  // Beyond any of these, the job cannot know what OSM links.
  const shapes = [given, outline, box && { box }, bbox && { box: bbox }].flatMap((shape) => shape ?? []);
  const areas = shapes.map((shape) => new Area(shape));
  const named = Object.keys(inputs.wikipedia);
  const languages = [named, namedLanguages(options, inputs), BASE_LANGUAGES].find(({ length }) => length > 0);
  const sorted = (languages as string[]).toSorted();
  const wikipedias = (api ? sorted : []).flatMap((language) => {
    const [source] = [inputs.wikipedia[language]].flat();
    if (isApi(source)) return { language, address: source.api };
    // The public Wikipedias do not name the items of another Wikibase.
    return api === WIKIDATA_API ? { language, address: wikipediaApi(language) } : [];
  });
  return {
    area: {
      contains: (point) => areas.every((area) => area.contains(point)),
      touches: (each) => areas.every((area) => area.touches(each)),
    },
    languages: sorted,
    wikipedias,
    digest: sha256(JSON.stringify([shapes, sorted])),
    caveat:
      box && !given
        ? "Geofabrik has no outline of the region, so unlinked places come from the box around it, " +
          "which may include places in neighbouring regions. Add --no-unlinked to omit all unlinked places."
        : undefined,
  };
}

export function isSearchCurrent(catalog: Catalog, search?: Search): boolean {
  return SEARCH.get(catalog)?.digest === search?.digest;
}

/** The requests that the search begins with. */
export function countBoxes({ wikipedias, area }: Search): number {
  return wikipedias.length && wikipedias.length * [...searchBoxes(area)].length;
}
