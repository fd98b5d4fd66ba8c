import { blocksOf } from "./blocks.js";
import { htmlOfBlocks } from "./safe-html.js";
import { summaryOfBlocks } from "./summary.js";

/**
 * A job stores its texts with this number, and those with another are made again from their prose when they are
 * read. Raise it with any change to what `textsOf` gives.
 */
export const TEXT_RULES = 1;

export interface Texts {
  summary: string;
  html: string;
}

/** What `summaryOf` and `safeHtml` give, from one reading of the prose. */
export function textsOf(prose: string, language: string): Texts {
  const blocks = blocksOf(prose, language);
  return { summary: summaryOfBlocks(blocks, language), html: htmlOfBlocks(blocks, language) };
}
