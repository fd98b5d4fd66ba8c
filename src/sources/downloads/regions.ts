// Geofabrik's index of regions, and the names by which people ask for one.

import { z } from "zod";
import type { AreaShape } from "../../model/area.js";
import { fold } from "../../model/folding.js";
import { isOneSlipApart } from "../../model/slips.js";
import { excerpt } from "../../net/failures.js";
import { InputError } from "../../system/errors.js";

const MOST_SUGGESTIONS = 8;
/** A shorter text is a slip away from too many codes, and part of too many names. */
const LEAST_LETTERS = 3;
const LEAST_SHARED_PAIRS = 0.55;

const codes = z.array(z.string()).default([]);
const regionSchema = z.object({
  id: z.string(),
  name: z.string(),
  "iso3166-1:alpha2": codes,
  "iso3166-2": codes,
  urls: z.object({ pbf: z.string().optional() }).default({}),
});

export const regionsSchema = z
  .object({ features: z.array(z.object({ properties: regionSchema })).min(1) })
  .transform(({ features }) => features.map(({ properties }) => properties));

export type Region = z.infer<typeof regionSchema>;

const polygonSchema = z
  .array(
    z
      .array(z.tuple([z.number(), z.number()]))
      .min(3)
      .transform((ring) => ring.flat()),
  )
  .min(1);
const geometrySchema = z.union([
  z.object({ coordinates: z.array(polygonSchema).min(1) }).transform(({ coordinates }) => coordinates),
  z.object({ coordinates: polygonSchema }).transform(({ coordinates }) => [coordinates]),
]);

/** Reads one region's outline from the index that has them. Null if it has none that is a polygon. */
export function outlineSchema(region: string): z.ZodType<AreaShape | null> {
  const feature = z.object({ properties: z.object({ id: z.string() }), geometry: z.unknown().optional() });
  return z.object({ features: z.array(feature) }).transform(({ features }) => {
    const geometry = features.find(({ properties }) => properties.id === region)?.geometry;
    const polygons = geometrySchema.safeParse(geometry).data;
    return polygons ? { polygons } : null;
  });
}

/** Without case, accents and punctuation. */
function keyOf(name: string): string {
  return fold(name)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** A name may be `Own name<br />(English name)`, or only repeat an id such as `us/ohio`. */
function namesOf({ id, name }: Region): string[] {
  return [id, id.slice(id.lastIndexOf("/") + 1), ...name.split(/<br ?\/?>/)].map(keyOf);
}

function codesOf(region: Region): string[] {
  return [...region["iso3166-1:alpha2"], ...region["iso3166-2"]].map(keyOf);
}

function listed(regions: Region[]): string {
  return regions.map(({ id }) => excerpt(id)).join(", ");
}

/** An id comes before a name or a code, so that each region can be asked for. */
export function findRegion(regions: Region[], typed: string): Region {
  const key = keyOf(typed);
  const byId = regions.find(({ id }) => id.toLowerCase() === typed.trim().toLowerCase());
  if (byId) return byId;
  const fitting = regions.filter((region) => [...namesOf(region), ...codesOf(region)].includes(key));
  if (fitting.length === 1) return fitting[0];
  if (fitting.length > 1) {
    throw new InputError(`--region: "${typed}" matches several regions. Give one of ${listed(fitting)}.`);
  }
  const near = key.length < LEAST_LETTERS ? [] : nearRegions(regions, key);
  const hint = near.length > 0 ? `Did you mean ${listed(near)}?` : "See https://download.geofabrik.de/.";
  throw new InputError(`--region: Geofabrik has no region "${typed}". ${hint}`);
}

function nearRegions(regions: Region[], key: string): Region[] {
  const isPartOfOther = (name: string): boolean =>
    ` ${name}`.includes(` ${key}`) || ` ${key} `.includes(` ${name} `);
  const likenesses: ((name: string) => boolean)[] = [
    (name) => isOneSlipApart(name, key) || isPartOfOther(name),
    (name) => name.split(" ").some((word) => word.length > LEAST_LETTERS && isOneSlipApart(word, key)),
    (name) => sharedPairs(name, key) >= LEAST_SHARED_PAIRS,
  ];
  for (const isLike of likenesses) {
    const near = regions.filter((region) => namesOf(region).some(isLike));
    if (near.length > 0) return near.slice(0, MOST_SUGGESTIONS);
  }
  return [];
}

/** The share of pairs of neighbouring letters that two texts have in common, from 0 to 1. */
function sharedPairs(a: string, b: string): number {
  const pairsOf = (text: string): Set<string> =>
    new Set(Array.from(` ${text}`, (_, at) => ` ${text} `.slice(at, at + 2)));
  const ofA = pairsOf(a);
  const ofB = pairsOf(b);
  return (2 * [...ofA].filter((pair) => ofB.has(pair)).length) / (ofA.size + ofB.size);
}
