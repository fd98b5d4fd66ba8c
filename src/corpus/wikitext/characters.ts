import { decodeHTMLStrict } from "entities/decode";

const { charCodeAt } = String.prototype;

/**
 * `text.charCodeAt(index)` for the innermost loops. V8 has many kinds of string, and where it has met more
 * than four it looks the method up anew at every call, which doubles the time of a loop. Read `length` once,
 * for the same reason.
 */
export function codeAt(text: string, index: number): number {
  return charCodeAt.call(text, index);
}

const ENTITY = /&#?\w+;/g;

/**
 * The decoder is slow to start, so it is spared the ampersands of URLs and the one entity that is most of
 * them.
 */
export function decodeEntities(text: string): string {
  return text.includes("&") ? text.replace(ENTITY, decodeEntity) : text;
}

function decodeEntity(entity: string): string {
  return entity === "&nbsp;" ? "\u00a0" : decodeHTMLStrict(entity);
}
