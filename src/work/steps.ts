import type { StageProgress } from "../system/progress.js";
import type { Catalog } from "./catalog.js";

/** A job's steps, each with those whose results it uses. Their order and what a restart drops follow from it. */
const NEEDS = {
  fetch: [],
  subjects: ["fetch"],
  import: ["subjects"],
  articles: ["import"],
  commons: ["articles"],
  shards: ["commons"],
  export: ["commons"],
} as const;

export type StepName = keyof typeof NEEDS;

/** The steps that one needs, directly or not, in their order. */
export function stepsBefore(name: string): StepName[] {
  const needs: readonly StepName[] = NEEDS[name as StepName] ?? [];
  return [...new Set(needs.flatMap((needed) => [...stepsBefore(needed), needed]))];
}

/** Each comes after those that it needs. */
export const STEP_NAMES = [
  ...new Set(Object.keys(NEEDS).flatMap((name) => [...stepsBefore(name), name])),
] as StepName[];

export function stepsAfter(name: string): StepName[] {
  return STEP_NAMES.filter((other) => stepsBefore(other).includes(name as StepName));
}

const between = (first: StepName, last: StepName): StepName[] =>
  stepsBefore(last).filter((name) => stepsAfter(first).includes(name));

/** The steps whose work shows in the shards and in a file of places. */
export const FEEDING_STEPS: string[] = between("fetch", "export");
/** Those of them that read the sources of inputs.json, and so make the places. */
export const SOURCE_STEPS = between("fetch", "commons");
/** Those that read Wikidata and Wikipedia. */
export const WIKI_STEPS = between("subjects", "commons");

/** The tables that hold a step's bookkeeping, each with the column that names the step. */
const BOOKKEEPING = { steps: "name", notes: "step", inputs: "step", scans: "step", failures: "step" };

export interface StepRecord<Result = unknown> {
  name: string;
  done: boolean;
  started_at: string;
  updated_at: string;
  /** Summed over the calls that it took. */
  seconds: number;
  progress?: StageProgress;
  result?: Result;
  /** Why the last call stopped. A kill leaves none. */
  error?: string;
}

type StepRow = Omit<StepRecord, "done" | "progress" | "result" | "error"> & {
  done: number;
  progress: string | null;
  result: string | null;
  error: string | null;
};

function toRecord<Result>(row: StepRow): StepRecord<Result> {
  const parsed = (json: string | null): never => (json === null ? undefined : JSON.parse(json)) as never;
  return {
    ...row,
    done: row.done === 1,
    progress: parsed(row.progress),
    result: parsed(row.result),
    error: row.error ?? undefined,
  };
}

export function getStep<Result>(catalog: Catalog, name: string): StepRecord<Result> | undefined {
  const row = catalog.get<StepRow>("SELECT * FROM steps WHERE name = ?", name);
  return row && toRecord(row);
}

export function listSteps(catalog: Catalog): StepRecord[] {
  return catalog.all<StepRow>("SELECT * FROM steps ORDER BY started_at").map(toRecord);
}

export function saveStep(catalog: Catalog, step: StepRecord): void {
  const json = (value: unknown): string | null => JSON.stringify(value) ?? null;
  catalog.run(
    `REPLACE INTO steps (name, done, started_at, updated_at, seconds, progress, result, error)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[step.name, Number(step.done), step.started_at, step.updated_at, step.seconds],
    ...[json(step.progress), json(step.result), step.error ?? null],
  );
}

/** Drops a step's bookkeeping: its record, inputs, checkpoints, notes and failure rows. */
export function forgetStep(catalog: Catalog, step: string): void {
  catalog.transaction(() => {
    for (const [table, column] of Object.entries(BOOKKEEPING)) {
      catalog.run(`DELETE FROM ${table} WHERE ${column} = ?`, step);
    }
  });
}

/** Makes one reader see the bookkeeping as it will be once these steps are forgotten. Nothing is written. */
export function hideSteps(catalog: Catalog, steps: string[]): void {
  catalog.exec("CREATE TEMP TABLE hidden (step TEXT)");
  for (const step of steps) catalog.run("INSERT INTO hidden VALUES (?)", step);
  for (const [table, column] of Object.entries(BOOKKEEPING)) {
    const isOwnCopy = catalog.value("SELECT 1 FROM temp.sqlite_schema WHERE name = ?", table);
    catalog.exec(
      isOwnCopy
        ? `DELETE FROM temp.${table} WHERE ${column} IN hidden`
        : `CREATE TEMP VIEW ${table} AS SELECT * FROM main.${table} WHERE ${column} NOT IN hidden`,
    );
  }
}
