import type { AnswerStore } from "../cache/answer-store.js";
import type { Cache } from "../cache/cache.js";
import { answers, hasUnanswered } from "../catalog/answers.js";
import { openPrevious } from "../catalog/previous.js";
import { jobSources } from "../catalog/sources.js";
import { type Access, warnOfOddContact } from "../net/access.js";
import { RetryableFailure } from "../net/failures.js";
import { ActionApi } from "../net/mediawiki/action-api.js";
import { askSplitting, BATCH_SIZE, type Outcomes } from "../net/mediawiki/batches.js";
import type { Stage } from "../system/progress.js";
import { clearBusy, noteIfBusy } from "../work/busy.js";
import type { Catalog } from "../work/catalog.js";
import type { StepContext } from "../work/context.js";
import { type Failure, type Fault, NOT_UPDATED, putFailure } from "../work/failures.js";
import type { Freshness } from "../work/max-age.js";
import { Network } from "../work/network.js";
import { CachedRequest, type Sharing } from "./cached-request.js";

/** What an earlier call failed to get from an API that was up. The kind's name is stored in catalogs. */
const FAILED = answers<true>("failed lead");

type FactName = Pick<Failure, "kind" | "key">;

/** One kind of request, and what becomes of its answers. */
export interface BatchRequest<Answer> {
  /** Takes at most 50 keys. Those that it leaves out are asked again. */
  ask(keys: string[]): Promise<Outcomes<Answer>>;
  /** Stores an answer. Those of one request are committed together, before the next request. */
  keep(key: string, answer: Answer): void;
  fail(key: string, fault: Fault): void;
  /** The fact that a key's answer is for. */
  factOf(key: string): FactName;
  sharing: Sharing<Answer>;
}

/** On what terms a step asks. */
export interface ApiTerms {
  access(): Access;
  cache?: Cache;
  /** Of stored answers. Those that a step has taken hold until a restart, so that they fit together. */
  freshness: Freshness;
}

/** A running step's way to the APIs, through one client. A step that asks nothing needs no contact. */
export class Apis {
  private connection?: Network;
  private readonly byAddress = new Map<string, ActionApi>();
  private readonly previous?: Catalog;
  private readonly previousApis: (string | undefined)[];
  private hasFailed = false;
  /** By key: first failures, which may yet turn out to be an outage. */
  private readonly newFailures = new Map<string, RetryableFailure>();

  private constructor(
    private readonly context: StepContext,
    private readonly terms: ApiTerms,
  ) {
    this.previous = openPrevious(context.work);
    this.previousApis = this.previous ? jobSources(this.previous).map(({ api }) => api) : [];
  }

  /** `work` must ask again for all that an earlier call left unanswered. */
  static async during<Result>(
    context: StepContext,
    terms: ApiTerms,
    work: (apis: Apis) => Promise<Result>,
  ): Promise<Result> {
    const apis = new Apis(context, terms);
    try {
      const result = await work(apis);
      apis.acceptFailures();
      if (!apis.hasFailed) hasUnanswered(context.step).clear(context.catalog);
      return result;
    } catch (error) {
      noteIfBusy(context.work, error);
      throw error;
    } finally {
      apis.connection?.close();
      apis.previous?.close();
    }
  }

  get network(): Network {
    this.connection ??= this.connect();
    return this.connection;
  }

  get freshness(): Freshness {
    return this.terms.freshness;
  }

  /** What the cache has of one API. */
  answersAt(address: string): AnswerStore | undefined {
    return this.network.answersOf(new URL(address));
  }

  /** The job's catalog from before its update, if that has answers of this API. */
  previousAt(address: string): Catalog | undefined {
    return this.previousApis.includes(address) ? this.previous : undefined;
  }

  at(address: string): ActionApi {
    const api = this.byAddress.get(address) ?? new ActionApi(this.network.client, new URL(address));
    this.byAddress.set(address, api);
    return api;
  }

  /** Notes that the next call must try again. */
  unanswered({ reason, message }: RetryableFailure): Fault {
    this.hasFailed = true;
    hasUnanswered(this.context.step).set(this.context.catalog, true);
    return { reason, detail: message };
  }

  hasFailedBefore(key: string): boolean {
    return [this.context.catalog, this.previous].some((catalog) => catalog && FAILED.get(catalog, key));
  }

  /** Like `unanswered`, for a request. `key` names what was asked among all that the step asks. */
  failed(key: string, failure: RetryableFailure): Fault {
    const { catalog, step } = this.context;
    if (!failure.stopIfOutage) FAILED.set(catalog, step, key, true);
    else if (!this.hasFailedBefore(key)) this.newFailures.set(key, failure);
    return this.unanswered(failure);
  }

  /** Records that a fact keeps the answer that it had before the update. */
  notUpdated(fact: FactName, { detail }: Fault): void {
    const { catalog, step } = this.context;
    putFailure(catalog, step, { ...fact, reason: NOT_UPDATED, detail: `The older data is kept. ${detail}` });
  }

  /** Ends with each key kept or failed. */
  async askEach<Answer>(keys: string[], given: BatchRequest<Answer>, stage?: Stage): Promise<void> {
    if (keys.length === 0) return;
    const { address } = given.sharing;
    const stores = { cache: this.answersAt(address), previous: this.previousAt(address) };
    const stored = new CachedRequest(this.context, stores, given.sharing, this.freshness);
    const recalled = (key: string, answer: Answer): void => {
      given.keep(key, answer);
      stage?.advance();
    };
    const due = await stored.recall(keys, recalled);
    const request = {
      ...given,
      keep(key: string, answer: Answer): void {
        stored.put(key, answer);
        given.keep(key, answer);
      },
    };
    while (due.length > 0) {
      this.context.checkDisk();
      const batch = due.splice(0, BATCH_SIZE);
      const outcomes = await askSplitting(batch, (some) => this.askAndKeep(some, request));
      for (const [key, outcome] of outcomes) {
        stage?.advance();
        if (!(outcome instanceof RetryableFailure)) continue;
        const fault = this.failed(stored.nameOf(key), outcome);
        const older = stored.previous(key);
        if (older) {
          this.notUpdated(given.factOf(key), fault);
          this.context.catalog.transaction(() => given.keep(key, older.value));
        } else given.fail(key, fault);
      }
      // The API cuts an answer that is too large, and gives up on a batch at an id that it cannot parse.
      due.unshift(...batch.filter((key) => !outcomes.has(key)));
    }
  }

  /** Ends the step if an API has answered nothing. Else the next call's requests for these are retries. */
  private acceptFailures(): void {
    const { catalog, step } = this.context;
    for (const failure of this.newFailures.values()) failure.stopIfOutage?.();
    for (const key of this.newFailures.keys()) FAILED.set(catalog, step, key, true);
  }

  private async askAndKeep<Answer>(keys: string[], request: BatchRequest<Answer>): Promise<Outcomes<Answer>> {
    const outcomes = await request.ask(keys);
    if (outcomes.size === 0)
      throw new RetryableFailure("bad_answer", "The API's response does not mention it.");
    this.context.catalog.transaction(() => {
      for (const [key, outcome] of outcomes)
        if (!(outcome instanceof RetryableFailure)) request.keep(key, outcome);
    });
    return outcomes;
  }

  private connect(): Network {
    const { work, report } = this.context;
    const access = this.terms.access();
    warnOfOddContact(access, (text) => report.warn(text));
    clearBusy(work);
    return new Network(this.context, access, this.terms.cache);
  }
}
