import { AnswerStore } from "../cache/answer-store.js";
import type { Cache } from "../cache/cache.js";
import { type Access, routeOf } from "../net/access.js";
import { HttpClient } from "../net/client.js";
import { type Backoff, type BackoffStore, LocalRateLimiter } from "../net/rate-limiter.js";
import { SharedRateLimiter } from "../net/shared-rate-limiter.js";
import type { Catalog } from "./catalog.js";
import type { StepContext } from "./context.js";
import { type Note, note } from "./notes.js";

/** A step's way to the APIs. With a cache, it shares their answers and one pace with other jobs. */
export class Network {
  readonly client: HttpClient;
  private readonly shared?: SharedRateLimiter;

  constructor(
    private readonly job: StepContext,
    private readonly access: Access,
    private readonly cache: Cache | undefined,
  ) {
    const { catalog, signal, report } = job;
    const own = new LocalRateLimiter(backoffsIn(catalog));
    this.shared = cache && new SharedRateLimiter(cache.folder, own, report);
    this.client = new HttpClient({ access, limiter: this.shared ?? own, signal, report });
  }

  answersOf(api: URL): AnswerStore | undefined {
    const { cache, job, access } = this;
    return (
      cache &&
      new AnswerStore(cache, api, job.report, routeOf(access, api), () => job.spareBytes(cache.folder))
    );
  }

  /**
   * What `recall` finds in the cache, else what `fetch` gets and stores there. No other job asks between the
   * last look and the storing, so jobs that want the same thing at the same time fetch it once.
   */
  async fetchOnce<Value>(recall: () => Value | undefined, fetch: () => Promise<Value>): Promise<Value> {
    if (!this.shared) return fetch();
    return recall() ?? this.shared.inOneTurn(this.job.signal, async () => recall() ?? fetch());
  }

  close(): void {
    this.client.close();
    this.shared?.close();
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
