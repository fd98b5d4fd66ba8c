import type { Catalog } from "../work/catalog.js";
import { dateOfUndated } from "./checks.js";
import { isSelectionListed } from "./selection.js";

export type RequestKind = "category" | "commons" | "file";

/** One thing that a subject wants from Commons. `key` is that of the fact that answers it. */
export interface Request {
  identity: string;
  kind: RequestKind;
  key: string;
}

function addRequest(catalog: Catalog, { identity, kind, key }: Request): boolean {
  return catalog.run("INSERT OR IGNORE INTO requests VALUES (?, ?, ?)", identity, kind, key) > 0;
}

/** One that a requests file lists. It stays until a restart, also if --main-photos made it first. */
export function putRequest(catalog: Catalog, request: Request): void {
  if (addRequest(catalog, request)) return;
  catalog.run("DELETE FROM main_requests WHERE (identity, kind, key) = (:identity, :kind, :key)", request);
}

/**
 * Makes these the requests of --main-photos for a subject, and takes back its earlier ones.
 * Returns whether any is new.
 */
export function setMainRequests(catalog: Catalog, identity: string, requests: Request[]): boolean {
  const earlier = catalog.all<Request>("SELECT * FROM main_requests WHERE identity = ?", identity);
  for (const request of earlier) {
    if (requests.some(({ kind, key }) => kind === request.kind && key === request.key)) continue;
    for (const table of ["requests", "main_requests"]) {
      catalog.run(`DELETE FROM ${table} WHERE (identity, kind, key) = (:identity, :kind, :key)`, request);
    }
  }
  const added = requests.filter((request) => addRequest(catalog, request));
  for (const request of added)
    catalog.run("INSERT INTO main_requests VALUES (:identity, :kind, :key)", request);
  return added.length > 0;
}

export function hasMainRequests(catalog: Catalog): boolean {
  return catalog.value("SELECT 1 FROM main_requests") !== undefined;
}

export function dropMainRequests(catalog: Catalog): void {
  catalog.exec(
    `DELETE FROM requests WHERE (identity, kind, key) IN main_requests; DELETE FROM main_requests`,
  );
}

/** The identities with a main photo that no tag leads to any more, or that the selection leaves out. */
export function unselectedWithMainRequests(catalog: Catalog): string[] {
  return catalog.values(
    `SELECT DISTINCT identity FROM main_requests main
     WHERE NOT EXISTS (SELECT 1 FROM links WHERE identity = main.identity)
       OR (? AND identity NOT IN selected)`,
    Number(isSelectionListed(catalog)),
  );
}

/** A request that was taken back leaves no failure row behind. */
export function clearUnrequestedFailures(catalog: Catalog): void {
  catalog.exec(`
    DELETE FROM failures WHERE step = 'commons' AND kind <> 'mediainfo'
      AND NOT EXISTS (SELECT 1 FROM requests WHERE kind = failures.kind AND key = failures.key);
    DELETE FROM failures WHERE kind = 'mediainfo' AND key NOT IN (
      SELECT replace(facts.identity, 'commons:', 'M') FROM requests CROSS JOIN facts USING (kind, key)
      WHERE kind = 'commons' AND facts.identity IS NOT NULL)`);
}

export function hasRequests(catalog: Catalog): boolean {
  return catalog.value("SELECT 1 FROM requests LIMIT 1") !== undefined;
}

export function isRequested(catalog: Catalog, kind: RequestKind, key: string): boolean {
  return catalog.value("SELECT 1 FROM requests WHERE kind = ? AND key = ?", kind, key) !== undefined;
}

/** Whether a requests file has named it. */
export function isListed(catalog: Catalog, kind: RequestKind, key: string): boolean {
  const sql = `SELECT 1 FROM requests r WHERE kind = ? AND key = ? AND NOT EXISTS (
    SELECT 1 FROM main_requests WHERE (identity, kind, key) = (r.identity, r.kind, r.key))`;
  return catalog.value(sql, kind, key) !== undefined;
}

const lacksFact = (kind: string, key: string): string =>
  `NOT EXISTS (SELECT 1 FROM facts WHERE kind = '${kind}' AND key = ${key})`;
const hasDescription = (status: string, also = "TRUE"): string =>
  `EXISTS (SELECT 1 FROM facts d WHERE d.kind = 'commons' AND d.key = r.key
     AND d.status = '${status}' AND ${also})`;

const MEDIAINFO_KEY = "replace(d.identity, 'commons:', 'M')";

/** The requests that still need each sort of work, as conditions on `requests r`. */
const OPEN = {
  categories: `r.kind = 'category' AND ${lacksFact("category", "r.key")}`,
  descriptions: `r.kind = 'commons' AND ${lacksFact("commons", "r.key")}`,
  mediainfo: `r.kind = 'commons' AND ${hasDescription("present", lacksFact("mediainfo", MEDIAINFO_KEY))}`,
  /** With those whose description is still to come. */
  files: `r.kind = 'file' AND ${lacksFact("file", "r.key")} AND NOT ${hasDescription("missing")}`,
  describedFiles: `r.kind = 'file' AND ${lacksFact("file", "r.key")} AND ${hasDescription("present")}`,
};

