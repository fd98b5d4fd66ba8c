// Rough figures for steps whose inputs are not on the disk yet. Each plans for itself once they are.

import { Area, type AreaShape } from "../../model/area.js";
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
  plusSearch,
  SHARE_WITH_ARTICLE,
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
 * `outline` is where unlinked places are looked for.
 */
export function estimateReaders(
  sources: Sources,
  imported: number,
  threads: number,
  outline?: AreaShape | null,
): Record<string, Estimate> {
  const ofExtract = estimateSubjects(totalBytes(sources.osm?.files ?? []), threads);
  const subjects = imported || (ofExtract.sizes?.subjects ?? 0);
  const wikipedias = Object.keys(sources).flatMap((name) =>
    readerOf(name) === "articles" ? sources[name] : [],
  );
  const boxes = outline && sources.wikidata?.api ? [...searchBoxes(new Area(outline))].length : 0;
  const selected = outline === undefined ? subjects : subjects + unlinkedFor(subjects);
  return {
    subjects: ofExtract,
    import: {
      ...plusSearch(estimateImport(sources.wikidata, subjects, threads), boxes * wikipedias.length, subjects),
      sizes: { subjects },
    },
    articles: {
      ...estimateArticles(wikipedias, selected),
      sizes: { selected, languages: wikipedias.length },
    },
  };
}

function estimateImport(source: Source | undefined, subjects: number, threads: number): Estimate {
  if (source?.api) return costOfItems(itemsFor(subjects), CLOSURE_LEVELS);
  const dumpBytes = totalBytes(source?.files ?? []);
  return costOfImport(subjects, dumpBytes, dumpBytes / threads / DUMP_BYTES_A_CORE_SECOND.bz2);
}

function estimateArticles(sources: Source[], subjects: number): Estimate {
  const leads = Math.ceil(subjects * SHARE_WITH_ARTICLE);
  const { requests, seconds } = costOfLeads(sources.filter(({ api }) => api).map(() => leads));
  const snapshotBytes = totalBytes(sources.flatMap(({ files }) => files));
  return {
    seconds: seconds + snapshotBytes / DUMP_BYTES_A_CORE_SECOND.gzipStream,
    disk_bytes: sources.length * subjects * BYTES_AN_ARTICLE,
    requests,
  };
}
