// Estimates from sizes and counts alone, for today's data, a server core and Wikimedia's pace.
import { BATCH_SIZE } from "../net/mediawiki/batches.js";
import { MEDIA_CONNECTIONS, START_GAP_MS, THUMBNAIL_GAP_MS } from "../net/pace.js";
import type { Estimate } from "../work/step.js";

const EXTRACT_BYTES_A_CORE_SECOND = 10e6;
/** The planet has about 4 million subjects in 85 GB. */
const EXTRACT_BYTES_A_SUBJECT = 20_000;
/** A small extract has more subjects for its size than a large one. */
const SMALL_EXTRACT = { bytes: 50e6, bytesASubject: 5000 };
/** The filtered extract and osmium's node index. */
const TEMPORARY_SHARE_OF_EXTRACT = 0.12;

export const DUMP_BYTES_A_CORE_SECOND = { bz2: 5e6, gzipMembers: 45e6, gzipStream: 70e6 };
const INDEX_SHARE_OF_DUMP = 0.2;
/** With its share of the classes and locales. */
const A_SUBJECT_FROM_DUMPS = { seconds: 80e-6, bytes: 5000 };

/** Of the subjects, in one language. */
const SHARE_WITH_ARTICLE = 0.5;
export const BYTES_AN_ARTICLE = 10_000;

export const CLOSURE_LEVELS = 12;
const CLOSURE_ITEMS_BY_ROOT = 30;
const BYTES_AN_ITEM = 5000;

/** The pace decides, as long as the servers answer as quickly as this. A slower server takes longer. */
const ANSWER_MS = 150;
export const SECONDS_AN_API_REQUEST = Math.max(START_GAP_MS, ANSWER_MS) / 1000;
export const SECONDS_A_THUMBNAIL = Math.max(THUMBNAIL_GAP_MS, ANSWER_MS / MEDIA_CONNECTIONS) / 1000;

interface AskingCost {
  requests: number;
  seconds: number;
}

function subjectsIn(extractBytes: number): number {
  const small = Math.min(extractBytes, SMALL_EXTRACT.bytes);
  return Math.ceil(small / SMALL_EXTRACT.bytesASubject + (extractBytes - small) / EXTRACT_BYTES_A_SUBJECT);
}

export function estimateSubjects(extractBytes: number, threads: number): Estimate {
  return {
    seconds: extractBytes / Math.min(threads, 8) / EXTRACT_BYTES_A_CORE_SECOND,
    disk_bytes: extractBytes * TEMPORARY_SHARE_OF_EXTRACT,
    sizes: { subjects: subjectsIn(extractBytes) },
  };
}

/** From a dump, of which so many bytes are left to scan in so many seconds. */
export function costOfImport(subjects: number, dumpBytes: number, seconds: number): Estimate {
  return {
    seconds: seconds + subjects * A_SUBJECT_FROM_DUMPS.seconds,
    disk_bytes: dumpBytes * INDEX_SHARE_OF_DUMP + subjects * A_SUBJECT_FROM_DUMPS.bytes,
  };
}

/** Classes and locales grow ever more slowly with the subjects. */
export function itemsFor(subjects: number): number {
  return subjects + CLOSURE_ITEMS_BY_ROOT * Math.sqrt(subjects);
}

/** A request for every 50 items, and one for each level of the closure. */
export function costOfItems(items: number, levels: number): AskingCost & { disk_bytes: number } {
  const requests = Math.ceil(items / BATCH_SIZE) + levels;
  return { requests, seconds: requests * SECONDS_AN_API_REQUEST, disk_bytes: items * BYTES_AN_ITEM };
}

/** In one language. Places that are picked from many, such as those of the highest ranks, may all have one. */
export function leadsFor(selected: number, places: number): number {
  return Math.min(selected, Math.ceil(places * SHARE_WITH_ARTICLE));
}

/** A request for each lead, and one for every 50 titles of a language. */
export function costOfLeads(leadsByLanguage: number[]): AskingCost {
  const requests = leadsByLanguage.reduce((sum, leads) => sum + leads + Math.ceil(leads / BATCH_SIZE), 0);
  return { requests, seconds: requests * SECONDS_AN_API_REQUEST };
}

/** A guess: the articles in a region that OSM does not link, and the places among them, for each subject. */
const UNLINKED_A_SUBJECT = { articles: 0.5, places: 0.25 };

export function unlinkedFor(subjects: number): number {
  return Math.floor(subjects * UNLINKED_A_SUBJECT.places);
}

/** Adds a request for each box of the search for unlinked places, and those for the items that it finds. */
export function plusSearch(estimate: Estimate, boxes: number, subjects: number): Estimate {
  if (boxes === 0) return estimate;
  const items = costOfItems(subjects * UNLINKED_A_SUBJECT.articles, 0);
  return {
    ...estimate,
    requests: (estimate.requests ?? 0) + boxes + items.requests,
    seconds: estimate.seconds + boxes * SECONDS_AN_API_REQUEST + items.seconds,
  };
}
