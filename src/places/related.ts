// The fields that other items give a place: its country, its locality and its class.

import { metresBetween } from "../model/distances.js";
import { termIn } from "../model/languages.js";
import { MAX_LOCALE_DEPTH } from "../model/locales.js";
import { currentStatements } from "../model/statements.js";
import type { Point } from "../model/subject.js";
import { type KnownSubject, placeOf } from "./assemble.js";
import { type Claims, coordinateOf, currentItems } from "./claims.js";
import { NAMED_FIELDS } from "./fields.js";
import { type Tags, tagTest } from "./kind.js";
import type { Place, PlaceText } from "./place.js";
import { endedOf } from "./standing.js";

/** Far enough up Wikidata's tree, everything is everything. */
const MAX_CLASS_DEPTH = 4;
/** About 20 MB in each thread. */
const MOST_REMEMBERED = 50_000;

type Level = "part of a town" | "town" | "larger";

/**
 * What tells a locale's level. Of equally near classes the first wins, so Berlin is a town although it is a
 * state. A job has the superclasses only of its subjects' classes, hence the many national ones.
 */
const LEVELS: { level: Level; classes: number[]; tags: string[] }[] = [
  {
    level: "part of a town",
    // Suburb, neighbourhood, quarter, city district, municipal arrondissement, and those of Germany and Amsterdam.
    classes: [188509, 123705, 2983893, 4286337, 702842, 253019, 15830667, 278976, 15079751],
    tags: ["place=borough|suburb|quarter|neighbourhood", "admin_level=9|10|11"],
  },
  {
    level: "town",
    classes: [
      // Municipality, city, big city, city of millions, capital, town, city or town, village, settlement.
      ...[15284, 515, 1549591, 1637706, 5119, 3957, 7930989, 532, 486972],
      // The municipalities of France, Italy, Germany (two), Austria, Switzerland, Belgium, the Netherlands,
      // Luxembourg, Spain, Catalonia, Andorra, Malta, Czechia, Sweden, Norway, Finland and Brazil.
      ...[484170, 747074, 262166, 42744322, 667509, 70208, 493522, 2039348, 2919801, 2074737, 33146843],
      ...[24279, 719592, 5153359, 127448, 755707, 856076, 3184121],
      // England's civil parishes and districts that are cities, and the cities, towns and villages of the USA.
      ...[1115575, 21503295, 1093829, 15127012, 751708],
    ],
    tags: ["place=city|town|village|municipality", "admin_level=8"],
  },
  {
    level: "larger",
    // Country, sovereign state, first- and second-level division, federated state, province, county.
    classes: [6256, 3624078, 10864048, 13220204, 107390, 34876, 28575],
    tags: ["admin_level=2|3|4|5"],
  },
];
const LEVELS_BY_TAGS = LEVELS.flatMap(({ level, tags }) =>
  tags.map((each) => ({ level, test: tagTest(each) })),
);

/**
 * They are true of too much, or say something by the way: tourist attraction, architectural structure, building,
 * building complex, cultural property, cultural heritage, heritage site, geographical feature, territorial entity, settlement, big
 * city, city of millions, college town, border town, colonial power.
 */
const VAGUE_CLASSES = new Set([
  570116, 811979, 41176, 1497364, 2065736, 210272, 358, 618123, 56061, 486972, 1549591, 1637706, 1187811,
  902814, 20181813,
]);

/** A railway station is first of all that, though it is also a metro or bus station, or a stop. */
const RAILWAY_STATION = 55488;
const LOCAL_STOPS = [928830, 494829, 2175765, 953806];

/** What places need of an item that they refer to. */
interface Related {
  /** That of its target, if it was merged. */
  id: string;
  names: Record<string, string | undefined>;
  wikipedias: number;
  level?: Level;
  point?: Point;
  /** Its own ISO 3166-1 code. */
  code?: string;
  countries: number[];
  above: number[];
}

export interface ItemReader {
  /** An item as the job knows it, with its objects if it is a subject. A merged one gives its target. */
  subject(item: number): KnownSubject;
  parentsOf(item: number): number[];
  /** The kind that it gives its instances. */
  kindOfClass(item: number): string | undefined;
}

function codeIn({ P297 = [] }: Claims): string | undefined {
  // Wikidata deprecates the code of a country that shares it with its kingdom, as the Netherlands does.
  const statements = [P297, P297.map((statement) => ({ ...statement, rank: "normal" }))];
  const codes = statements.flatMap(currentStatements).map(({ mainsnak }) => mainsnak?.datavalue?.value);
  return codes.find((code): code is string => typeof code === "string" && /^[A-Z]{2}$/.test(code));
}

export class RelatedItems {
  private readonly known = new Map<number, Related>();

  constructor(
    private readonly reader: ItemReader,
    private readonly languages: string[],
  ) {}

  /** Gives a place the three fields, and its texts their names. */
  addTo(place: Place, claims: Claims): void {
    const locales = this.localesOf(place.id, claims);
    const named = {
      class: this.classOf(place, claims),
      locality: localityAmong(locales, [place.lon, place.lat]),
    };
    for (const field of NAMED_FIELDS) place[field] = named[field]?.id;
    place.country = codeIn(claims) ?? this.countryOf(claims, locales.flat(), named.locality);
    place.texts = this.languages.flatMap((language) => {
      let text: PlaceText | undefined = place.texts.find((each) => each.language === language);
      for (const field of NAMED_FIELDS) {
        const name = named[field]?.names[language];
        if (name) text = Object.assign(text ?? { language }, { [field]: name });
      }
      return text ?? [];
    });
  }

