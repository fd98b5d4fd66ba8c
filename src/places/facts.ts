// The facts that people ask for, from a place's own statements and tags. `objects` are the tags, the best first.
import { currentStatements, type Statement } from "../model/statements.js";
import { type Claims, yearsOf } from "./claims.js";
import type { PlaceRow } from "./fields.js";
import type { Tags } from "./kind.js";
import { endedOf, heritageOf } from "./standing.js";

/** The first value of these keys that `read` makes sense of. */
function fromTags<Value>(
  objects: Tags[],
  keys: string[],
  read: (text: string) => Value | undefined,
): Value | undefined {
  for (const tags of objects) {
    for (const key of keys) {
      const value = tags[key]?.trim() ? read(tags[key]) : undefined;
      if (value !== undefined) return value;
    }
  }
  return undefined;
}

/** As it was written, unless it has characters that an address must escape. */
function webAddress(text: unknown): string | undefined {
  if (typeof text !== "string" || !/^https?:\/\/[^\s/]/i.test(text)) return undefined;
  const url = URL.parse(text);
  return url && /^https?:\/\/[^\s\p{C}"'<>\\`]+$/u.test(text) ? text : url?.href;
}

function websiteOf(claims: Claims, objects: Tags[]): string | undefined {
  const tagged = (read: (address: string) => string | undefined): string | undefined =>
    fromTags(objects, ["website", "contact:website"], (list) =>
      list
        .trim()
        .split(/\s*;(?:\s+|$|(?=https?:|www\.))/i)
        .map(read)
        .find(Boolean),
    );
  const stated = currentStatements(claims.P856).map(({ mainsnak }) => webAddress(mainsnak?.datavalue?.value));
  return (
    tagged(webAddress) ??
    stated.find(Boolean) ??
    // Mappers often leave the scheme out.
    tagged((address) => (/^www\.\S+\.\S+$/i.test(address) ? webAddress(`http://${address}`) : undefined))
  );
}

/** A year, a day, or the first of several. Not `C18`, `1890s` or `before 1900`, which name no year. */
const START_DATE =
  /^(?:~ ?|\d\d?[./]\d\d?[./](?=\d{4}))?(-?\d{3,4})(?:-\d\d?){0,2}( BCE?)?(?:$| ?(?:\.\.|;|-\d{4}$))/;

function inceptionOf(claims: Claims, objects: Tags[]): number | undefined {
  const years = yearsOf(claims.P571);
  if (years.length > 0) return Math.min(...years);
  return fromTags(objects, ["start_date"], (text) => {
    const [, year, era] = START_DATE.exec(text.trim()) ?? [];
    return Number(year) * (era ? -1 : 1) || undefined;
  });
}

type Qualifiers = Record<string, Statement["mainsnak"][] | undefined> | undefined;

/** A number that sorts as its dates (P585) do. One without a date comes before all. */
function dayOf({ qualifiers }: Statement): number {
  const value = (qualifiers as Qualifiers)?.P585?.[0]?.datavalue?.value as { time?: string } | undefined;
  const [, year, month, day] = /^([+-]?\d+)-(\d\d)-(\d\d)/.exec(value?.time ?? "") ?? [];
  return Number(year) * 10_000 + Number(month + day) || Number.MIN_SAFE_INTEGER;
}

function populationOf(claims: Claims, objects: Tags[]): number | undefined {
  // A count that applies to a part (P518), such as the women or the town centre, is not that of the whole.
  const whole = claims.P1082?.filter(({ qualifiers }) => !(qualifiers as Qualifiers)?.P518);
  const counts = currentStatements(whole)
    .map((statement) => ({ day: dayOf(statement), value: statement.mainsnak?.datavalue?.value }))
    .sort((a, b) => b.day - a.day)
    .map(({ value }) => Math.round(Number((value as { amount?: string } | undefined)?.amount)));
  return (
    counts.find((count) => Number.isSafeInteger(count) && count >= 0) ??
    fromTags(objects, ["population"], (text) =>
      /^(\d{1,10}|\d{1,3}([\s,.'’]\d{3}){1,3})$/.test(text.trim())
        ? Number(text.replace(/\D/g, ""))
        : undefined,
    )
  );
}

export function factsOf(claims: Claims, objects: Tags[]) {
  return {
    inception: inceptionOf(claims, objects),
    ended: endedOf(claims, objects),
    population: populationOf(claims, objects),
    heritage: heritageOf(claims, objects),
    opening_hours: fromTags(objects, ["opening_hours"], String),
    website: websiteOf(claims, objects),
  } satisfies Partial<PlaceRow>;
}
