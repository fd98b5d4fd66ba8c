import { gunzipSync } from "node:zlib";
import { formatDuration } from "../model/units.js";
import { codeOf } from "../system/errors.js";
import type { Reporter } from "../system/progress.js";
import { Serial } from "../system/serial.js";
import { type Access, requireContactFor, waitScaleFor } from "./access.js";
import {
  BrokenPage,
  excerpt,
  outcomeOf,
  Postponed,
  RedirectLoop,
  Refused,
  RetryableFailure,
  Unanswered,
} from "./failures.js";
import { isWithin } from "./hosts.js";
import { Pace } from "./pace.js";
import type { RateLimiter } from "./rate-limiter.js";
import { Busy, redirectOf, retryAfterSeconds } from "./statuses.js";
import { BusyStop, Health } from "./stops.js";
import { type HttpResponse, Transport } from "./transport.js";

/** The wait after each attempt that met a busy server. The last one is left to the next call. */
const BACKOFF_SECONDS = [5, 10, 20];
const MAX_BACKOFF_SECONDS = 24 * 3600;
const MAX_REDIRECTS = 5;
const CONTENT_STATUSES = [200, 206];

export interface ClientOptions {
  access: Access;
  limiter: RateLimiter;
  signal: AbortSignal;
  report: Pick<Reporter, "info" | "detail">;
  /** By origin. Clients that work side by side share it, so that they judge a host together. */
  healths?: Map<string, HostHealth>;
}

export interface HttpRequest {
  address: string;
  /** What `address` is relative to, if it is. */
  base?: URL;
  /** The only origins that may be asked, after a redirect too. */
  origins: string[];
  /** Makes an exception for a redirect, by giving what to ask. Another origin gets no `authorization`. */
  handOver?(target: URL): URL | undefined;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  method?: "HEAD";
  /**
   * Takes the body of a 200 or 206 as it arrives, whatever its size. The caller can then continue a cut body,
   * so cuts do not add up to an outage.
   */
  receive?(response: HttpResponse<AsyncIterable<Buffer>>): Promise<void>;
  /** Who is said to be busy, if not Wikimedia. */
  service?: string;
  /** The body is read no faster. */
  bytesPerSecond?: number;
  /** Whether the server works for its answer, so that a slow one earns it a rest. */
  restsIfSlow?: boolean;
  /** An earlier call got an error for the same thing. Getting it again is no sign of an outage. */
  hasFailedBefore?: boolean;
  /**
   * The API that must answer. What `read` rejects, such as a login page, is then a sign of an outage too.
   * `rest` is asked for one page at a time, and can be down on its own.
   */
  api?: "action" | "rest";
  /** The caller has another way. A busy server is not waited for, and is spared only requests like this. */
  isDispensable?: boolean;
  /** Whether the first busy answer ends the attempts. */
  isTriedOnce?: boolean;
  /** Asks the same of another subject. An answer to that shows that a failure is this subject's own. */
  control?(): Promise<unknown>;
}

export interface HostHealth {
  health: Health;
  restHealth: Health;
}

interface Host extends HostHealth {
  pace: Pace;
}

/** The one way to the network, for any number of hosts. It makes one request at a time. */
export class HttpClient {
  /** The HTTP requests made so far, with retries and redirects. */
  requests = 0;
  private readonly hosts = new Map<string, Host>();
  private readonly transport: Transport;
  private readonly serial = new Serial();

  constructor(private readonly options: ClientOptions) {
    this.transport = new Transport(options.access, options.signal);
  }

  /**
   * Gives what `read` makes of the response, and tries again when it throws Busy. Throws RetryableFailure if only
   * this request failed. BusyStop and InputError end the step.
   */
  async fetch<Value>(
    request: HttpRequest,
    read: (response: HttpResponse, url: URL) => Value,
  ): Promise<Value> {
    const url = allowedUrl(request, "The address is");
    const host = this.hostOf(url);
    const health = request.api === "rest" ? host.restHealth : host.health;
    let needsControl = false;
    try {
      return await this.serial.run(async () => {
        try {
          const value = await this.attempt(url, request, read);
          health.noteAnswer();
          return value;
        } catch (error) {
          if (error instanceof RetryableFailure) needsControl = weigh(error, request, health);
          throw error;
        } finally {
          this.options.limiter.endTurn?.();
        }
      });
    } catch (error) {
      if (!needsControl || !request.control) throw error;
      await outcomeOf(request.control()).finally(() => {
        health.isAwaitingControl = false;
      });
      throw error;
    }
  }

  close(): void {
    this.transport.close();
  }

  private async attempt<Value>(
    first: URL,
    request: HttpRequest,
    read: (response: HttpResponse, url: URL) => Value,
  ): Promise<Value> {
    const { pace } = this.hostOf(first);
    if (request.isDispensable && pace.isPostponing()) {
      throw new Postponed("busy", `${first.host} is rate-limiting such requests for now.`);
    }
    for (let attempt = 0; ; attempt++) {
      const { url, response } = await this.follow(first, request);
      try {
        return read(response, url);
      } catch (error) {
        if (!(error instanceof Busy)) throw error;
        const asked = Math.min(retryAfterSeconds(response.header("retry-after")), MAX_BACKOFF_SECONDS);
        const due = Math.max(BACKOFF_SECONDS[attempt], asked);
        if (request.isDispensable) {
          pace.postpone(due);
          throw new Postponed("busy", `${url.host} answered ${error.message}.`);
        }
        const seconds = this.hostOf(url).pace.backOff(due);
        if (attempt === BACKOFF_SECONDS.length - 1 || request.isTriedOnce) {
          throw new BusyStop(`(${error.message}).`, seconds, request.service);
        }
        const wait = formatDuration(seconds);
        this.options.report.info(`${url.host} is busy (${error.message}). Trying again in ${wait}.`);
      }
    }
  }

