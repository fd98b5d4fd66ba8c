// One search. It loads the files in which a match may be, the likeliest first, until it has enough or has
// loaded its share. src/viewer/search-parts.ts says what the files hold.
import { metresBetween } from "../../../model/distances.js";
import { foldedForms } from "../../../model/search-folding.js";
import { sameWords } from "../../../places/queries/spellings.js";
import type { Listed, MapPlace, SearchPart } from "../../answers.js";
import { placeOf } from "./files.js";
import { GRADES, gradeOf, maySlip } from "./match.js";
import type { Places } from "./places.js";

const MOST_RESULTS = 100;
/** No further file is begun after so many bytes. One has up to about 50 kB. */
const MOST_BYTES = 110_000;
/** What a file counts at least, so that a search ends after a few dozen requests. */
const BYTES_A_REQUEST = 2000;
/** So few places are all loaded, which also finds a text inside a word. */
const FEW_PLACES = 800;
const MOST_WORDS = 12;
const TOWN = { kinds: ["settlement", "region", "island"], metres: 5000, words: 3, nearest: 60 };

export interface Found {
  found: Listed[];
  /** More places match, or may. */
  isCut: boolean;
}

interface Candidate {
  place: MapPlace;
  names: string[];
}

export class Search {
  /** The ways to fold the text. */
  private readonly forms: string[];
  private readonly parts = new Map<string, SearchPart>();
  private readonly candidates: Candidate[] = [];
  private readonly matches = new Map<string, { place: MapPlace; grade: number }>();
  private bytes = 0;

  constructor(
    text: string,
    private readonly places: Places,
    private readonly load: (beginning: string) => Promise<SearchPart>,
  ) {
    this.forms = foldedForms(text).map((form) => form.split(" ").slice(0, MOST_WORDS).join(" "));
  }

  /** `count` is that of all places. */
  async run(count: number): Promise<Found> {
    const { forms, matches } = this;
    if (forms.length === 0) return { found: [], isCut: false };
    const words = forms[0].split(" ");
    // This way alone is sure to reach a whole name, so common words must not use up the share before it.
    if (words.length > 1) await this.descend(forms[0]);
    let isWhole = false;
    // Every match has each word, so one word's whole list is enough.
    for (const word of this.rarestFirst(words))
      if (!isWhole && (words.length === 1 || sameWords(word).length === 1))
        isWhole = await this.descend(word);
    if (!isWhole && words.length > 1)
      for (const first of sameWords(words[0])) await this.descend([first, ...words.slice(1)].join(" "));
    for (const form of forms.slice(1)) await this.descend(form);
    const lacks = (wanted: number): boolean => [...matches.values()].every(({ grade }) => grade > wanted);
    for (const form of this.otherSpacings(words.join(""))) if (lacks(GRADES.whole)) await this.descend(form);
    if (count <= FEW_PLACES) this.addShown(await this.places.inBox([-180, -90, 180, 90], Infinity));

    for (let at = Math.max(1, words.length - TOWN.words); at < words.length && lacks(GRADES.town); at++)
      await this.lookInTown(words.slice(0, at).join(" "), words.slice(at).join(" "));
    for (const word of words.filter((each) => maySlip(each, forms[0])))
      for (const other of this.otherSpellings(word)) if (matches.size === 0) await this.descend(other);

    const best = [...matches.values()].sort((a, b) => a.grade - b.grade || b.place.rank - a.place.rank);
    return {
      found: best.slice(0, MOST_RESULTS).map(({ place }) => place),
      isCut: best.length > MOST_RESULTS || (!isWhole && count > FEW_PLACES),
    };
  }

  /** By the names that are loaded so far. Of words that none of them has, a long one is likelier to be rare. */
  private rarestFirst(words: string[]): string[] {
    const seen = this.candidates.flatMap(({ names }) => names.flatMap((name) => name.split(" ")));
    const uses = new Map(words.map((word) => [word, seen.filter((each) => each === word).length]));
    return words.toSorted((a, b) => Number(uses.get(a)) - Number(uses.get(b)) || b.length - a.length);
  }

