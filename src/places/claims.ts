// What places read from an item's statements.
import { isObject } from "../model/facts.js";
import { isBoxOnEarth } from "../model/grid.js";
import { currentStatements, type Statement, targetsOf } from "../model/statements.js";
import type { Point } from "../model/subject.js";

/** An item's statements, by property. */
export type Claims = Record<string, Statement[] | undefined>;

/** Wikidata's precision of a date that is known to the year. */
const TO_THE_YEAR = 9;
const METRES_PER_UNIT: Record<string, number> = { Q11573: 1, Q3710: 0.3048, Q828224: 1000 };

export function currentValues(statements?: Statement[]): Record<string, unknown>[] {
  return currentStatements(statements)
    .map((statement) => statement.mainsnak?.datavalue?.value)
    .filter(isObject);
}

export function currentItems(statements?: Statement[]): number[] {
  return targetsOf(currentStatements(statements));
}

/** The years of those dates that have one, so not of a century. Negative before the common era. */
export function yearsOf(statements?: Statement[]): number[] {
  return currentValues(statements)
    .filter(({ precision }) => Number(precision ?? TO_THE_YEAR) >= TO_THE_YEAR)
    .map(({ time }) => Number.parseInt(String(time), 10))
    .filter(Number.isFinite);
}

/** The first of P625's values that is on Earth. */
export function coordinateOf(statements?: Statement[]): Point | undefined {
  for (const { longitude, latitude, globe } of currentValues(statements)) {
    const box = [longitude, latitude, longitude, latitude];
    if (isBoxOnEarth(box) && /\bQ2$/.test(String(globe ?? "Q2"))) return [box[0], box[1]];
  }
  return undefined;
}

/** Metres, from OSM's `ele`, else from P2044. */
export function elevationOf(ele: string | undefined, statements?: Statement[]): number | undefined {
  // A comma before three digits may be a decimal one or not, so such a value is passed over.
  const tagged = /^(-?\d{1,5}(?:\.\d+|,\d\d?)?) ?(m|ft|')?$/.exec(ele?.trim() ?? "");
  const candidates = currentValues(statements).map(
    ({ amount, unit }) => Number(amount) * METRES_PER_UNIT[String(unit).replace(/.*\//, "")],
  );
  if (tagged) {
    const [, amount, unit = "m"] = tagged;
    candidates.unshift(Number(amount.replace(",", ".")) * (unit === "m" ? 1 : METRES_PER_UNIT.Q3710));
  }
  const metres = candidates.find(Number.isFinite);
  return metres === undefined ? undefined : Math.round(metres * 10) / 10;
}
