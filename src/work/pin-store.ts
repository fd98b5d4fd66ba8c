import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Cache } from "../cache/cache.js";
import { fingerprintOf } from "../inputs/file-identity.js";
import { type Identifying, identify, type Pin } from "../inputs/pins.js";
import { sha256OfFile } from "../system/digest.js";
import type { Catalog } from "./catalog.js";
import type { Job } from "./job.js";
import { type Note, note } from "./notes.js";

export function listPins(catalog: Catalog, step: string): Pin[] {
  return catalog.all(
    "SELECT role, path, fingerprint, probe, sha256, damaged FROM inputs WHERE step = ? ORDER BY role",
    step,
  );
}

export function getPin(catalog: Catalog, step: string, role: string): Pin | undefined {
  return listPins(catalog, step).find((pin) => pin.role === role);
}

export function savePin(catalog: Catalog, step: string, pin: Pin): void {
  const sql = "REPLACE INTO inputs VALUES (:step, :role, :path, :fingerprint, :probe, :sha256, :damaged)";
  catalog.run(sql, { step, ...pin });
}

export function dropPin(catalog: Catalog, step: string, role: string): void {
  catalog.run("DELETE FROM inputs WHERE step = ? AND role = ?", step, role);
}

/** Unlike a pin, it outlives a restart. */
export function rememberDigest(catalog: Catalog, fingerprint: string, digest: string): void {
  catalog.run("INSERT OR IGNORE INTO digests (fingerprint, sha256) VALUES (?, ?)", fingerprint, digest);
}

/** The fingerprint of the file that a stated digest is believed of. It outlives a restart. */
export function statedFor(digest: string): Note<string> {
  return note("job", `stated ${digest}`);
}

/** Identifies files with the help of the digests that the job and the cache remember. */
export function identifying(job: Job, cache?: Cache): Identifying {
  const { catalog, signal, report, isGlance } = job;
  const knownDigest = (fingerprint: string): string | undefined =>
    catalog.value("SELECT sha256 FROM digests WHERE fingerprint = ?", fingerprint) ??
    cache?.digestOf(fingerprint);
  return { signal, report, isGlance, knownDigest, statedFor: (digest) => statedFor(digest).get(catalog) };
}

function fingerprintNote(step: string, path: string): Note<string> {
  return note(step, `wrote ${resolve(path)}`);
}

/** Whether this step has written the file, and nothing has touched it since. */
export function isUntouched({ catalog, step }: Job, path: string): boolean {
  return existsSync(path) && fingerprintNote(step, path).get(catalog) === fingerprintOf(path);
}

export function noteWritten({ catalog, step }: Job, path: string): void {
  fingerprintNote(step, path).set(catalog, fingerprintOf(path));
}

/** A file as `isSameFile` will know it again: by its content, so in a copy of the job too. */
export async function describeFile(job: Job, path: string): Promise<Pin> {
  const pin = await identify(identifying(job), "file", { path });
  return { ...pin, sha256: await sha256OfFile(path, job.signal) };
}

export async function isSameFile(job: Job, path: string, known: Pin): Promise<boolean> {
  if (!existsSync(path)) return false;
  return (await identify(identifying(job), "file", { path }, known)).sha256 === known.sha256;
}
