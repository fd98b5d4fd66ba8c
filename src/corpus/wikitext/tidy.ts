// XML cannot carry these three characters.
/** Marks the place of something that left no words, such as a citation. */
export const GAP = "\u0001";
/** Stands for a value that cannot be computed. */
export const HOLE = "\u0003";
/** Stands for a template that is a hole only if it stands where a word would. */
export const UNKNOWN = "\u0004";

const AROUND_GAP = `${GAP} \u00a0,;:、，；：`;
const OPENERS = "(（[";
const CLOSERS = ")）]";
const FILLER = `[${AROUND_GAP}/–—*†-]{0,40}`;
const ENDS_IN_GAP = new RegExp(`${GAP}${FILLER}[)）\\]»”“]`);
const EMPTY_BRACKET = new RegExp(
  ` ?(?:${["()", "（）", "[]", "«»", "“”", "„“"]
    .map(([open, close]) => `\\${open}(?=${FILLER}\\${close})[^${GAP}\\${close}]*${GAP}${FILLER}\\${close}`)
    .join("|")})`,
  "g",
);
const MAX_NESTING = 3;
const OTHER_SPACE = /[\t\u00a0]/g;
const SPACES = /[ \n][ \n]+/g;

/** Closes the gaps, and leaves one space between words and one line break between lines. */
export function tidy(text: string): string {
  const closed = text.includes(GAP) ? closeGaps(withoutEmptyBrackets(text)) : text;
  const hasOtherSpace = closed.includes("\u00a0") || closed.includes("\t");
  return (hasOtherSpace ? closed.replace(OTHER_SPACE, " ") : closed).trim().replace(SPACES, evenSpace);
}

function evenSpace(space: string): string {
  return space.includes("\n") ? "\n" : " ";
}

/** A bracket or a quotation that holds only gaps, as `(‸ – ‸)` does, becomes a gap itself. */
function withoutEmptyBrackets(text: string): string {
  let result = text;
  for (let depth = 0; depth < MAX_NESTING && ENDS_IN_GAP.test(result); depth++)
    result = result.replace(EMPTY_BRACKET, GAP);
  return result;
}

/** Removes with each gap the punctuation that belonged to it, and would dangle: `A (‸; born 1900)`. */
function closeGaps(text: string): string {
  let closed = "";
  let done = 0;
  for (let gap = text.indexOf(GAP); gap >= 0; gap = text.indexOf(GAP, done)) {
    let start = gap;
    let end = gap + 1;
    while (start > done && AROUND_GAP.includes(text[start - 1])) start--;
    while (end < text.length && AROUND_GAP.includes(text[end])) end++;
    const before = start > 0 ? text[start - 1] : "\n";
    const after = end < text.length ? text[end] : "\n";
    const isAtEdge = OPENERS.includes(before) || before === "\n" || CLOSERS.includes(after);
    closed += text.slice(done, start) + (isAtEdge ? "" : separatorOf(text.slice(start, end), after));
    done = end;
  }
  return closed + text.slice(done);
}

/** Of the punctuation around a gap, the first mark and the space after it. */
function separatorOf(run: string, after: string): string {
  if (run.length === 1) return "";
  const visible = run.replaceAll(GAP, "");
  if (after === "." || after === "。") return "";
  return (visible.trim()[0] ?? "") + (visible.endsWith(" ") || visible.endsWith("\u00a0") ? " " : "");
}
