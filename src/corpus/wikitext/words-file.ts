import { z } from "zod";
import { tidyTitle } from "../../model/titles.js";
import { readJsonFile } from "../../system/typed-files.js";
import { LIST_NAMES, type ListName } from "./built-in-lists.js";
import { rulesSchema } from "./templates/rules-schema.js";
import { type OwnWords, wordKey } from "./word-lists.js";

const MOST_WORDS = 1000;
const LONGEST_WORD = 255;
const SHAPE = '{"ancillary_headers": ["Przypisy", "Zobacz też"], "image_options": ["mały", "prawo"]}';

/** A word may be typed as a page has it: `#PATRZ`, `Plik:`. */
const word = z
  .string("expected a word in quotation marks")
  .max(LONGEST_WORD, `a word has at most ${LONGEST_WORD} characters`)
  .transform((typed) => wordKey(tidyTitle(typed)).replace(/^#|:$/g, ""))
  .refine((key) => key !== "" && key !== "*", "the word is empty");

/** Sorted, so that a file whose words were only moved is the same file to a resumed run. */
const list = z
  .array(word, "expected a list of words in square brackets")
  .max(MOST_WORDS, `a list has at most ${MOST_WORDS} words`)
  .transform((words) => [...new Set(words)].sort())
  .optional();

const keys = {
  ...(Object.fromEntries(LIST_NAMES.map((name) => [name, list])) as Record<ListName, typeof list>),
  prose: rulesSchema.optional(),
};

const wordsSchema = z.strictObject(keys, {
  error: (issue) =>
    issue.code === "unrecognized_keys"
      ? `the key "${issue.keys[0]}" is unknown. The keys are ${Object.keys(keys).join(", ")}`
      : "expected an object of lists",
});

export function readWordsFile(path: string): OwnWords {
  return readJsonFile(path, wordsSchema, SHAPE);
}
