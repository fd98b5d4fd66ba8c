import type { FactOf, KnownFact, PresentFact } from "../model/fact-types.js";
import { encodeFact, type Fact, type FactKind, FactLimitError } from "../model/facts.js";
import { sha256 } from "../system/digest.js";
import type { Catalog } from "../work/catalog.js";
import { clearFailure, putFailure } from "../work/failures.js";

/** A fact as the catalog holds it. */
export interface FactRow {
  kind: FactKind;
  key: string;
  status: Fact["status"];
  identity: string | null;
  revision: number | null;
  sha256: string;
  body: string;
}

export function factRow(fact: KnownFact): FactRow {
  const body = encodeFact(fact);
  const revision = typeof fact.revision === "number" ? fact.revision : null;
  return {
    kind: fact.kind,
    key: fact.key,
    status: fact.status,
    identity: fact.identity ?? null,
    revision,
    sha256: sha256(body),
    body,
  };
}

/**
 * Stores a fact and clears its failure row. Returns false, and keeps what is there, if that is a newer
 * revision of the same identity or if the fact is past a limit of the format, which makes a failure row.
 */
export function putFact(catalog: Catalog, step: string, fact: KnownFact): boolean {
  try {
    return putFactRow(catalog, step, factRow(fact));
  } catch (error) {
    if (!(error instanceof FactLimitError)) throw error;
    putFailure(catalog, step, {
      kind: fact.kind,
      key: fact.key,
      reason: "past_limit",
      detail: error.message,
    });
    return false;
  }
}

export function putFactRow(catalog: Catalog, step: string, row: FactRow): boolean {
  const stored = catalog.run(
    `INSERT INTO facts (kind, key, step, status, identity, revision, sha256, body)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (kind, key) DO UPDATE
     SET status = excluded.status, identity = excluded.identity, revision = excluded.revision,
       sha256 = excluded.sha256, body = excluded.body
     WHERE (excluded.identity = identity AND excluded.revision < revision) IS NOT TRUE`,
    row.kind,
    row.key,
    step,
    row.status,
    row.identity,
    row.revision,
    row.sha256,
    row.body,
  );
  if (stored) clearFailure(catalog, row.kind, row.key);
  return stored > 0;
}

export function getFact<Kind extends FactKind>(
  catalog: Catalog,
  kind: Kind,
  key: string,
): FactOf<Kind> | undefined {
  const body = catalog.value<string>("SELECT body FROM facts WHERE kind = ? AND key = ?", kind, key);
  return body === undefined ? undefined : JSON.parse(body);
}

type PresentOf<Kind extends FactKind> = Extract<PresentFact, { kind: Kind }>;

/** Undefined also for a fact that is missing. */
export function presentFact<Kind extends FactKind>(
  catalog: Catalog,
  kind: Kind,
  key: string,
): PresentOf<Kind> | undefined {
  const fact: KnownFact | undefined = getFact(catalog, kind, key);
  return fact?.status === "present" ? (fact as PresentOf<Kind>) : undefined;
}

/** In the order in which they lie on the disk. Facts may be written meanwhile. */
export function* presentFacts<Kind extends FactKind>(
  catalog: Catalog,
  kind: Kind,
): Generator<PresentOf<Kind>> {
  const sql = `SELECT rowid, body FROM facts NOT INDEXED
    WHERE rowid > :after AND kind = :kind AND status = 'present' ORDER BY rowid LIMIT 200`;
  for (const { body } of catalog.pages<{ rowid: number; body: string }>(sql, "rowid", 0, { kind })) {
    yield JSON.parse(body);
  }
}

export function hasFact(catalog: Catalog, kind: FactKind, key: string): boolean {
  return catalog.value("SELECT 1 FROM facts WHERE kind = ? AND key = ?", kind, key) !== undefined;
}

export function deleteFact(catalog: Catalog, kind: FactKind, key: string): void {
  catalog.run("DELETE FROM facts WHERE kind = ? AND key = ?", kind, key);
}

export interface FactCounts {
  present: number;
  missing: number;
}

/** With `step`, only those that it has made. */
export function countFacts(catalog: Catalog, kind: FactKind, step?: string): FactCounts {
  return catalog.get(
    `SELECT count(*) FILTER (WHERE status = 'present') AS present,
       count(*) FILTER (WHERE status = 'missing') AS missing
     FROM facts WHERE kind = :kind AND (:step IS NULL OR step = :step)`,
    { kind, step: step ?? null },
  ) as FactCounts;
}

/**
 * How often the catalog has changed, counted by its triggers. `facts` is all that shards hold or count, and
 * `details` what only places need.
 */
export function changeCount(catalog: Catalog, of: "facts" | "details"): number {
  return catalog.value("SELECT count FROM changes WHERE name = ?", of) ?? 0;
}
