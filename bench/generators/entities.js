// The dump's line for an item of a World, at three levels of detail. Lines are joined from pieces that are
// rendered once.
import { entityLine, snak } from "../../fixtures/formats.js";
import { seededRandom } from "../../fixtures/random.js";
import { about, below, skewed, words } from "./words.js";
import { hasEnglishPage, titleOf } from "./world.js";

const LANGUAGES = (
  "en de fr es nl it ru sv pl pt uk ja zh ar ca cs fi hu ko nb da ro tr he fa el bg sr sk sl et eo ast sq ga bn vi th id hy ka tg ur " +
  "nn gl eu lt lv cy hr ms tl ceb arz oc"
).split(" ");
const ALPHABETS = {
  ru: 0x430,
  uk: 0x430,
  bg: 0x430,
  sr: 0x430,
  tg: 0x430,
  ja: 0x3042,
  zh: 0x4e00,
  ar: 0x627,
  fa: 0x627,
  he: 0x5d0,
};
/** The mean number of further statements, labels, descriptions and sitelinks. */
const SIZES = {
  paper: { statements: 20, labels: 2, descriptions: 30, sitelinks: 0 },
  other: { statements: 12, labels: 8, descriptions: 22, sitelinks: 0.8 },
  class: { statements: 9, labels: 6, descriptions: 10, sitelinks: 0.8 },
  place: { statements: 6, labels: 5, descriptions: 10, sitelinks: 1.2 },
  subject: { statements: 14, labels: 14, descriptions: 12, sitelinks: 4 },
  locale: { statements: 60, labels: 35, descriptions: 20, sitelinks: 15 },
};
/**
 * How many of a place's further statements describe it, and so go into the index. The real places in the
 * samples have 1.7 with up to two sitelinks, 3.7 with up to nine, 8 with up to forty, and 34 beyond.
 */
const DESCRIBING = { place: 2, subject: 5, locale: 20 };
const METRE = "http://www.wikidata.org/entity/Q11573";
/** Their values, the most common first. */
const DESCRIBING_VALUES = Object.entries({
  P1566: (random) => String(below(random, 12e6)),
  P2044: (random) => ({ amount: below(random, 3000), unit: METRE }),
  P1435: (random) => `Q${1e7 + skewed(random, 300)}`,
  P571: (random) => ({ time: `${1200 + below(random, 820)}-01-01` }),
  P856: (random) => `https://www.${words(random, 1)}.example/`,
  P281: (random) => String(1e4 + below(random, 9e4)),
  P361: (random) => `Q${1 + below(random, 6e7)}`,
  P6375: (random) => ({ text: `${words(random, 2)} ${below(random, 99)}`, language: "de" }),
  P2046: (random) => ({ amount: below(random, 1e4) / 100, unit: METRE }),
  P242: (random) => `${words(random, 4)}.svg`,
});

const seed = seededRandom(2);
const pool = (size, make) => Array.from({ length: size }, (_, index) => make(index));
const BYTES = pool(256, (byte) => byte.toString(16).padStart(2, "0"));
const snakText = (key, value) => entityLine(snak(key, value));
const hashed = (random, text) => text.replace(',"datavalue"', `,"hash":"${hex(random, 20)}","datavalue"`);
const someDay = (random) => ({
  time: `${2013 + below(random, 13)}-0${1 + below(random, 9)}-${10 + below(random, 18)}`,
});

const EDGE_SNAKS = Object.fromEntries(
  ["P31", "P279", "P131", "P17"].map((key) => [key, snakText(key, "Q987654321").split("987654321")]),
);
const PROPERTIES = pool(300, (index) => `P${400 + 13 * index}`);
const COMMON_SNAKS = PROPERTIES.map((key) => pool(40, () => snakText(key, `Q${1 + skewed(seed, 6e7)}`)));
const RETRIEVED = pool(400, () => snakText("P813", someDay(seed)));
const SOURCES = pool(30, () => snakText("P248", `Q${1 + below(seed, 6e7)}`));
const COMMON_REFERENCES = pool(40, () =>
  reference(seed, { P143: snakText("P143", `Q${1 + below(seed, 2e5)}`) }),
);
const ORDINALS = pool(60, (index) => qualifier("P1545", hashed(seed, snakText("P1545", String(index + 1)))));
const DATES = pool(60, () => qualifier("P585", hashed(seed, snakText("P585", someDay(seed)))));
const DESCRIPTIONS = pool(200, () => LANGUAGES.map((language) => term(language, words(seed, 3))));

