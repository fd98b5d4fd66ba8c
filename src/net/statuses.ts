import { BrokenPage, excerpt, Refused, RetryableFailure, Unanswered } from "./failures.js";
import type { HttpResponse } from "./transport.js";

const BUSY_STATUSES = [429, 503];
const BROKEN_PAGE_STATUSES = [500, 504];
const REFUSING_STATUSES = [401, 403, 407];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** Enough of an error page to get past its styles. */
const ERROR_PAGE_BYTES = 8192;

/** The server asks us to come back later. */
export class Busy extends Error {}

/** The body of a 200. Any other status is thrown as Busy or RetryableFailure. */
export function bodyOf(response: HttpResponse): Buffer {
  const { status } = response;
  if (status === 200) return response.body;
  if (BUSY_STATUSES.includes(status)) throw new Busy(`HTTP ${status}`);
  throw troubleOf(response) ?? new RetryableFailure("http_error", `The server answered HTTP ${status}.`);
}

/** What a status says against the host as a whole. */
function troubleOf({ status, body }: HttpResponse): Unanswered | Refused | undefined {
  if (BROKEN_PAGE_STATUSES.includes(status))
    return new BrokenPage("http_error", `The server answered HTTP ${status}.`);
  if (status >= 500) return new Unanswered("http_error", `The server answered HTTP ${status}.`);
  if (!REFUSING_STATUSES.includes(status)) return undefined;
  const words = wordsOf(body);
  return new Refused("http_error", `The server answered HTTP ${status}${words ? `: ${words}` : "."}`);
}

export function redirectOf({ status, header }: HttpResponse): string | undefined {
  return REDIRECT_STATUSES.includes(status) ? header("location") : undefined;
}

/** The seconds that a `Retry-After` header asks for, as a number or a date; 0 without one. */
export function retryAfterSeconds(header = "", now = Date.now()): number {
  const seconds = /^\s*\d+(?:\.\d+)?\s*$/.test(header) ? Number(header) : (Date.parse(header) - now) / 1000;
  return Math.max(seconds || 0, 0);
}

function wordsOf(page: Buffer): string {
  const text = page.toString("utf8", 0, ERROR_PAGE_BYTES);
  return excerpt(text.replace(/(?:<(style|script)\b.*?<\/\1>|<[^<>]*>|\s)+/gis, " "), 400);
}
