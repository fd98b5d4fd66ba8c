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
  names: Set<string>;
}

export class Search {
  private readonly candidates = new Map<string, Candidate>();
  private readonly parts = new Map<string, SearchPart>();
  private readonly inTown = new Set<string>();
  private bytes = 0;

  constructor(
    private readonly places: Places,
    private readonly count: number,
    private readonly load: (beginning: string) => Promise<SearchPart>,
  ) {}

  async run(text: string): Promise<Found> {
    const forms = foldedForms(text).map((form) => form.split(" ").slice(0, MOST_WORDS).join(" "));
    if (forms.length === 0) return { found: [], isCut: false };
    const words = forms[0].split(" ");
    let isWhole = false;
    // Every match has each word, so one word's whole list is enough. Long words are the rarest.
    for (const word of words.toSorted((a, b) => b.length - a.length))
      if (!isWhole && (words.length === 1 || sameWords(word).length === 1))
        isWhole = await this.descend(word);
    if (!isWhole && words.length > 1)
      for (const first of sameWords(words[0])) await this.descend([first, ...words.slice(1)].join(" "));
    const isEmpty = (): boolean => this.graded(forms).every(([grade]) => grade > GRADES.town);
    if (this.count <= FEW_PLACES) this.add(await this.places.inBox([-180, -90, 180, 90], Infinity));
    for (const form of [words.join(""), ...forms.slice(1)]) if (isEmpty()) await this.descend(form);
    for (let at = Math.max(1, words.length - TOWN.words); at < words.length && isEmpty(); at++)
      await this.lookInTown(words.slice(0, at).join(" "), words.slice(at).join(" "));
    for (const word of words.filter((each) => maySlip(each, forms[0])))
      for (const other of this.otherSpellings(word))
        if (this.graded(forms).length === 0) await this.descend(other);
    const graded = this.graded(forms).sort(([a, one], [b, other]) => a - b || other.rank - one.rank);
    return {
      found: graded.slice(0, MOST_RESULTS).map(([, place]) => place),
      isCut: graded.length > MOST_RESULTS || (!isWhole && this.count > FEW_PLACES && graded.length > 0),
    };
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
    for (const entry of part.places) this.add([placeOf(entry)], entry.slice(8) as string[]);
    return part;
  }

  private add(places: MapPlace[], names?: string[]): void {
    for (const place of places) {
      const candidate = this.candidates.get(place.id) ?? {
        place,
        names: new Set(foldedForms(place.name ?? "")),
      };
      for (const name of names ?? []) candidate.names.add(name);
      this.candidates.set(place.id, candidate);
    }
  }

  private graded(forms: string[]): [grade: number, place: MapPlace][] {
    return [...this.candidates.values()].flatMap(({ place, names }): [number, MapPlace][] => {
      let grade = this.inTown.has(place.id) ? GRADES.town : GRADES.none;
      for (const name of names) for (const form of forms) grade = Math.min(grade, gradeOf(name, form));
      return grade === GRADES.none ? [] : [[grade, place]];
    });
  }

  /** Marks the places of a name that lie around the best town of the other name. */
  private async lookInTown(name: string, townName: string): Promise<void> {
    await this.descend(townName);
    const [town] = this.graded([townName])
      .flatMap(([grade, place]) => (grade === GRADES.whole && TOWN.kinds.includes(place.kind) ? place : []))
      .sort((a, b) => b.rank - a.rank);
    if (!town) return;
    const mark = (): void => {
      for (const [grade, { id, point }] of this.graded([name]))
        if (grade <= GRADES.words && metresBetween(point, town.point) <= TOWN.metres) this.inTown.add(id);
    };
    await this.descend(name);
    mark();
    if (this.inTown.size > 0) return;
    // The files of a common name have only its best places.
    this.add(await this.places.near(town.point, TOWN.nearest, TOWN.metres));
    mark();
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