function hex(random, bytes) {
  let text = "";
  while (text.length < 2 * bytes) text += BYTES[below(random, 256)];
  return text;
}

function term(language, text) {
  const first = ALPHABETS[language];
  const value = first
    ? text.replace(/[a-z]/g, (letter) => String.fromCharCode(first + letter.charCodeAt(0) - 97))
    : text;
  return `"${language}":${entityLine({ language, value })}`;
}

function sitelink(language, title) {
  return `"${language}wiki":${entityLine({ site: `${language}wiki`, title, badges: [] })}`;
}

function qualifier(key, text) {
  return `"qualifiers":{"${key}":[${text}]},"qualifiers-order":["${key}"],`;
}

function reference(random, snaks) {
  const members = Object.entries(snaks).map(([key, text]) => `"${key}":[${text}]`);
  return `,"references":[{"hash":"${hex(random, 20)}","snaks":{${members}},"snaks-order":${JSON.stringify(Object.keys(snaks))}}]`;
}

function statement(id, random, mainsnak, qualifiers = "", references = "") {
  const guid =
    `${hex(random, 4)}-${hex(random, 2)}-4${hex(random, 2).slice(1)}-${hex(random, 2)}-${hex(random, 6)}`.toUpperCase();
  return `{"mainsnak":${mainsnak},"type":"statement",${qualifiers}"id":"Q${id}$${guid}","rank":"normal"${references}}`;
}

function line({ id, revision }, { labels, descriptions = "", claims, sitelinks }) {
  const terms = `"labels":{${labels}},"descriptions":{${descriptions}},"aliases":{}`;
  return `{"type":"item","id":"Q${id}",${terms},"claims":{${claims}},"sitelinks":{${sitelinks}},"lastrevid":${revision}}`;
}

function edgeClaims(edges, render) {
  return Object.entries(edges).map(
    ([key, ids]) => `"${key}":[${ids.map((id) => render(EDGE_SNAKS[key].join(id)))}]`,
  );
}

/** The claims that a fact keeps. */
function keptClaims({ id, edges, point }, random) {
  const render = (mainsnak) =>
    statement(id, random, mainsnak, "", random() < 0.5 ? COMMON_REFERENCES[skewed(random, 40)] : "");
  const claim = (key, value) => `"${key}":[${render(snakText(key, value))}]`;
  const claims = edgeClaims(edges, render);
  if (point) claims.push(claim("P625", [point.lat, point.lon]));
  if (point && random() < 0.5)
    claims.push(claim("P18", `${titleOf(id)} ${words(random, 2)}.jpg`), claim("P373", titleOf(id)));
  return claims;
}

/** Those beyond one of each sort are a series of populations. */
function describingClaims({ id }, random, count) {
  const render = (key, value, qualifiers) =>
    statement(id, random, snakText(key, value), qualifiers, COMMON_REFERENCES[skewed(random, 40)]);
  const claims = new Map();
  const populations = [];
  for (let made = 0; made < count; made++) {
    const [key, value] = DESCRIBING_VALUES[skewed(random, DESCRIBING_VALUES.length)];
    if (!claims.has(key)) claims.set(key, render(key, value(random)));
    else populations.push(render("P1082", { amount: below(random, 9e4) }, DATES[below(random, 60)]));
  }
  if (populations.length > 0) claims.set("P1082", populations);
  return Array.from(claims, ([key, texts]) => `"${key}":[${texts}]`);
}

