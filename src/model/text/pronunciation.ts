import { classPattern, type Element, words } from "../markup.js";
import { bracketsOf, coverage, type Line, markedBy, type Range, rangesOf, without } from "./line.js";

/** Coordinates stand in a lead as sounds do, and go by the same rules. */
const SOUND_CLASSES = classPattern("IPA IPA-label API AFI respell prononciation geo geo-* coordinate");
const AUDIO_CLASSES = classPattern("ext-phonos haudio audiolink audiolinkinfo");
const SOUND_LINKS = /Pronunciation_respelling_key|Help:IPA/;
const AUDIO_LINKS = /\.(?:og[ga]|wav|flac|mp3)$/i;

/** Letters and signs that phonetic writing has, and the spelling of names has not. */
const PHONETIC = /[ˈˌːɐɑɒɕɜɟɡɥɪɫɬɭɯɰɲɳɴɸɹɺɻɽɾʀʁʂʃʈʊʋʌʎʏʐʑʒʔʕʝʰʲ]/;
const TRANSCRIPTION = /\[[^[\]]{1,100}\]|(?<![\p{L}\p{N}])\/[^/\s][^/]{0,100}\//gu;
/** A Japanese article gives the reading of its title in kana. */
const KANA_READING =
  /(?<=^[^（(。]{1,60}[（(])[\p{sc=Hiragana}][\p{sc=Hiragana}\p{sc=Katakana}ー・ 、]*(?=[、，,）)])/gu;

/** How the words begin that announce a pronunciation or its recording. */
const ANNOUNCING = words(String.raw`pronounc pronunc pronúnc pronunț pronunz prononc aussprache ausgesprochen
  gesprochen uitspraak uitgesproken uttal udtal wymow wym\. výslovnost kiejtés ääntä произн вимов izgovor
  telaffuz προφ تلفظ نطق تنطق تُنطق הגייה उच्चारण ออกเสียง 発音 发音 發音 발음 (?:IPA|API|AFI|МФА)(?=\s?[:：\ufffc])`);
const LISTENING = words("listen écouter escuchar escoltar ascolta anhören ouvir luister слушать audio ⓘ");
const ANNOUNCEMENT = new RegExp(String.raw`(?<!\p{L})(?:${ANNOUNCING.join("|")})`, "iu");
const LISTEN_BRACKET = new RegExp(String.raw`\(\s*(?:${LISTENING.join("|")})[\s?/i]{0,6}\)|ⓘ`, "giu");

/** More than this is a statement of its own, not the label of a sound. */
const LONGEST_LABEL = 45;
export const SEPARATORS = ",;，；、،؛";
const SOUND = "\ufffc";
const LABELLED_SOUND = /^[^:：\ufffc]{1,30}[:：]\s*\ufffc[\ufffc\s.]*$/;

/** The line without phonetic writing and audio buttons, their labels, and brackets that hold no more. */
export function withoutPronunciation(line: Line, language: string): Line {
  const { text } = line;
  const buttons = [...buttonsOf(line), ...rangesOf(text, LISTEN_BRACKET)];
  const sounds = [...markedBy(line, isSound), ...typedSounds(text, language)];
  const brackets = bracketsOf(text);
  const hasAnnouncement = brackets.some((range) => ANNOUNCEMENT.test(text.slice(...range)));
  if (sounds.length + buttons.length === 0 && !hasAnnouncement) return line;

  const cutter = new SoundCutter(line, [...sounds, ...buttons]);
  for (const bracket of brackets) cutter.cutInBracket(bracket);
  cutter.cutInSentence();
  return without(line, [...cutter.cuts, ...buttons]);
}

function isSound({ attributes: { class: classes, href, lang } }: Element): boolean {
  if (classes && SOUND_CLASSES.test(classes)) return true;
  return href ? SOUND_LINKS.test(href) : (lang?.endsWith("-fonipa") ?? false);
}

function isButton({ attributes: { class: classes = "", href = "" } }: Element): boolean {
  return AUDIO_CLASSES.test(classes) || AUDIO_LINKS.test(href);
}

function isName({ name, attributes }: Element): boolean {
  return name === "b" || name === "i" || attributes.lang !== undefined;
}

/** Some wikis make the article's bold name the label of the button. That one stays. */
function buttonsOf(line: Line): Range[] {
  const buttons = markedBy(line, isButton);
  if (buttons.length === 0) return buttons;
  const bold = coverage(
    line.text,
    markedBy(line, ({ name }) => name === "b"),
  );
  return buttons.filter((range) => !bold.subarray(...range).includes(1));
}

function typedSounds(text: string, language: string): Range[] {
  const readings = language === "ja" ? rangesOf(text.slice(0, 300), KANA_READING) : [];
  if (!PHONETIC.test(text)) return readings;
  const transcriptions = rangesOf(text, TRANSCRIPTION).filter((range) => PHONETIC.test(text.slice(...range)));
  return [...readings, ...transcriptions];
}

/** Works on a copy of the text in which every character of a sound is `SOUND`. */
class SoundCutter {
  readonly cuts: Range[] = [];
  private readonly characters: string[];
  private readonly names: Uint8Array;

  constructor(line: Line, sounds: Range[]) {
    this.characters = line.text.split("");
    for (const range of sounds) this.characters.fill(SOUND, ...range);
    this.names = coverage(line.text, markedBy(line, isName));
  }

  /** A bracket of which nothing is left counts as a sound in what surrounds it. */
  cutInBracket([start, end]: Range): void {
    if (this.characters[start] === SOUND) return;
    const parts = this.partsOf(start + 1, end - 1);
    const cuts = parts.flatMap((part) => this.cutsInPart(part));
    if (cuts.length === 0) {
      this.characters.fill("_", start, end);
      return;
    }
    for (const cut of cuts) this.characters.fill(" ", ...cut);
    const isEmptied = !/[\p{L}\p{N}_]/u.test(this.text(start, end));
    this.characters.fill(isEmptied ? SOUND : "_", start, end);
    if (isEmptied) this.cuts.push([this.spaceBefore(start), end]);
    else for (const cut of cuts) this.cuts.push(cut);
  }

  /** Outside brackets a sound goes if the sentence stands without it: after a name, or in a clause apart. */
  cutInSentence(): void {
    const { length } = this.characters;
    if (LABELLED_SOUND.test(this.text(0, length))) this.cuts.push([0, length]);
    for (const [start, end] of this.partsOf(0, this.characters.length)) {
      const part = this.text(start, end);
      const isClause = start > 0 && end < this.characters.length && part.trimEnd().endsWith(SOUND);
      if (isClause && this.isLabel(start, end)) {
        this.cuts.push([start - 1, end]);
        continue;
      }
      for (const [from, to] of soundsIn(part)) {
        const before = this.spaceBefore(start + from);
        const followsName = this.names[before - 1] === 1 || this.characters[before - 1] === "_";
        if (followsName || before <= start) this.cuts.push([before, start + to]);
      }
    }
  }

  private cutsInPart([start, end]: Range): Range[] {
    const part = this.text(start, end);
    const sounds = soundsIn(part).map(([from, to]): Range => [start + from, start + to]);
    const hasSeparator = SEPARATORS.includes(this.characters[end]);
    const isAnnounced = sounds.length === 0 && isAnnouncement(part);
    if (isAnnounced || (sounds.length > 0 && this.isLabel(start, end)))
      return [[start, hasSeparator ? end + 1 : end]];
    return sounds.map(([from, to]) => [this.spaceBefore(this.labelStart(start, from)), to]);
  }

  /** Whether the words around the sounds only introduce them, as `German:` or `locally` do. */
  private isLabel(start: number, end: number): boolean {
    const hasName = this.characters
      .slice(start, end)
      .some((character, at) => this.names[start + at] === 1 && /\p{L}/u.test(character));
    const label = this.text(start, end).replaceAll(SOUND, "").trim();
    if (/\p{N}/u.test(label) || label.length > LONGEST_LABEL) return false;
    if (isAnnouncement(label)) return true;
    return !hasName && !/[:：]\s*\p{L}{3}/u.test(label);
  }

  /** Where the announcement begins that stands right before a sound, or else the sound. */
  private labelStart(partStart: number, soundStart: number): number {
    const from = Math.max(partStart, soundStart - LONGEST_LABEL);
    const found = this.text(from, soundStart).search(ANNOUNCEMENT);
    return found < 0 ? soundStart : from + found;
  }

  private partsOf(start: number, end: number): Range[] {
    const parts: Range[] = [];
    let from = start;
    for (let at = start; at <= end; at++) {
      if (at < end && !SEPARATORS.includes(this.characters[at])) continue;
      parts.push([from, at]);
      from = at + 1;
    }
    return parts;
  }

  private spaceBefore(at: number): number {
    let start = at;
    while (start > 0 && /\s/.test(this.characters[start - 1])) start--;
    return start;
  }

  private text(start: number, end: number): string {
    return this.characters.slice(start, end).join("");
  }
}

function isAnnouncement(text: string): boolean {
  return text.trimStart().search(ANNOUNCEMENT) === 0 && !/\p{N}/u.test(text);
}

/** Runs of sounds, with what joins them: spaces, slashes, or a word such as `or`. */
function soundsIn(text: string): Range[] {
  return rangesOf(text, /\ufffc+(?:(?:[\s/~]{1,4}|\s\p{L}{1,4}\s)\ufffc+)*/gu);
}
