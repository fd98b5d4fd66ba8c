import type { Cache } from "../cache/cache.js";
import type { Identifying, Pin } from "../inputs/pins.js";
import type { Catalog } from "./catalog.js";
import type { Job, Outlook } from "./job.js";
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
export function identifying(job: Job & Partial<Outlook>, cache?: Cache): Identifying {
  const { catalog, signal, report, isGlance } = job;
  const knownDigest = (fingerprint: string): string | undefined =>
    catalog.value("SELECT sha256 FROM digests WHERE fingerprint = ?", fingerprint) ??
    cache?.digestOf(fingerprint);
  return { signal, report, isGlance, knownDigest, statedFor: (digest) => statedFor(digest).get(catalog) };
}