  /** Each hop is a request like any other: paced, and held to the allowed origins. */
  private async follow(first: URL, request: HttpRequest): Promise<{ url: URL; response: HttpResponse }> {
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.send(url, request);
      const address = redirectOf(response);
      if (!address) return { url, response };
      const handedOver = URL.canParse(address, url.href) && request.handOver?.(new URL(address, url));
      url = handedOver || allowedUrl({ ...request, address, base: url }, "The server redirects to");
    }
    throw new RedirectLoop("http_error", `The server redirected more than ${MAX_REDIRECTS} times.`);
  }

  private async send(url: URL, request: HttpRequest): Promise<HttpResponse> {
    const { body, method, receive, bytesPerSecond = Number.POSITIVE_INFINITY } = request;
    const isHandedOver = !isWithin(request.origins, url);
    const { authorization: _, ...openHeaders } = request.headers ?? {};
    const { pace } = this.hostOf(url);
    await pace.turn();
    this.requests++;
    const response = await this.transport
      .exchange({
        url,
        headers: isHandedOver ? openHeaders : request.headers,
        body,
        method,
        onStart: () => pace.noteStart(),
        receive: (arriving) =>
          receive && CONTENT_STATUSES.includes(arriving.status)
            ? receive(arriving).then(() => Buffer.alloc(0))
            : wholeBody(arriving, (bytes) => pace.throttle(bytes, bytesPerSecond)),
      })
      .finally(() => request.restsIfSlow && pace.restIfSlow());
    // A storage host's query is a signature that lets anyone in.
    const shown = isHandedOver ? url.origin + url.pathname : url.href;
    this.options.report.detail(`HTTP ${response.status} from ${excerpt(shown)}`);
    return response;
  }

  private hostOf(url: URL): Host {
    const known = this.hosts.get(url.origin);
    if (known) return known;
    const { access, limiter, signal, report, healths } = this.options;
    requireContactFor(access, url);
    const pace = new Pace({ origin: url.origin, scale: waitScaleFor(access, url), limiter, signal });
    if (!healths?.has(url.origin)) pace.announceBackoff((text) => report.info(text));
    const health = healths?.get(url.origin) ?? {
      health: new Health(url.host, pace),
      restHealth: new Health(url.host, pace),
    };
    healths?.set(url.origin, health);
    const host = { pace, ...health };
    this.hosts.set(url.origin, host);
    return host;
  }
}

/** Tells a service's health what a failure says about it. Returns whether it is time for the control. */
function weigh(failure: RetryableFailure, request: HttpRequest, health: Health): boolean {
  const { api, hasFailedBefore = false, receive, control } = request;
  const isTrouble = failure instanceof Unanswered || failure instanceof Refused;
  if ((failure instanceof BrokenPage && hasFailedBefore) || (isTrouble && receive)) return false;
  if (!isTrouble && (!api || failure.mayBeOneMember)) {
    health.noteAnswer();
    return false;
  }
  if (!health.hasAnswered) failure.stopIfOutage = () => health.requireAnswer(failure);
  if (control && health.isAwaitingControl) return false;
  // A few broken members fail a batch and most of its halves. No cache stands before api.php, so there the
  // control's answer is proof enough that the API is up.
  health.noteFailure(failure, hasFailedBefore || (api === "action" && failure.mayBeOneMember));
  if (!control || !health.needsControl()) return false;
  health.isAwaitingControl = true;
  return true;
}

function allowedUrl({ address, base, origins }: HttpRequest, opening: string): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url && isWithin(origins, url)) return url;
  throw new RetryableFailure(
    "foreign_host",
    `${opening} ${excerpt(address)}, which is not at ${origins.join(" or ")}.`,
  );
}

const MAX_BODY_BYTES = 32 * 2 ** 20;

/** Takes a body into memory, within the limit. `onBytes` is awaited with the bytes so far. */
async function wholeBody(
  { header, body }: HttpResponse<AsyncIterable<Buffer>>,
  onBytes?: (bytes: number) => Promise<void>,
): Promise<Buffer> {
  const declared = Number(header("content-length") ?? 0);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (Math.max(bytes, declared) > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
    await onBytes?.(bytes);
  }
  const whole = Buffer.concat(chunks);
  return header("content-encoding")?.toLowerCase() === "gzip" ? inflated(whole) : whole;
}

function inflated(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? tooLarge() : error;
  }
}

function tooLarge(): RetryableFailure {
  const limit = `${MAX_BODY_BYTES / 2 ** 20} MiB`;
  return new RetryableFailure("too_large", `The response is larger than the limit of ${limit}.`, true);
}
