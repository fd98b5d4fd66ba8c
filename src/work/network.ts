import { type Access, routeOf } from "../net/access.js";
import { HttpClient } from "../net/client.js";
import { LocalTimetable } from "../net/timetable.js";
import { AnswerStore } from "./answer-store.js";
import { backoffsIn } from "./backoffs.js";
import type { Cache } from "./cache.js";
import type { StepContext } from "./context.js";
import { SharedTimetable } from "./shared-timetable.js";

/** A step's way to the APIs. With a cache, it shares their answers and one pace with other jobs. */
export class Network {
  readonly client: HttpClient;
  private readonly shared?: SharedTimetable;

  constructor(
    private readonly job: StepContext,
    private readonly access: Access,
    private readonly cache: Cache | undefined,
  ) {
    const { catalog, signal, report } = job;
    const own = new LocalTimetable(backoffsIn(catalog));
    this.shared = cache && new SharedTimetable(cache.folder, own, report);
    this.client = new HttpClient({ access, timetable: this.shared ?? own, signal, report });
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
