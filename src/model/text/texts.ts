import { blocksOf } from "./blocks.js";
import { htmlOfBlocks } from "./safe-html.js";
import { summaryOfBlocks } from "./summary.js";

/** What `summaryOf` and `safeHtml` give, from one reading of the prose. */
export function textsOf(prose: string, language: string): { summary: string; html: string } {
  const blocks = blocksOf(prose, language);
  return { summary: summaryOfBlocks(blocks, language), html: htmlOfBlocks(blocks, language) };
}
