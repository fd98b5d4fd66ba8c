// Whether a place is still there, and whether it is protected. `objects` are the tags of its OSM objects.
import { currentStatements, type Snak, targetsOf } from "../model/statements.js";
import { type Claims, currentItems, currentValues, yearsOf } from "./claims.js";
import { GROUP_OF_KIND, type Kind } from "./kind-list.js";
import type { Tags } from "./kind-rules.js";
import { DESTROYED, FORMER_TERRITORIES, RUINS } from "./non-places.js";

/** What is `closed` is out of use, but still there. Of what is `gone`, nothing is left. */
export type Life = "living" | "closed" | "ruin" | "gone";

/** Statistics go on listing a territory for some time after its end. */
const YEARS_OF_LATE_COUNTS = 20;

const GONE = "razed|demolished|removed|destroyed|dismantled|obliterated";
const CLOSED = "disused|abandoned|ruins|ruined|closed|former|was|historic";
const ENDED = new RegExp(`^(?:${GONE}|${CLOSED})$`);
const IS_GONE = new RegExp(`^(?:${GONE})$`);
/** The keys that say what something is in use as. */
const USES = new Set(
  `place boundary amenity tourism leisure shop office craft railway aeroway aerialway highway route waterway
   natural power military man_made`.split(/\s+/),
);
/** Values of those keys that a thing may keep when its life is over. */
const NO_USE =
  /^(?:no|yes|locality|attraction|viewpoint|information|protected_area|heritage|tower|mineshaft|adit)$/;
const REMAINS = /^(?:ruins|archaeological_site|wreck)$/;
const PREFIXED = new RegExp(
  `^(${GONE}|${CLOSED}):(${[...USES].join("|")}|building|historic|landuse|public_transport)$`,
);
const END_DATE = new RegExp(`^(?:end_date|(?:${GONE}|${CLOSED})(?:[:_]date|:end_date)?)$`);

/** The tags that an object had, as far as its lifecycle prefixes tell: `razed:railway` becomes `railway`. */
export function formerTags(tags: Tags): Tags | undefined {
  let former: Tags | undefined;
  for (const key in tags) {
    const plain = key.includes(":") ? PREFIXED.exec(key)?.[2] : undefined;
    if (plain) former = { ...(former ?? tags), [plain]: tags[key] };
  }
  return former;
}

/** A year that has come. */
function endYearOf(tags: Tags): number | undefined {
  for (const key in tags) {
    const year = END_DATE.test(key) && /^~?(-?\d{3,4})(?:-\d\d?){0,2}( BCE?)?$/.exec(tags[key].trim());
    if (year && Number(year[1]) <= new Date().getUTCFullYear()) return Number(year[1]) * (year[2] ? -1 : 1);
  }
  return undefined;
}

/** Undefined if the tags do not tell. */
export function lifeOf(tags: Tags): Life | undefined {
  // The words by which the object itself has ended, and those by which one of its uses has.
  const own: string[] = [];
  const ofUses: string[] = [];
  let isUsed = false;
  for (const [key, value] of Object.entries(tags)) {
    if (value === "yes" && key !== "historic" && ENDED.test(key)) own.push(key);
    else if ((USES.has(key) || key === "building") && ENDED.test(value)) ofUses.push(value);
    else if (USES.has(key)) isUsed ||= !NO_USE.test(value);
    else ofUses.push(...(PREFIXED.exec(key)?.slice(1, 2) ?? []));
  }
  const hasEnded = own.length > 0 || endYearOf(tags) !== undefined;
  if (isUsed && !hasEnded) return "living";
  const isRuin = REMAINS.test(tags.historic ?? "") || tags.ruins === "yes";
  const stands =
    isRuin || (tags.building !== undefined && tags.building !== "no" && !IS_GONE.test(tags.building));
  if (own.some((word) => IS_GONE.test(word)) && !isRuin) return "gone";
  if (ofUses.some((word) => IS_GONE.test(word)) && !stands) return "gone";
  return hasEnded || isRuin || ofUses.length > 0 ? "closed" : undefined;
}