  /** Where it lies today, a list for each step upward. */
  private localesOf(id: string, claims: Claims): Related[][] {
    const steps: Related[][] = [];
    const seen = new Set([id]);
    for (let items = currentItems(claims.P131); items.length > 0 && steps.length < MAX_LOCALE_DEPTH; ) {
      const step = items.map((item) => this.get(item)).filter(({ id }) => !seen.has(id) && seen.add(id));
      steps.push(step);
      items = step.flatMap(({ level, above }) => (level === "larger" ? [] : above));
    }
    return steps;
  }

  private countryOf(claims: Claims, locales: Related[], locality?: Related): string | undefined {
    const codesOf = (items: number[]): string[] => [
      ...new Set(items.flatMap((item) => this.get(item).code ?? [])),
    ];
    const own = codesOf(currentItems(claims.P17));
    if (own.length === 1) return own[0];
    const nearest = locality ? [locality, ...locales] : locales;
    const around = nearest.flatMap(({ countries, code }) => [...codesOf(countries), ...(code ? [code] : [])]);
    if (own.length === 0) return around[0];
    // A peak on a border is in either country, but a sea or a long river is not in the first of its many.
    return (locality && around.find((code) => own.includes(code))) ?? (own.length === 2 ? own[0] : undefined);
  }

  /** One that says something, then one that agrees with the place's kind, then the narrowest and best known. */
  private classOf({ kind }: Place, claims: Claims): Related | undefined {
    const stated = currentItems(claims.P31);
    const hasTrains = stated.includes(RAILWAY_STATION);
    const classes = stated.filter((item) => !(hasTrains && LOCAL_STOPS.includes(item)));
    if (classes.length < 2) return classes.map((item) => this.get(item))[0];
    const scoreOf = (item: number): number => {
      const related = this.get(item);
      const given = this.reader.kindOfClass(item);
      const isNamed = Object.values(related.names).some(Boolean);
      const merits = [
        isNamed,
        !VAGUE_CLASSES.has(item),
        given === kind,
        // One that no Wikipedia describes is mostly a mere grouping, such as "countries by the Baltic Sea".
        related.wikipedias > 0,
        given !== undefined,
      ];
      return merits.reduce((score, merit) => 2 * score + Number(merit), 0);
    };
    const scores = classes.map(scoreOf);
    const best = classes.filter((_, at) => scores[at] === Math.max(...scores));
    const broader = best.length > 1 ? this.ancestorsOf(best).slice(1).flat() : [];
    const narrowest = best.filter((item) => !broader.includes(item)).map((item) => this.get(item));
    return narrowest.sort((a, b) => b.wikipedias - a.wikipedias)[0] ?? this.get(best[0]);
  }

  /** The classes themselves, and then a list for each step upward. */
  private ancestorsOf(classes: number[]): number[][] {
    const steps = [classes];
    while (steps.length <= MAX_CLASS_DEPTH) {
      steps.push([...new Set(steps[steps.length - 1].flatMap((item) => this.reader.parentsOf(item)))]);
    }
    return steps;
  }

  private levelOf(claims: Claims, objects: Tags[]): Level | undefined {
    const byClasses = this.ancestorsOf(currentItems(claims.P31)).map((step) =>
      LEVELS.find(({ classes }) => classes.some((known) => step.includes(known))),
    );
    return (byClasses.find(Boolean) ?? LEVELS_BY_TAGS.find(({ test }) => objects.some(test)))?.level;
  }

  private get(item: number): Related {
    let related = this.known.get(item);
    if (!related) {
      if (this.known.size >= MOST_REMEMBERED) this.known.clear();
      related = this.read(item);
      this.known.set(item, related);
    }
    return related;
  }

  private read(item: number): Related {
    const { languages } = this;
    const subject = this.reader.subject(item);
    const { claims, labels, sitelinks } = subject.item;
    const objects = subject.objects.map(({ tags }) => tags);
    const hasEnded = endedOf(claims, objects) !== undefined;
    // A town that is a place has the name of its own record.
    const own =
      objects.length > 0 ? placeOf(subject, [], { languages, names: false, min_zoom: 0 }) : undefined;
    const nameIn = (language: string): string | undefined =>
      (own?.rank ? own.texts.find((text) => text.language === language)?.name : undefined) ??
      termIn(labels, language === "simple" ? "en" : language) ??
      labels.mul;
    return {
      id: subject.id,
      names: Object.fromEntries(languages.map((language) => [language, nameIn(language)])),
      wikipedias: Object.keys(sitelinks).length,
      level: hasEnded ? undefined : this.levelOf(claims, objects),
      point: coordinateOf(claims.P625),
      code: hasEnded ? undefined : codeIn(claims),
      countries: currentItems(claims.P17),
      // What lay in a municipality that was dissolved lies in the one that replaced it (P1366).
      above: [...(hasEnded ? currentItems(claims.P1366) : []), ...currentItems(claims.P131)],
    };
  }
}

/** The first town on the way up. Of several, as along a river, it is the nearest. */
function localityAmong(locales: Related[][], point: Point): Related | undefined {
  const towns = locales
    .map((step) => step.filter(({ level }) => level === "town"))
    .find((step) => step.length > 0);
  const metresTo = (town: Related): number =>
    town.point ? metresBetween(point, town.point) : Number.MAX_VALUE;
  return towns?.sort((a, b) => metresTo(a) - metresTo(b))[0];
}
