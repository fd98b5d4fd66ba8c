import { words } from "../markup.js";
import { bracketsOf, coverage, type Line, markedBy, type Range, rangesOf } from "./line.js";

/** Stops that need a space after them, and those of scripts that set none. Closing quotes belong to them. */
const STOP = /[.!?؟।॥۔։።။។][”“’»«"']{0,2}(?:\s»)?(?=\s)|[。！？།](?![」』”])/g;
/** Thai and Lao end a sentence with a space. Around numbers, names and some signs a space means nothing. */
const SPACE_AS_STOP = /(?<=[\p{sc=Thai}\p{sc=Lao}]{12})(?<![ๆฯ])(?= [\p{sc=Thai}\p{sc=Lao}]{12})./gsu;
const QUOTATION = /「[^「」]{1,200}」|«[^«»]{1,200}(?=.»)/g;

/**
 * To miss the end of a sentence only moves the end of a summary, and to see one too many breaks it. So a full
 * stop counts only where something speaks for it, and never after these words.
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
const ABBREVIATED = /^(?:\p{L}\p{M}*|\p{Lu}\p{Ll}|[а-яіїє]{2}|[B-DF-HJ-NP-TV-XZ]?[b-df-hj-np-tv-z]+)$/u;
/** Languages that write `3. Oktober`, by the codes of `WIKIPEDIAS`. */
const DOTTED_ORDINALS = new Set(
  words(`de gsw bar ksh pfl pdc lb nds frr stq da nb nn fo is kl fi et vro vep olo se smn lv ltg
    cs sk pl szl csb hsb dsb sl hr bs sr sh hu tr eu`),
);
const UNITS = new Set(words("km m ha cm mm kg км м га"));
/** Articles, pronouns and prepositions. With a capital they begin a sentence, and no name. */
const OPENERS = new Set(
  words(`the it its in this these there they their he she his her an at as after by from on with since during
    today however although according other many most some
    der die das er sie es im am ein eine mit seit nach bis zu zum zur auf aus bei durch für sein seine ihr ihre
    dort heute diese dieser dieses
    il elle ils elles les ce cet cette ces en son sa ses un une dans depuis avec par au selon sur
    los las su sus se fue está tiene este esta una desde con por és els é foi em os possui
    è si nel nella fu ha gli dal het hij zij een deze den det han hon hun jest jego je jeho
    он она оно они его её на по из він вона його`),
);
/** These begin sentences too, but after a title they begin a name, as in `Adm. De Ruyter`. */
const PARTICLES = new Set(words("a o l la le el de von van в у"));
/** No word of so many letters is an abbreviation, except a compound: `Generalmaj.`, `niederländ.` */
const LONG_WORD = 8;
const COMPOUNDING = new Set(words("de gsw bar ksh pfl pdc lb nds frr stq nl af da nb nn sv"));
/** Abbreviations break off at a consonant, but for short ones such as `Avda.` and `Excmo.` */
const ENDS_IN_VOWEL = /^(?:\p{Ll}{3}|\p{L}{5}).*[aeiouyаеиоуыэюяієαεηιουωაეიოუ]$/u;
/** Scripts without capitals abbreviate to a few letters. */
const WHOLE_WITHOUT_CASE = /^(?:\p{Lo}\p{M}*){4}/u;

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
  const phraseEnds = new Set(phrases.map(([, end]) => end));
  return rangesOf(text, hasStops ? STOP : SPACE_AS_STOP)
    .filter(([start, end]) => {
      if (end === text.length || isInside[end - 1]) return false;
      // Georgian letters count as small ones, and a sentence begins with them.
      if (/^\s*(?!\p{sc=Georgian})[\p{Ll},;:)–—]/u.test(text.slice(end, end + 4))) return false;
      return text.slice(start, end) !== "." || isFullStop(text, start, phraseEnds.has(start), language);
    })
    .map(([, end]) => end);
}

/** Whether the dot at `at` surely ends a sentence. That of an abbreviation would stand inside its link. */
function isFullStop(text: string, at: number, followsPhrase: boolean, language: string): boolean {
  const word = /[\p{L}\p{M}\p{N}]*$/u.exec(text.slice(Math.max(0, at - 12), at))?.[0] ?? "";
  if (/^(?:\d{1,3}|[IVX]+)$/.test(word)) return !DOTTED_ORDINALS.has(language);
  if (UNITS.has(word) && /\d\s$/.test(text.slice(0, at - word.length).slice(-2))) return true;
  if (/^$|\p{N}|\p{sc=Hangul}/u.test(word)) return true;
  if (ABBREVIATIONS.has(word.toLowerCase()) || ABBREVIATED.test(word)) return false;

  const next = /[\p{L}\p{N}]+/u.exec(text.slice(at, at + 16))?.[0].toLowerCase() ?? "";
  const mayBeTitle = /^\p{Lu}.{0,4}$/u.test(word);
  if (OPENERS.has(next) || (!mayBeTitle && (followsPhrase || PARTICLES.has(next)))) return true;
  if (word.length >= LONG_WORD && !COMPOUNDING.has(language)) return true;
  return ENDS_IN_VOWEL.test(word.normalize("NFD").replace(/\p{M}/gu, "")) || WHOLE_WITHOUT_CASE.test(word);
}
