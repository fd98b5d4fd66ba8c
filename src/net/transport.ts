import { createRequire } from "node:module";
import type { Dispatcher } from "undici";
import { clock } from "../system/clock.js";
import { codeOf, messageOf, WikiError } from "../system/errors.js";
import { VERSION } from "../system/version.js";
import { type Access, routeOf, waitScaleFor } from "./access.js";
import { excerpt, Refused, RetryableFailure, Unanswered } from "./failures.js";
import { proxiesOf } from "./proxy.js";

/** undici gives a proxy's status only in its error's message. */
const PROXY_REFUSAL = /^Proxy [\w ]+ \((40[137])\)/;

/**
 * How long one address of a host gets before the next is tried. After Node's own 250 ms, a distant link without
 * IPv6 gives up the only address that works.
 */
const HANDSHAKE_MS = 5000;

export interface HttpResponse<Body = Buffer> {
  status: number;
  /** Takes a name in lower case. */
  header(name: string): string | undefined;
  body: Body;
}

export interface Exchange {
  /** The real address, also behind a gateway. */
  url: URL;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  method?: "HEAD";
  /** Called when the request goes on the wire. */
  onStart(): void;
  /** Consumes the body as it arrives. */
  receive(response: HttpResponse<AsyncIterable<Buffer>>): Promise<Buffer>;
}

/** Single HTTP exchanges, through the gateway and the proxy. It follows no redirect and keeps no pace. */
export class Transport {
  private agent?: Dispatcher;
  private readonly userAgent: string;

  constructor(
    private readonly access: Access,
    private readonly signal: AbortSignal,
  ) {
    const undici = createRequire(import.meta.url)("undici/package.json").version;
    const contact = access.contact ? `(${access.contact.text}) ` : "";
    this.userAgent = `wiki-shards/${VERSION} ${contact}undici/${undici}`;
  }

  async exchange(exchange: Exchange): Promise<HttpResponse> {
    const { url } = exchange;
    const { EnvHttpProxyAgent } = await import("undici");
    this.signal.throwIfAborted();
    const patience = patienceMs(waitScaleFor(this.access, url));
    const connect = { timeout: patience, autoSelectFamilyAttemptTimeout: HANDSHAKE_MS };
    this.agent ??= new EnvHttpProxyAgent({
      ...proxiesOf(),
      // Otherwise plain HTTP is tunnelled too, which most proxies refuse.
      proxyTunnel: false,
      connect,
      // Despite its name, these are the options of every connection to a proxy.
      proxyTls: connect,
    });
    // undici's own signal and timeouts do not reach a request that waits for its connection or a proxy's
    // tunnel. Ending the agent does.
    const end = (): void => this.close();
    const watchdog = new Watchdog(url.host, patience, end);
    this.signal.addEventListener("abort", end);
    try {
      return await this.send(this.agent, exchange, watchdog);
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof RetryableFailure || error instanceof WikiError) throw error;
      throw watchdog.verdict ?? failureOf(url, error);
    } finally {
      watchdog.stop();
      this.signal.removeEventListener("abort", end);
    }
  }

  close(): void {
    this.agent?.destroy().catch(() => {});
    this.agent = undefined;
  }

  private async send(agent: Dispatcher, exchange: Exchange, watchdog: Watchdog): Promise<HttpResponse> {
    const route = routeOf(this.access, exchange.url);
    const { statusCode, headers, body } = await agent.compose(announcing(exchange.onStart)).request({
      origin: route.origin,
      path: route.pathname + route.search,
      method: exchange.method ?? (exchange.body === undefined ? "GET" : "POST"),
      headers: { "user-agent": this.userAgent, "accept-encoding": "gzip", ...exchange.headers },
      body: exchange.body,
    });
    watchdog.reset();
    const head = { status: statusCode, header: (name: string) => [headers[name]].flat()[0] };
    try {
      return { ...head, body: await exchange.receive({ ...head, body: watched(body, watchdog) }) };
    } catch (error) {
      // Frees the connection, should `receive` have refused the body unread.
      body.on("error", () => {}).destroy();
      // A 429 means busy even if its body never arrives.
      if (statusCode < 300 || this.signal.aborted) throw error;
      return { ...head, body: Buffer.alloc(0) };
    }
  }
}

function announcing(onStart: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const start = handler.onRequestStart?.bind(handler);
    handler.onRequestStart = (controller, context) => {
      onStart();
      start?.(controller, context);
    };
    return dispatch(options, handler);
  };
}

async function* watched(body: AsyncIterable<Buffer>, watchdog: Watchdog): AsyncIterable<Buffer> {
  for await (const chunk of body) {
    watchdog.noteBytes(chunk.length);
    yield chunk;
  }
}

function failureOf({ host }: URL, error: unknown): RetryableFailure {
  const words = excerpt(messageOf(error)) || codeOf(error);
  const status = PROXY_REFUSAL.exec(words)?.[1];
  if (status) return new Refused("network", `The proxy refused the request to ${host} with HTTP ${status}.`);
  return new Unanswered("network", `The request to ${host} failed: ${words}.`);
}

const PATIENCE_MS = 75_000;
/** However far the waits are scaled down, a server needs time to work. */
const LEAST_PATIENCE_MS = 10_000;
/** 1 kB/s. */
const LEAST_BYTES_PER_MS = 1;

function patienceMs(waitScale: number): number {
  return Math.max(LEAST_PATIENCE_MS, PATIENCE_MS * waitScale);
}

/** Ends one request that falls silent, or whose body only trickles. */
class Watchdog {
  /** Why it ended the request, once it has. */
  verdict?: Unanswered;
  private cancel?: () => void;
  private bytes = 0;

  constructor(
    private readonly host: string,
    private readonly patience: number,
    private readonly end: () => void,
  ) {
    this.reset();
  }

  /** The server has done enough for one more span of patience. */
  reset(): void {
    this.stop();
    this.bytes = 0;
    this.cancel = clock.after(this.patience, () => {
      const fault = this.bytes === 0 ? "sent nothing" : "sent less than 1 kB/s";
      this.verdict = new Unanswered("timeout", `${this.host} ${fault} for ${this.patience / 1000} s.`);
      this.end();
    });
  }

  noteBytes(count: number): void {
    this.bytes += count;
    if (this.bytes >= this.patience * LEAST_BYTES_PER_MS) this.reset();
  }

  stop(): void {
    this.cancel?.();
  }
}
