import { AnswerStore } from "../cache/answer-store.js";
import type { Cache } from "../cache/cache.js";
import { type Access, routeOf } from "../net/access.js";
import { type HostHealth, HttpClient } from "../net/client.js";
import { type Backoff, type BackoffStore, LocalRateLimiter } from "../net/rate-limiter.js";
import { SharedRateLimiter } from "../net/shared-rate-limiter.js";
import type { Catalog } from "./catalog.js";
import type { StepContext } from "./context.js";
import { type Note, note } from "./notes.js";

/** One request at a time. With a cache, that holds for all its jobs together. */
export class Connection {
  constructor(
    readonly client: HttpClient,
    private readonly signal: AbortSignal,
    private readonly shared?: SharedRateLimiter,
  ) {}

  /**
   * What `recall` finds in the cache, else what `fetch` gets and stores there. No other job asks between the
   * last look and the storing, so jobs that want the same thing at the same time fetch it once.
   */
  async fetchOnce<Value>(recall: () => Value | undefined, fetch: () => Promise<Value>): Promise<Value> {
    if (!this.shared) return fetch();
    return recall() ?? this.shared.inOneTurn(this.signal, async () => recall() ?? fetch());
  }

  close(): void {
    this.client.close();
    this.shared?.close();
  }
}

/** A step's way to the APIs. With a cache, it shares their answers and one pace with other jobs. */
export class Network {
  /** The APIs' connection. */
  readonly main: Connection;
  private readonly connections: Connection[] = [];
  private readonly own: LocalRateLimiter;
  private readonly healths = new Map<string, HostHealth>();
  private hasWarned = false;

  constructor(
    private readonly job: StepContext,
    private readonly access: Access,
    private readonly cache: Cache | undefined,
  ) {
    this.own = new LocalRateLimiter(backoffsIn(job.catalog));
    this.main = this.connect(job.signal);
  }

  get client(): HttpClient {
    return this.main.client;
  }

  /** The HTTP requests of all connections, with retries and redirects. */
  get requests(): number {
    return this.connections.reduce((sum, { client }) => sum + client.requests, 0);
  }

  /** A connection with a `number` is for media, and works beside the others. */
  connect(signal: AbortSignal, number?: number): Connection {
    const { access, cache, own, healths } = this;
    const { report } = this.job;
    const warn = (text: string): void => {
      if (!this.hasWarned) report.warn(text);
      this.hasWarned = true;
    };
    const shared = cache && new SharedRateLimiter(cache.folder, own, { warn }, number);
    const client = new HttpClient({ access, limiter: shared ?? own, signal, report, healths });
    const connection = new Connection(client, signal, shared);
    this.connections.push(connection);
    return connection;
  }

  answersOf(api: URL): AnswerStore | undefined {
    const { cache, job, access } = this;
    return (
      cache &&
      new AnswerStore(cache, api, job.report, routeOf(access, api), () => job.spareBytes(cache.folder))
    );
  }

  close(): void {
    for (const connection of this.connections) connection.close();
  }
}

/** Its owner is no step, whose notes --restart would drop: the server has not restarted. */
function backoffNote(origin: string): Note<Backoff> {
  return note("backoff", origin);
}

/** Keeps each host's backoff in the catalog, for the job's next call. */
export function backoffsIn(catalog: Catalog): BackoffStore {
  return {
    get: (origin) => backoffNote(origin).get(catalog),
    set: (origin, backoff) => backoffNote(origin).set(catalog, backoff),
  };
}
