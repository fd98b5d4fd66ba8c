import { isObject } from "./facts.js";
import { itemNumber } from "./qid.js";

export interface Snak {
  snaktype?: string;
  datavalue?: { value?: unknown };
}

export interface Statement {
  mainsnak?: Snak;
  rank?: string;
  qualifiers?: unknown;
}

/** Wikibase statements, cut to what facts keep of them. */
export function cutStatements(statements: unknown): Statement[] {
  if (!Array.isArray(statements)) return [];
  return statements
    .filter(isObject)
    .map(({ mainsnak, qualifiers, rank }) => ({ mainsnak, qualifiers, rank }) as Statement);
}

/** What a brief snak keeps of a value that is an object. */
export const BRIEF_VALUE_KEYS = [
  ...["numeric-id", "id", "text", "language", "amount", "unit"],
  ...["time", "precision", "calendarmodel", "latitude", "longitude", "globe"],
];

function briefSnak(snak: Snak | undefined): Snak {
  const { snaktype, datavalue } = snak ?? {};
  if (!datavalue) return { snaktype };
  const { value } = datavalue;
  if (!isObject(value)) return { snaktype, datavalue: { value } };
  const kept = Object.entries(value).filter(([key]) => BRIEF_VALUE_KEYS.includes(key));
  return { snaktype, datavalue: { value: Object.fromEntries(kept) } };
}

/** Wikibase statements, with nothing of a main snak or qualifier but its type and its value. */
export function briefStatements(statements: unknown): Statement[] {
  return cutStatements(statements).map(({ mainsnak, qualifiers, rank }) => {
    const brief: Statement = { mainsnak: briefSnak(mainsnak), rank };
    if (!isObject(qualifiers)) return brief;
    const lists = Object.entries(qualifiers).map(([key, snaks]) => [
      key,
      [snaks].flat().map((snak) => briefSnak(snak as Snak)),
    ]);
    return { ...brief, qualifiers: Object.fromEntries(lists) };
  });
}

/** The values of the statements of the best rank. Deprecated statements never count. */
export function bestValues(statements: Statement[] = []): unknown[] {
  const rank = statements.some((statement) => statement.rank === "preferred") ? "preferred" : "normal";
  return statements
    .filter((statement) => (statement.rank ?? "normal") === rank)
    .map((statement) => statement.mainsnak?.datavalue?.value)
    .filter((value) => value !== undefined);
}

function hasEnded({ qualifiers }: Statement): boolean {
  const ends = isObject(qualifiers) ? qualifiers.P582 : undefined;
  // "No value" says that it has no end.
  return Array.isArray(ends) && ends.some((end) => end?.snaktype !== "novalue");
}

/** Of the statements that have not ended, those of the best rank. */
export function currentStatements(statements?: Statement[]): Statement[] {
  if (!statements) return [];
  const lasting = statements.filter((statement) => statement.rank !== "deprecated" && !hasEnded(statement));
  const preferred = lasting.filter((statement) => statement.rank === "preferred");
  return preferred.length > 0 ? preferred : lasting;
}

/** The items that statements of any rank name as their value. */
export function targetsOf(statements: Statement[] = []): number[] {
  const targets = new Set<number>();
  for (const { mainsnak } of statements) {
    const value = mainsnak?.datavalue?.value;
    if (!isObject(value)) continue;
    // Old dumps have only the number.
    const target = itemNumber(
      value.id ?? ((value["entity-type"] ?? "item") === "item" ? `Q${value["numeric-id"]}` : undefined),
    );
    if (target !== undefined) targets.add(target);
  }
  return [...targets];
}
