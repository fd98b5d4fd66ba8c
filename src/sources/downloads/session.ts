import type { z } from "zod";
import { formatDuration } from "../../model/units.js";
import { type Access, waitScaleFor } from "../../net/access.js";
import { HttpClient, type HttpRequest } from "../../net/client.js";
import {
  outcomeOf,
  RedirectLoop,
  Refused,
  RetryableFailure,
  shaped,
  Unanswered,
} from "../../net/failures.js";
import { isWikimedia } from "../../net/hosts.js";
import { jsonOf } from "../../net/mediawiki/action-api.js";
import { type BackoffStore, LocalRateLimiter } from "../../net/rate-limiter.js";
import { bodyOf } from "../../net/statuses.js";
import type { HttpResponse } from "../../net/transport.js";
import { sleep } from "../../system/clock.js";
import { InputError, TryLaterError, WikiError } from "../../system/errors.js";
import type { Reporter } from "../../system/progress.js";

/** The pause after each attempt that brought nothing. */
const PAUSE_SECONDS = [5, 10, 20];
const OUTAGE_SECONDS = 60;

/** Sizes and ranges are those of the file itself. */
export const AS_STORED = { "accept-encoding": "identity" };

export type SessionRequest = Pick<HttpRequest, "address" | "headers" | "body" | "method" | "receive">;

/** Makes a value of a response. It also gets the address that the redirects led to. */
export type Reader<Value> = (response: HttpResponse, url: URL) => Value;

export interface SessionOptions {
  access: Access;
  signal: AbortSignal;
  report: Reporter;
  backoffs?: BackoffStore;
  /** A request that gets no answer is not repeated. */
  isImpatient?: boolean;
}

export function isGone({ status }: HttpResponse): boolean {
  return status === 404 || status === 410;
}

/** The JSON of a 200, as the schema reads it. */
export function shapedJson<Value>(response: HttpResponse, schema: z.ZodType<Value>): Value {
  const value = shaped(jsonOf(response), schema);
  if (value instanceof RetryableFailure) throw value;
  return value;
}

/**
 * Requests for listings and files. A download has no failure rows, so whatever goes wrong becomes an error
 * for the user. A redirect leads to no other host than those that `handOver` knows.
 */
export class Session {
  readonly client: HttpClient;
  readonly signal: AbortSignal;
  readonly report: Reporter;
  private readonly access: Access;
  private readonly pauses: number[];

  private constructor({ access, signal, report, backoffs = new Map(), isImpatient }: SessionOptions) {
    this.client = new HttpClient({ access, signal, report, limiter: new LocalRateLimiter(backoffs) });
    this.access = access;
    this.pauses = isImpatient ? [] : PAUSE_SECONDS;
    this.signal = signal;
    this.report = report;
  }

  static async during<T>(options: SessionOptions, use: (session: Session) => Promise<T>): Promise<T> {
    const session = new Session(options);
    try {
      return await use(session);
    } finally {
      session.client.close();
    }
  }

  /** One attempt. */
  once<Value>(request: SessionRequest, read: Reader<Value>): Promise<Value> {
    const url = new URL(request.address);
    const service = isWikimedia(url) ? undefined : url.host;
    const hosts = { origins: [url.origin], handOver: (target: URL) => handOver(url, target) };
    return this.client.fetch({ ...request, ...hosts, service }, read);
  }

  /** Repeats an attempt that got no whole answer, for as long as `progress` grows and three times more. */
  async patiently<Value>(address: string, attempt: () => Promise<Value>, progress = () => 0): Promise<Value> {
    let furthest = progress();
    for (let idle = 0; ; idle++) {
      const outcome = await outcomeOf(attempt());
      if (!(outcome instanceof RetryableFailure)) return outcome;
      if (progress() > furthest) idle = 0;
      furthest = Math.max(furthest, progress());
      if (!(outcome instanceof Unanswered) || idle === this.pauses.length) throw errorOf(address, outcome);
      const seconds = this.pauses[idle] * waitScaleFor(this.access, new URL(address));
      this.report.info(`${outcome.message} Trying again in ${formatDuration(seconds)}.`);
      await sleep(seconds * 1000, this.signal);
    }
  }

  ask<Value>(request: SessionRequest, read: Reader<Value>): Promise<Value> {
    return this.patiently(request.address, () => this.once(request, read));
  }

  /** Undefined if the server has no such file. */
  text(address: string): Promise<string | undefined> {
    return this.ask({ address }, (response) => (isGone(response) ? undefined : bodyOf(response).toString()));
  }

  json<Value>(address: string, schema: z.ZodType<Value>): Promise<Value> {
    return this.ask({ address }, (response) => shapedJson(response, schema));
  }

  /** Where an address leads, and what is there. Nothing is at the end of a circle. */
  async locate(address: string): Promise<{ url: URL; isThere: boolean; bytes?: number }> {
    try {
      return await this.ask({ address, method: "HEAD", headers: AS_STORED }, (response, url) => {
        if (isGone(response)) return { url, isThere: false };
        bodyOf(response);
        return { url, isThere: true, bytes: Number(response.header("content-length")) || undefined };
      });
    } catch (error) {
      if (error instanceof WikiError && error.cause instanceof RedirectLoop)
        return { url: new URL(address), isThere: false };
      throw error;
    }
  }
}

function errorOf(address: string, trouble: RetryableFailure): WikiError {
  const finding = `${address}: ${trouble.message}`;
  if (trouble instanceof Unanswered) {
    const remedy = "Progress is kept: check the connection, and run the command again without --restart.";
    return new TryLaterError("busy", `${finding} ${remedy}`, { retryAfter: OUTAGE_SECONDS });
  }
  if (trouble instanceof Refused) return new InputError(`${finding} Check the contact and the proxy.`);
  const remedy = "Nothing is lost. Try again later. If the error persists, the service has probably changed.";
  return new WikiError("failed", `${finding} ${remedy}`, { cause: trouble });
}

// The other hosts to which a host is known to redirect its large files. No listing or answer adds to them.

const AMAZON_S3 = /(?:^|\.)s3(?:\.dualstack)?(?:[.-][a-z0-9-]+)?\.amazonaws\.com$/;
const UMEA_SERVERS = /^[a-z]+\.ftp\.acc\.umu\.se$/;

const FILE_HOSTS = new Map([
  ["download.geofabrik.de", /^ftp5\.gwdg\.de$/],
  ["api.enterprise.wikimedia.com", AMAZON_S3],
  // The two names of one mirror of the dump host.
  ["mirror.accum.se", UMEA_SERVERS],
  ["ftp.acc.umu.se", UMEA_SERVERS],
]);

/** What to ask when a request to `asked` is redirected to `target`, if that is one of its hosts. */
export function handOver(asked: URL, target: URL): URL | undefined {
  const isKnownHost = target.host === asked.host || FILE_HOSTS.get(asked.host)?.test(target.host);
  if (!isKnownHost || asked.protocol !== "https:") return undefined;
  // Geofabrik's redirects may say http, and its hosts serve both.
  return new URL(`https://${target.host}${target.pathname}${target.search}`);
}
