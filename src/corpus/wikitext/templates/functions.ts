import { lowered, raised } from "../spans.js";
import { HOLE, UNKNOWN } from "../tidy.js";
import type { Call } from "./call.js";
import { convert } from "./convert.js";
import type { Locale } from "./locale.js";

/** What a pattern can do with parameters. One that is absent is "", and a result of "" fills no slot. */
type PatternFunction = (values: string[], locale: Locale, call: Call) => string;

const ISO_DATE = /^(\d{3,4})-(\d\d?)(?:-(\d\d?))?(?:T[\d:]{2,8}Z?)?$/;
const NUMERIC_DATE = /^(\d\d?)[./-](\d\d?)[./-](\d{3,4})$/;
const ROMAN_DIGITS = [
  " M MM MMM",
  " C CC CCC CD D DC DCC DCCC CM",
  " X XX XXX XL L LX LXX LXXX XC",
  " I II III IV V VI VII VIII IX",
].map((digits) => digits.split(" "));
/** The ASCII that editors may type for English sounds, and the sounds that are spelled out on the page. */
const ENGLISH_SOUNDS = new Map(
  `':ˈ ,:ˌ _:\u00a0 ,_:,\u00a0 I:ɪ U:ʊ V:ʌ E:ɛ @:ə ae:æ eI:eɪ aI:aɪ OI:ɔɪ oU:oʊ aU:aʊ S:ʃ Z:ʒ tS:tʃ dZ:dʒ T:θ
  D:ð N:ŋ g:ɡ ɑr:ɑːr ɔr:ɔːr ɜr:ɜːr iːr:ɪər`
    .split(/[ \n]+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const joinedBy =
  (separator: string): PatternFunction =>
  (values) =>
    values.filter(Boolean).join(separator);

/** The whole date may stand in the place of the day, and what follows it is then no part of it. */
function date([day = "", month = "", year = ""]: string[], locale: Locale): string {
  const iso = ISO_DATE.exec(day || (month ? "" : year));
  if (iso) return locale.date(iso[3] ?? "", iso[2], iso[1]);
  const numeric = NUMERIC_DATE.exec(day);
  if (numeric) return locale.date(numeric[1], numeric[2], numeric[3]);
  return /\d{3}/.test(day) ? locale.date(day, "", "") : locale.date(day, month, year);
}

function roman([number = ""]: string[]): string {
  if (/^[IVXLCDM]{1,15}$/i.test(number)) return number.toUpperCase();
  if (!/^[1-3]?\d{1,3}$/.test(number)) return "";
  return [...number.padStart(4, "0")].map((digit, place) => ROMAN_DIGITS[place][Number(digit)]).join("");
}

/** Units, each of which its exponent may follow: `km|2`, `m||s|-1` or `km2`. */
function units(values: string[]): string {
  let text = "";
  for (const value of values) {
    if (text && /^[-−]?\d$/.test(value)) text += raised(value);
    else if (value) text += (text && " ") + value.replace(/(?<=\b[kcdmh]?m)[23]\b/g, raised);
  }
  return text;
}

/** A number that its unit may follow in the same parameter. */
function number([text = ""]: string[], locale: Locale): string {
  if (text === UNKNOWN) return HOLE;
  const [, digits, rest] = /^([-−+]?[\d.]{1,40}) (\D.{0,80})$/.exec(text) ?? [];
  return digits ? `${locale.number(digits)} ${units([rest])}` : locale.number(text);
}

function coordinates(values: string[]): string {
  const parts = values.filter((part) => /^(-?[\d.]+|[NSEWO])$/.test(part));
  if (parts.length === 2) return parts.join(", ");
  let unit = 0;
  const marked = parts.map((part) => {
    unit = /\d/.test(part) ? unit + 1 : 0;
    return part + (" °′″"[unit] ?? "");
  });
  return marked.join("").trim();
}

function englishSounds(values: string[]): string {
  return values
    .filter((part) => !/^([A-Z]{2,}|[a-z]{4,})$/.test(part) || ENGLISH_SOUNDS.has(part))
    .map((part) => ENGLISH_SOUNDS.get(part) ?? part.replace(":", "ː"))
    .join("");
}

export const FUNCTIONS: Record<string, PatternFunction> = {
  joined: joinedBy(""),
  spaced: joinedBy(" "),
  listed: joinedBy(", "),
  hyphenated: joinedBy("-"),
  added: joinedBy(" + "),
  lines: joinedBy("\n"),
  continued: ([text = ""]) => (/^(?:[,;:.]|$)/.test(text) ? text : ` ${text}`),
  lower: ([text = ""]) => text.toLowerCase(),
  upper: ([text = ""]) => text.toUpperCase(),
  sup: ([text = ""]) => raised(text),
  sub: ([text = ""]) => lowered(text),
  title: ([text = ""]) => text.replace(/ \([^()]{1,80}\)$/, ""),
  term: ([text = ""]) => (/^[^(].*?[-+−±]./.test(text) ? `(${text})` : text),
  date,
  month: ([month = ""], locale) => locale.month(month, false),
  integer: ([text = ""]) => (/^\d{1,9}$/.test(text) ? String(Number(text)) : ""),
  number,
  roman,
  units,
  convert: (values, locale, call) => convert(values, locale, call, "out"),
  cvt: (values, locale, call) => convert(values, locale, call, "on"),
  chemical: (values) => values.map(chemicalPart).join(""),
  coordinates,
  code: ([text = ""]) => (/^[a-z]{2,3}(?:-[A-Za-z\d-]{1,20})?$/.test(text) ? text : ""),
  language: ([code = ""], locale, call) => (call.renderer.namesOnly ? "" : locale.languageName(code)),
  sounds: englishSounds,
};

/** A charge, a count, or a piece of a formula. */
function chemicalPart(part: string): string {
  if (/^\d*[-+−]$/.test(part)) return raised(part);
  if (/^[\dnx][\dnx+−-]*$/.test(part)) return lowered(part);
  return part.replace(/(?<=[A-Za-z)\]])\d{1,4}/g, lowered);
}
