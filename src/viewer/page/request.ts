// Every request of the page. One that gets no answer waits and tries again, so that whatever the reader asked
// for goes on when the server is back. The page's notice says so meanwhile.
import { announce } from "./notice.js";

/** After so long without an answer, the notice appears. */
const PATIENCE_MS = 4000;
/** A connection may die without a sign, as when a phone changes networks. */
const FILE_TIMEOUT_MS = 30_000;
const PAUSE_MS = { first: 500, longest: 4000 };
/** What a proxy answers for a server that is away. */
const GATEWAY_ERRORS = [502, 503, 504];

const overdue = new Set<object>();
let isLive = false;

/** The server has answered that there is no such file. Any other error says nothing about that. */
export class NotFound extends Error {}

/** Says whether the server is `wiki view`, which the reader can start again, or that of a site. */
export function setLive(value: boolean): void {
  isLive = value;
}

function setOverdue(request: object, isOverdue: boolean): void {
  overdue[isOverdue ? "add" : "delete"](request);
  const message = isLive
    ? "wiki view does not answer. It is busy, or you need to start it again. This page will then go on."
    : "The connection is slow or lost. This page will go on when it is back.";
  announce("connection", overdue.size > 0 ? message : undefined);
}

/** Undefined if there was no answer. */
async function attempt(path: string, signal?: AbortSignal): Promise<[Response, string] | undefined> {
  const timeout = new AbortController();
  // To ask a busy `wiki view` again would only give it more to do.
  const timer = isLive ? undefined : setTimeout(() => timeout.abort(), FILE_TIMEOUT_MS);
  try {
    const response = await fetch(path, {
      signal: signal ?? timeout.signal,
      // Only this one has no version in its address.
      cache: path === "overview.json" ? "no-cache" : "default",
    }).finally(() => clearTimeout(timer));
    return GATEWAY_ERRORS.includes(response.status) ? undefined : [response, await response.text()];
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
}

async function answerTo(path: string, signal?: AbortSignal): Promise<[Response, string]> {
  const request = {};
  const timer = setTimeout(() => setOverdue(request, true), PATIENCE_MS);
  try {
    for (let pause = PAUSE_MS.first; ; pause = Math.min(2 * pause, PAUSE_MS.longest)) {
      const answer = await attempt(path, signal);
      if (answer) return answer;
      setOverdue(request, true);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } finally {
    clearTimeout(timer);
    setOverdue(request, false);
  }
}

/** A JSON file, by its path from the page. */
export async function load<Answer>(path: string, signal?: AbortSignal): Promise<Answer> {
  const [response, text] = await answerTo(path, signal);
  const answer = await new Response(text).json().catch(() => undefined);
  signal?.throwIfAborted();
  if (response.ok && answer !== undefined) return answer;
  const message = answer?.error ?? "A part of this page could not be loaded. Reload it to try again.";
  throw new (response.status === 404 ? NotFound : Error)(message);
}

/** What only a job answers. */
export function ask<Answer>(
  route: string,
  parameters: Record<string, string> = {},
  signal?: AbortSignal,
): Promise<Answer> {
  return load(`api/${route}?${new URLSearchParams(parameters)}`, signal);
}
