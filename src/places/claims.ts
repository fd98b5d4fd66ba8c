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
const DEEPEST_METRES = -11_000;
const HIGHEST_METRES = 8_900;
/** What puts an `ele` right that has a thousands separator, has lost its decimal point, or is in feet. */
const SLIPS = [
  { factor: 1000, tolerance: 0.2 },
  { factor: 0.1, tolerance: 0.02 },
  { factor: 0.01, tolerance: 0.02 },
  { factor: METRES_PER_UNIT.Q3710, tolerance: 0.05 },
];
/** Sources differ by as much as this without any slip. */
const SLIP_METRES = 30;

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

/** Whether P625 puts it on the Moon or another body. */
export function isOffEarth(statements?: Statement[]): boolean {
  const globes = currentValues(statements).map(({ globe }) => String(globe ?? "Q2"));
  return globes.length > 0 && !globes.some((globe) => /\bQ2$/.test(globe));
}

function isOnEarth(metres: number): boolean {
  return metres >= DEEPEST_METRES && metres <= HIGHEST_METRES;
}

/** NaN if it cannot be read. */
function taggedMetres(ele: string, isHigh: boolean): number {
  const thousands = isHigh ? /(?<=^\d)[ '’.,](?=\d{3}(?!\d))/ : /(?<=^\d)[ '’](?=\d{3}(?!\d))/;
  // Elsewhere a comma before three digits may be a decimal one or not, so such a value is passed over.
  const [, amount = "", unit = "m"] =
    /^(-?\d+(?:\.\d+|,\d\d?)?) ?(m|ft|feet|')?$/.exec(ele.trim().replace(thousands, "")) ?? [];
  return Number.parseFloat(amount.replace(",", ".")) * (unit === "m" ? 1 : METRES_PER_UNIT.Q3710);
}

/** Metres, from OSM's `ele`, else from P2044. What `isHigh`, such as a peak, is not 1.899 m above the sea. */
export function elevationOf(
  ele: string | undefined,
  statements?: Statement[],
  isHigh = false,
): number | undefined {
  const stated = currentValues(statements)
    .map(({ amount, unit }) => Number(amount) * METRES_PER_UNIT[String(unit).replace(/.*\//, "")])
    .find(isOnEarth);
  const tagged = taggedMetres(ele ?? "", isHigh && stated === undefined);
  const isSlip =
    stated !== undefined &&
    Math.abs(tagged - stated) > SLIP_METRES &&
    // Imports write 0 for a height that they do not know.
    (tagged === 0 ||
      SLIPS.some(
        ({ factor, tolerance }) => Math.abs(tagged * factor - stated) <= Math.abs(stated) * tolerance,
      ));
  const metres = isOnEarth(tagged) && !isSlip ? tagged : stated;
  return metres === undefined ? undefined : Math.round(metres * 10) / 10;
}