export type OpenWork = keyof typeof OPEN;

export function countOpen(catalog: Catalog, work: OpenWork): number {
  return catalog.value(`SELECT count(DISTINCT r.key) FROM requests r WHERE ${OPEN[work]}`) as number;
}

/** Each key once, in order. Answers may be written meanwhile. */
export function openKeys(catalog: Catalog, work: OpenWork): Generator<string> {
  return keysWhere(catalog, OPEN[work]);
}

const hasOldFact = (kind: string, key: string, also = "TRUE"): string =>
  `EXISTS (SELECT 1 FROM facts f LEFT JOIN checks USING (kind, key)
     WHERE f.kind = '${kind}' AND f.key = ${key} AND ${also}
       AND coalesce(checks.at, :undated) NOT BETWEEN :since AND :now)`;
const HAS_OLD_STATEMENTS = hasOldFact("mediainfo", MEDIAINFO_KEY, "coalesce(f.revision, 0) < d.revision");

/** The requests whose answer was last checked before `:since`. A photo is as old as its description. */
const OLD = {
  categories: `r.kind = 'category' AND ${hasOldFact("category", "r.key")}`,
  descriptions: `r.kind = 'commons' AND ${hasOldFact("commons", "r.key")}`,
  mediainfo: `r.kind = 'commons' AND ${hasDescription("present", HAS_OLD_STATEMENTS)}`,
};

export type AgingWork = keyof typeof OLD;

function datesFor(catalog: Catalog, since: number): object {
  return { since, now: Date.now(), undated: dateOfUndated(catalog) };
}

export function countOld(catalog: Catalog, work: AgingWork, since: number): number {
  const sql = `SELECT count(DISTINCT r.key) FROM requests r WHERE ${OLD[work]}`;
  return catalog.value(sql, datesFor(catalog, since)) as number;
}

/** Like `openKeys`, with those whose answer is old. */
export function dueKeys(catalog: Catalog, work: AgingWork, since: number): Generator<string> {
  const kind = work === "categories" ? "category" : "commons";
  const condition = `r.kind = '${kind}' AND (${OPEN[work]} OR ${OLD[work]})`;
  return keysWhere(catalog, condition, datesFor(catalog, since));
}

function* keysWhere(catalog: Catalog, condition: string, named?: object): Generator<string> {
  const sql = `SELECT DISTINCT r.key FROM requests r WHERE ${condition} AND r.key > :after
    ORDER BY r.key LIMIT 2000`;
  for (const { key } of catalog.pages<{ key: string }>(sql, "key", "", named)) yield key;
}

export interface StoredPhoto {
  key: string;
  sha256: string;
  bytes: number;
}

/** The `file` facts that a request names, with their assets. */
export function storedPhotos(catalog: Catalog): Iterable<StoredPhoto> {
  return catalog.pages<StoredPhoto>(
    `SELECT key, body ->> '$.asset.sha256' AS sha256, body ->> '$.asset.bytes' AS bytes FROM facts f
     WHERE kind = 'file' AND key > :after
       AND EXISTS (SELECT 1 FROM requests WHERE kind = 'file' AND key = f.key) ORDER BY key LIMIT 2000`,
    "key",
    "",
  );
}

/** One version of a file. Its picture never changes, whatever becomes of its name or description. */
export interface Upload {
  pageid: number;
  sha1: string;
  timestamp: string;
}

export function putDownload(catalog: Catalog, { pageid, sha1, timestamp }: Upload, sha256: string): void {
  catalog.run(
    "REPLACE INTO downloads (pageid, sha1, timestamp, sha256) VALUES (?, ?, ?, ?)",
    pageid,
    sha1,
    timestamp,
    sha256,
  );
}

/** The digest of the asset that was downloaded for an upload. The caller checks that the asset is there. */
export function getDownload(catalog: Catalog, { pageid, sha1, timestamp }: Upload): string | undefined {
  return catalog.value(
    "SELECT sha256 FROM downloads WHERE pageid = ? AND sha1 = ? AND timestamp = ?",
    pageid,
    sha1,
    timestamp,
  );
}

export function* selectedIdentities(catalog: Catalog): Generator<string> {
  const isListed = isSelectionListed(catalog);
  const onlySelected = "AND EXISTS (SELECT 1 FROM selected WHERE identity = links.identity)";
  const rows = catalog.pages<{ identity: string }>(
    `SELECT DISTINCT identity FROM links WHERE identity > :after ${isListed ? onlySelected : ""}
     ORDER BY identity LIMIT 2000`,
    "identity",
    "",
  );
  for (const { identity } of rows) yield identity;
}
