import { words } from "../markup.js";
import { bracketsOf, coverage, type Line, markedBy, type Range, rangesOf } from "./line.js";

/** Stops that need a space after them, and those of scripts that set none. Closing quotes belong to them. */
const STOP = /[.!?؟।॥۔։።။។][”“’»«"']{0,2}(?:\s»)?(?=\s)|[。！？།](?![」』”])/g;
/** Thai and Lao end a sentence with a space. Around numbers, names and some signs a space means nothing. */
const SPACE_AS_STOP = /(?<=[\p{sc=Thai}\p{sc=Lao}]{12})(?<![ๆฯ])(?= [\p{sc=Thai}\p{sc=Lao}]{12})./gsu;
const QUOTATION = /「[^「」]{1,200}」|«[^«»]{1,200}(?=.»)/g;

/**
 * To miss the end of a sentence only moves the end of a summary, and to see one too many breaks it. So what
 * has the shape of an abbreviation is taken as one, and these words too.
 */
const ABBREVIATIONS = new Set(
  words(`approx ave ca capt col dept ed est etc gen gov hon inc lit maj no pop prof rev sen ste vol
    abs bayer bez dipl ehem eigtl einschl einw engl ev evang franz gem geb gest griech inkl insb ital kath
    lat mio röm russ sog span urspr usw
    ap apr av env ex hab mme
    al aprox avda dra núm pág sra sta sto prov fig dott sig ing arch avv ecc loc fraz mons sec séc
    resp im ok ul woj pow św
    англ букв греч дер лат млн млрд нем обл пос род руб сел тыс укр чел вул тис`),
);
/** One letter, a short word such as `St` or `ул`, or one without a vowel. */
const ABBREVIATED = /^(?:\p{L}\p{M}*|\p{Lu}\p{Ll}|[а-яіїє]{2}|[B-DF-HJ-NP-TV-XZ]?[b-df-hj-np-tv-xz]+)$/u;
/** Languages that write `3. Oktober`, by the codes of `WIKIPEDIAS`. */
const DOTTED_ORDINALS = new Set(
  words(`de gsw bar ksh pfl pdc lb nds frr stq da nb nn fo is kl fi et vro vep olo se smn lv ltg
    cs sk pl szl csb hsb dsb sl hr bs sr sh hu tr eu`),
);
const UNITS = new Set(words("km m mi ft ha cm mm kg км м га"));

/** Where the line's sentences end, but for the last. */
export function sentenceEnds(line: Line, language: string): number[] {
  const { text } = line;
  const phrases = markedBy(line, ({ name }) => name !== "span" && name !== "q");
  const inner = [...bracketsOf(text), ...rangesOf(text, QUOTATION), ...phrases];
  const isInside = coverage(
    text,
    inner.map(([start, end]): Range => [start, end - 1]),
  );
  const hasStops = language !== "th" && language !== "lo";
  return rangesOf(text, hasStops ? STOP : SPACE_AS_STOP)
    .filter(
      ([start, end]) => end < text.length && !isInside[end - 1] && endsSentence(text, start, end, language),
    )
    .map(([, end]) => end);
}

function endsSentence(text: string, start: number, end: number, language: string): boolean {
  // Georgian letters count as small ones, and a sentence begins with them.
  if (/^\s*(?!\p{sc=Georgian})[\p{Ll},;:)–—]/u.test(text.slice(end, end + 4))) return false;
  if (text.slice(start, end) !== ".") return true;
  const word = /[\p{L}\p{M}\p{N}]*$/u.exec(text.slice(Math.max(0, start - 12), start))?.[0] ?? "";
  if (/^(?:\d{1,3}|[IVX]+)$/.test(word)) return !DOTTED_ORDINALS.has(language);
  if (UNITS.has(word) && /\d\s$/.test(text.slice(0, start - word.length).slice(-2))) return true;
  if (/\p{N}/u.test(word)) return true;
  return !ABBREVIATIONS.has(word.toLowerCase()) && !ABBREVIATED.test(word);
}