/** A town's item may bear the end of the county that it once was, and still get a population every year. */
function isCountedAfter({ P1082 }: Claims, year: number): boolean {
  return currentStatements(P1082).some(({ qualifiers }) => {
    const dates = (qualifiers as Record<string, Snak[]> | undefined)?.P585 ?? [];
    return yearsOf(dates.map((mainsnak) => ({ mainsnak }))).some(
      (counted) => counted > year + YEARS_OF_LATE_COUNTS,
    );
  });
}

/** The year in which it was dissolved, closed or demolished. None if OSM maps it as a living place. */
export function endedOf(claims: Claims, objects: Tags[]): number | undefined {
  if (objects.map(lifeOf).find(Boolean) === "living") return undefined;
  // What was closed and opened again ended on the last of its dates.
  const years = [claims.P576, claims.P3999].map(yearsOf).find((some) => some.length > 0);
  if (years && isCountedAfter(claims, Math.max(...years))) return undefined;
  return years ? Math.max(...years) : objects.map(endYearOf).find((year) => year !== undefined);
}

/** What OSM's tags and the item say together. A former territory is `gone`. */
export function lifeOfPlace(claims: Claims, objects: Tags[], kind: Kind): Life {
  const mapped = objects.map(lifeOf).find(Boolean);
  if (mapped === "living" || mapped === "gone") return mapped;
  const classes = currentItems(claims.P31);
  const isRuin = objects[0]?.ruins === "yes" || classes.some((each) => RUINS.includes(each));
  if (kind === "ruins" || (isRuin && kind !== "country" && kind !== "region")) return "ruin";
  const years = yearsOf(claims.P576);
  const livesOn = years.length > 0 && isCountedAfter(claims, Math.max(...years));
  const isDissolved = currentValues(claims.P576).length > 0 && !livesOn;
  if (kind === "country" || kind === "region" || (kind === "other" && !mapped)) {
    const isFormer = mapped || isDissolved || classes.some((each) => FORMER_TERRITORIES.includes(each));
    if (isFormer) return "gone";
  }
  const hasEnded = isDissolved || classes.includes(DESTROYED);
  // A village that was merged into another is still lived in.
  if (kind === "settlement" && !classes.includes(DESTROYED)) return mapped ?? "living";
  // P576 also dates the end of the abbey or firm whose walls still stand.
  const stands =
    objects.some((tags) => tags.building !== undefined || tags.historic !== undefined) ||
    heritageOf(claims, objects) !== undefined ||
    (GROUP_OF_KIND[kind] === "inhabited" && !classes.includes(DESTROYED));
  if (hasEnded && !stands) return "gone";
  return mapped ?? (hasEnded || currentValues(claims.P3999).length > 0 ? "closed" : "living");
}

export type Heritage = "world" | "listed";

/** A World Heritage Site, and a part of one. */
const WORLD_HERITAGE = [9259, 43113623];

function isWorldHeritage(tags: Tags): boolean {
  const operator = tags["heritage:operator"];
  return operator === undefined
    ? tags.heritage === "1"
    : /\bwhc\b/i.test(operator) || (tags.heritage === "1" && /unesco/i.test(operator));
}

export function heritageOf(claims: Claims, objects: Tags[]): Heritage | undefined {
  // Each by itself: that one designation is preferred does not end the others.
  const designations = targetsOf((claims.P1435 ?? []).flatMap((statement) => currentStatements([statement])));
  const listed = objects.filter(({ heritage }) => heritage && heritage !== "no");
  if (designations.some((item) => WORLD_HERITAGE.includes(item)) || listed.some(isWorldHeritage))
    return "world";
  return designations.length + listed.length > 0 ? "listed" : undefined;
}