/** Statements on other properties. As with a bot's imports, most of an item's cite the same source. */
function furtherClaims({ id, kind }, random, count) {
  const code = String(below(random, 4e7));
  const source = {
    P248: SOURCES[skewed(random, 30)],
    P698: snakText("P698", code),
    P813: RETRIEVED[skewed(random, 400)],
  };
  const ownReference = reference(random, source);
  const cite = () => (random() < 0.75 ? ownReference : "");
  const claims = [`"P698":[${statement(id, random, source.P698, "", cite())}]`];
  const authors = kind === "paper" ? Math.round(count * 0.4) : 0;
  const author = (index) =>
    statement(id, random, snakText("P2093", words(random, 2)), ORDINALS[index % 60], ownReference);
  if (authors > 0) claims.push(`"P2093":[${pool(authors, author)}]`);
  const byProperty = new Map();
  for (let made = authors + 1; made < count; made++) {
    const index = skewed(random, kind === "paper" ? 12 : 300);
    const text = statement(
      id,
      random,
      COMMON_SNAKS[index][skewed(random, 40)],
      random() < 0.12 ? DATES[skewed(random, 60)] : "",
      cite(),
    );
    byProperty.set(index, byProperty.has(index) ? `${byProperty.get(index)},${text}` : text);
  }
  for (const [index, texts] of byProperty) claims.push(`"${PROPERTIES[index]}":[${texts}]`);
  return claims;
}

function sitelinksOf(item, others) {
  const languages = [...(hasEnglishPage(item) ? ["en"] : []), ...LANGUAGES.slice(1, 1 + others)];
  return languages.map((language) => sitelink(language, titleOf(item.id)));
}

/** Real-sized: 15 KB on average, and one in 20,000 has thousands of statements and several megabytes. */
export function fullEntity(item) {
  const random = seededRandom(~item.id);
  const size = SIZES[item.kind];
  const statements = item.id % 20000 === 777 ? 4000 : about(random, size.statements);
  const describing = about(random, DESCRIBING[item.kind] ?? 0);
  const label = item.kind === "paper" ? `${titleOf(item.id)} ${words(random, 9)}` : titleOf(item.id);
  return line(item, {
    labels: LANGUAGES.slice(0, 1 + about(random, size.labels - 1)).map((language) => term(language, label)),
    descriptions: DESCRIPTIONS[item.kind === "paper" ? 0 : skewed(random, 200)].slice(
      0,
      about(random, size.descriptions),
    ),
    claims: [
      ...keptClaims(item, random),
      ...describingClaims(item, random, describing),
      ...furtherClaims(item, random, statements - describing),
    ],
    sitelinks: sitelinksOf(item, about(random, size.sitelinks, 1.2)),
  });
}

const OWN_NUMBER = /(?<=^\{"type":"item","id":"Q)\d+|(?<="id":"Q)\d+(?=\$)/;
const templates = new Map();

/**
 * Like `fullEntity`, but quicker: items that are neither place nor class repeat 8,000 earlier ones under
 * their own ids. A repeat lies far outside gzip's window, so they compress no better.
 */
export function repeatedEntity(item) {
  if (!["paper", "other"].includes(item.kind) || item.id % 20000 === 777) return fullEntity(item);
  const key = `${item.kind} ${item.id % 4001}`;
  if (!templates.has(key)) templates.set(key, fullEntity(item).split(OWN_NUMBER));
  return templates.get(key).join(item.id);
}

/** Only what a fact keeps, so the shards are real-sized and the dump is not. */
export function leanEntity(item) {
  const labels = LANGUAGES.slice(0, 4).map((language) => term(language, titleOf(item.id)));
  return line(item, {
    labels,
    claims: keptClaims(item, seededRandom(~item.id)),
    sitelinks: sitelinksOf(item, 0),
  });
}

/** Only the edges, and for a subject a label, a class, a country and a sitelink. */
export function tinyEntity(item) {
  const isSubject = item.kind === "subject";
  const { P31: _classes, P17: _country, ...parents } = item.edges;
  return line(item, {
    labels: isSubject ? term("en", titleOf(item.id)) : "",
    claims: edgeClaims(
      isSubject ? item.edges : parents,
      (mainsnak) => `{"mainsnak":${mainsnak},"type":"statement","rank":"normal"}`,
    ),
    sitelinks: isSubject ? sitelinksOf(item, 0) : "",
  });
}
