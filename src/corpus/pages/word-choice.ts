import { resolve } from "node:path";
import type { SiteInfo } from "../../dumps/xml-site.js";
import { sha256 } from "../../system/digest.js";
import type { StepContext } from "../../work/context.js";
import { note } from "../../work/notes.js";
import type { Changed, JobView } from "../../work/step.js";
import { type OwnWords, WORD_LIST_LANGUAGES } from "../wikitext/word-lists.js";

export interface WordOptions {
  /** Picks the word lists. Default: the dump's `xml:lang`. */
  lang?: string;
  /** A JSON file whose words are added to those lists. */
  words?: string;
}

/** What a worker needs for `new Wiki(site, language, ownWords)`. */
export interface WordChoice {
  language: string;
  ownWords?: OwnWords;
}

export interface PlannedWords {
  choice: WordChoice;
  /** The refusal, if they are not those that the command began with. */
  changed?: Changed;
  pin(context: StepContext): void;
}

interface WordsPin {
  language: string;
  /** The languages that had word lists when the command began, if fewer than now. */
  lists?: string[] | null;
  /** The digest is of the words, so the file may be moved or laid out anew. */
  file?: { path: string; sha256: string };
}

export function noWordLists(language: string): string {
  return (
    `There are no word lists for "${language}" (only ${WORD_LIST_LANGUAGES.join(", ")}), ` +
    "so the English ones are used. Give your own with --words FILE."
  );
}

/** Reads the word lists for a plan. What a command derives depends on them, so they must not change. */
export async function planWords(job: JobView, options: WordOptions, site: SiteInfo): Promise<PlannedWords> {
  const { catalog, step, report } = job;
  const wanted = options.lang ?? site.language ?? "en";
  const [code] = wanted.toLowerCase().split(/[-_]/);
  const pinNote = note<WordsPin>(step, "words");
  const earlier = pinNote.get(catalog);
  const language = earlier?.lists?.includes(code) === false ? "en" : code;
  const choice: WordChoice = { language };
  const pin: WordsPin = { language, lists: earlier?.lists };
  if (options.words !== undefined) {
    const { readWordsFile } = await import("../wikitext/words-file.js");
    choice.ownWords = readWordsFile(options.words);
    pin.file = { path: resolve(options.words), sha256: sha256(JSON.stringify(choice.ownWords)) };
  } else if (!WORD_LIST_LANGUAGES.includes(code)) {
    report.warn(noWordLists(wanted));
  }
  return {
    choice,
    changed: earlier && otherWords(step, earlier, pin),
    pin(context) {
      pinNote.set(context.catalog, pin);
      context.catalog.commit();
    },
  };
}

function otherWords(step: string, earlier: WordsPin, now: WordsPin): Changed | undefined {
  const changed = (input: string, began: string, remedy: string): Changed => ({
    state: "changed",
    input,
    problem: `${step} began ${began}.`,
    remedy: `${remedy} --restart to start again.`,
  });
  const { language, file } = earlier;
  if (language !== now.language) {
    return changed("lang", `with the word lists of "${language}"`, `Add --lang ${language}, or add`);
  }
  if (file?.sha256 === now.file?.sha256) return undefined;
  if (!file) return changed("words", "without --words", "Leave it out, or add");
  if (!now.file) return changed("words", `with --words ${file.path}`, "Give that option again, or add");
  return changed("words", `with different words, from ${file.path}`, "Give the same words, or add");
}
