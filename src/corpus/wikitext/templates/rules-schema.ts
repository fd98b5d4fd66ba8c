import { z } from "zod";
import { faultOfRule } from "../template-words.js";
import type { TemplateRules } from "./locale.js";

const MOST_ENTRIES = 1000;
const LONGEST_PATTERN = 2000;
/** Each unknown template is tried against all of these. */
const MOST_OPEN_PARTS_IN_ALL = 200;

const text = (longest: number) =>
  z
    .string("expected a text in quotation marks")
    .max(longest, `expected at most ${longest} characters`)
    .regex(/^(?:\P{Cc}|\n)*$/u, "a control character other than \\n is not allowed")
    .transform((typed) => typed.normalize("NFC"));

const table = (longest: number) =>
  z
    .record(text(LONGEST_PATTERN), text(longest), "expected an object in braces")
    .refine(
      (entries) => Object.keys(entries).length <= MOST_ENTRIES,
      `expected at most ${MOST_ENTRIES} keys`,
    );

const mark = text(8).optional();

const keys = {
  patterns: table(LONGEST_PATTERN)
    .refine(
      (patterns) => Object.keys(patterns).join().split("{").length <= MOST_OPEN_PARTS_IN_ALL + 1,
      `the names may have at most ${MOST_OPEN_PARTS_IN_ALL} placeholders in all`,
    )
    .superRefine((patterns, context) => {
      for (const [names, pattern] of Object.entries(patterns)) {
        const message = faultOfRule(names, pattern);
        if (message) context.addIssue({ code: "custom", message, path: [names] });
      }
    })
    .optional(),
  months: z.array(text(40), "expected a list of months").length(12, "expected twelve months").optional(),
  after_day: mark,
  after_month: mark,
  first_day: mark,
  group_mark: text(1).optional(),
  decimal_mark: text(1).optional(),
  languages: table(80).optional(),
};

/** The template rules in a file of `--words`. */
export const rulesSchema: z.ZodType<TemplateRules> = z.strictObject(keys, {
  error: (issue) =>
    issue.code === "unrecognized_keys"
      ? `the key "${issue.keys[0]}" is unknown. The keys are ${Object.keys(keys).join(", ")}`
      : "expected an object in braces",
});