  /** Loads the files on the way to a beginning. True if that gave every place that has it. */
  private async descend(text: string): Promise<boolean> {
    const rest = [...text];
    for (let beginning = ""; ; ) {
      const part = await this.part(beginning);
      if (part?.next === undefined) return part !== undefined;
      if (rest.length === 0 || part.next === "") return false;
      if (part.next.includes(rest[0])) beginning += rest.shift();
      // The text may lack a space that the name has.
      else if (part.next.includes(" ")) beginning += " ";
      else return true;
    }
  }

  /** Undefined once the search has loaded its share. */
  private async part(beginning: string): Promise<SearchPart | undefined> {
    if (this.parts.has(beginning) || this.bytes > MOST_BYTES) return this.parts.get(beginning);
    const part = await this.load(beginning);
    this.parts.set(beginning, part);
    this.bytes += Math.max(BYTES_A_REQUEST, new Blob([JSON.stringify(part)]).size);
    for (const entry of part.places) this.add({ place: placeOf(entry), names: entry.slice(8) as string[] });
    return part;
  }

  private add(candidate: Candidate): void {
    this.candidates.push(candidate);
    for (const name of candidate.names)
      for (const form of this.forms) this.note(candidate.place, gradeOf(name, form));
  }

  /** The map has only the name that it shows. */
  private addShown(places: MapPlace[]): void {
    for (const place of places) this.add({ place, names: foldedForms(place.name ?? "") });
  }

  private note(place: MapPlace, grade: number): void {
    if (grade < (this.matches.get(place.id)?.grade ?? GRADES.none))
      this.matches.set(place.id, { place, grade });
  }

  /** Notes the places of a name that lie around the best town of the other name. */
  private async lookInTown(name: string, townName: string): Promise<void> {
    const named = (text: string, grade: number, isWanted: (place: MapPlace) => boolean): MapPlace[] =>
      this.candidates.flatMap(({ place, names }) =>
        isWanted(place) && names.some((each) => gradeOf(each, text) <= grade) ? place : [],
      );
    await this.descend(townName);
    const towns = named(townName, GRADES.whole, ({ kind }) => TOWN.kinds.includes(kind));
    const [town] = towns.sort((a, b) => b.rank - a.rank);
    if (!town) return;
    const inTown = (): MapPlace[] =>
      named(name, GRADES.words, ({ point }) => metresBetween(point, town.point) <= TOWN.metres);
    await this.descend(name);
    // The files of a common name have only its best places.
    if (inTown().length === 0) this.addShown(await this.places.near(town.point, TOWN.nearest, TOWN.metres));
    for (const place of inTown()) this.note(place, GRADES.town);
  }

  /** A name that has a space where the text has none lies on another way down, as San Jose does for `sanjose`. */
  private *otherSpacings(word: string): Generator<string> {
    yield word;
    for (let at = 1; at < word.length; at++)
      if (this.parts.get(word.slice(0, at))?.next?.includes(" "))
        yield `${word.slice(0, at)} ${word.slice(at)}`;
  }

  /**
   * A slip within a word's last file is found there. These are the other ways down, for a slip before that. The
   * first letter is taken to be right.
   */
  private *otherSpellings(word: string): Generator<string> {
    const letters = [...word];
    for (let at = letters.length; at > 0; at--) {
      const start = letters.slice(0, at).join("");
      const next = this.parts.get(start)?.next;
      if (!next) continue;
      const from = (skipped: number): string => letters.slice(at + skipped).join("");
      yield start + from(1);
      yield start + (letters[at + 1] ?? "") + (letters[at] ?? "") + from(2);
      for (const letter of next) yield* [start + letter + from(0), start + letter + from(1)];
    }
  }
}
