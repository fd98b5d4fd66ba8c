/** A subject's identity: an item, or a page that has none. */
export const IDENTITY = /^(?:Q[1-9]\d*|wiki-[a-z-]+-\d+)$/;

/** An identity as someone typed it. */
export function tidyIdentity(text: string): string {
  return text.trim().replace(/^q(?=\d)/, "Q");
}
