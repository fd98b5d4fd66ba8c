import type { Catalog } from "./catalog.js";

/** Something that could not be settled. It never replaces a fact. */
export interface Failure {
  /** The kind of the fact that it stands for, or a corpus command's own kind. */
  kind: string;
  key: string;
  /** A fixed word in snake_case, to group by. */
  reason: string;
  /** A sentence for a person. */
  detail: string;
}

/** The reason of a row that stands beside its fact: an update has kept the older answer. Only a restart drops it. */
export const NOT_UPDATED = "not_updated";

export type Fault = Pick<Failure, "reason" | "detail">;

export function putFailure(catalog: Catalog, step: string, { kind, key, reason, detail }: Failure): void {
  catalog.run(
    `INSERT INTO failures (kind, key, step, reason, detail) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT (kind, key) DO UPDATE SET reason = excluded.reason, detail = excluded.detail`,
    ...[kind, key, step, reason, detail],
  );
}

export function clearFailure(catalog: Catalog, kind: string, key: string): void {
  catalog.run("DELETE FROM failures WHERE kind = ? AND key = ? AND reason <> ?", kind, key, NOT_UPDATED);
}

export function getFailure(
  catalog: Catalog,
  kind: string,
  key: string,
): (Failure & { step: string }) | undefined {
  return catalog.get(
    "SELECT kind, key, step, reason, detail FROM failures WHERE kind = ? AND key = ?",
    kind,
    key,
  );
}

export function countFailures(catalog: Catalog, step: string): number {
  return catalog.value("SELECT count(*) FROM failures WHERE step = ?", step) as number;
}

export function hasFailure(catalog: Catalog, step: string, reason: string): boolean {
  return catalog.value("SELECT 1 FROM failures WHERE step = ? AND reason = ?", step, reason) !== undefined;
}

export function clearFailuresOfKind(catalog: Catalog, kind: string, except: string[]): void {
  const sql = "DELETE FROM failures WHERE kind = ? AND key NOT IN (SELECT value FROM json_each(?))";
  catalog.run(sql, kind, JSON.stringify(except));
}
