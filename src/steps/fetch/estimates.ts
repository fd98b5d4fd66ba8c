// Rough figures for steps whose inputs are not on the disk yet. Each plans for itself once they are.

import { Area, type AreaShape } from "../../model/area.js";
import type { Box } from "../../model/grid.js";
import type { DownloadFolder } from "../../sources/downloads/folder.js";
import { DOWNLOAD_BYTES_A_SECOND, type RemoteFile, totalBytes } from "../../sources/downloads/remote-file.js";
import {
  BYTES_AN_ARTICLE,
  CLOSURE_LEVELS,
  costOfImport,
  costOfItems,
  costOfLeads,
  DUMP_BYTES_A_CORE_SECOND,
  estimateSubjects,
  itemsFor,
  leadsFor,
  plusSearch,
  unlinkedFor,
} from "../../sources/estimates.js";
import { searchBoxes } from "../../sources/wikipedia/geosearch.js";
import type { Estimate } from "../../work/step.js";
import { readerOf, type Source, type Sources } from "./sources.js";

export function estimateDownloads(folder: DownloadFolder, files: RemoteFile[]): Estimate {
  const downloads = files.map((file) => ({
    name: file.name,
    address: file.address,
    bytes: file.bytes ?? null,
    lacking_bytes: folder.lackingBytes(file),
  }));
  const lacking = downloads.reduce((sum, file) => sum + file.lacking_bytes, 0);
  return { seconds: lacking / DOWNLOAD_BYTES_A_SECOND, disk_bytes: lacking, downloads };
}

/**
 * For the steps that read these sources. `imported` is the number of subjects, or 0 while that is unknown.
 * Unlinked places are looked for in what the shapes of `searched` have in common.
 */
export function estimateReaders(
  sources: Sources,
  imported: number,
  threads: number,
  searched?: AreaShape[],
  top = Number.POSITIVE_INFINITY,
): Record<string, Estimate> {
  const ofExtract = estimateSubjects(totalBytes(sources.osm?.files ?? []), threads);
  const subjects = imported || (ofExtract.sizes?.subjects ?? 0);
  const wikipedias = Object.keys(sources).flatMap((name) =>
    readerOf(name) === "articles" ? sources[name] : [],
  );
  const areas = (searched ?? []).map((shape) => new Area(shape));
  const touches = (box: Box): boolean => areas.every((area) => area.touches(box));
  const boxes = areas.length > 0 && sources.wikidata?.api ? [...searchBoxes({ touches })].length : 0;
  const places = searched ? subjects + unlinkedFor(subjects) : subjects;
  const selected = Math.min(places, top);
  return {
    subjects: ofExtract,
    import: {
      ...plusSearch(estimateImport(sources.wikidata, subjects, threads), boxes * wikipedias.length, subjects),
      sizes: { subjects },
    },
    articles: {
      ...estimateArticles(wikipedias, selected, places),
      sizes: { selected, languages: wikipedias.length },
    },
  };
}

function estimateImport(source: Source | undefined, subjects: number, threads: number): Estimate {
  if (source?.api) return costOfItems(itemsFor(subjects), CLOSURE_LEVELS);
  const dumpBytes = totalBytes(source?.files ?? []);
  return costOfImport(subjects, dumpBytes, dumpBytes / threads / DUMP_BYTES_A_CORE_SECOND.bz2);
}

function estimateArticles(sources: Source[], selected: number, places: number): Estimate {
  const leads = leadsFor(selected, places);
  const { requests, seconds } = costOfLeads(sources.filter(({ api }) => api).map(() => leads));
  const snapshotBytes = totalBytes(sources.flatMap(({ files }) => files));
  return {
    seconds: seconds + snapshotBytes / DUMP_BYTES_A_CORE_SECOND.gzipStream,
    disk_bytes: sources.length * selected * BYTES_AN_ARTICLE,
    requests,
  };
}
