import type { AnswerStore, Answer as Stored } from "../cache/answer-store.js";
import { answers } from "../catalog/answers.js";
import { outcomeOf, RetryableFailure } from "../net/failures.js";
import { inBatches } from "../net/mediawiki/batches.js";
import type { Catalog } from "../work/catalog.js";
import type { StepContext } from "../work/context.js";
import type { Freshness } from "../work/max-age.js";

/** When the server last gave or confirmed each answer that the job has taken. */
const CHECKED_AT = answers<number>("checked at");

/** How the answers to one kind of request are stored. Their JSON is part of the cache's format. */
export interface Sharing<Answer> {
  /** The API that gives them. */
  address: string;
  kind: string;
  /** A key in the cache, where the request's own does not say enough. */
  keyOf?(key: string): string;
  /** The answer that the job had before its update. */
  answerIn(previous: Catalog, key: string): Answer | undefined;
  /** An answer that lacks something is asked for again. */
  isEnough?(answer: Answer): boolean;
  /** The keys of up to 50 old answers that still hold. Without it, an old answer is asked for again. */
  unchanged?(old: Map<string, Answer>): Promise<string[]>;
}

/** Where answers are stored: in the shared cache, and in the job's catalog from before its update. */
export interface Stores {
  cache?: AnswerStore;
  previous?: Catalog;
}

/** One kind of request, as far as stored answers can serve it. */
export class CachedRequest<Answer> {
  constructor(
    private readonly context: StepContext,
    private readonly stores: Stores,
    private readonly sharing: Sharing<Answer>,
    private readonly freshness: Freshness,
  ) {}

  /** Gives `keep` each answer that holds, or is confirmed. Returns the keys that are left to ask for. */
  async recall(keys: string[], keep: (key: string, answer: Answer) => void): Promise<string[]> {
    const { context } = this;
    const left = new Set(keys);
    const take = (key: string, answer: Answer): void => {
      keep(key, answer);
      left.delete(key);
    };
    const old: string[] = [];
    await context.forEach(keys, (key) => {
      const stored = this.newest(key);
      if (stored && this.freshness.holds(stored.checkedAt)) {
        this.noteCheck(key, stored.checkedAt);
        take(key, stored.value);
      } else if (stored?.value && this.sharing.unchanged) old.push(key);
    });
    for (const batch of inBatches(old)) {
      await context.forEach(await this.confirmed(batch), ([key, answer]) => {
        this.put(key, answer);
        take(key, answer);
      });
    }
    return [...left];
  }

  /** For what the server has just given or confirmed. */
  put(key: string, value: Answer): void {
    const checkedAt = Date.now();
    this.noteCheck(key, checkedAt);
    this.stores.cache?.put(this.sharing.kind, this.storedKey(key), { value, checkedAt });
  }

  /** The job's own answer from before its update. One without a date is old. */
  previous(key: string): Stored<Answer> | undefined {
    const { previous } = this.stores;
    const value = previous && this.sharing.answerIn(previous, key);
    if (!previous || value === undefined) return undefined;
    return { value, checkedAt: CHECKED_AT.get(previous, this.nameOf(key)) ?? Number.NEGATIVE_INFINITY };
  }

  /** Tells a request from all others of the job. */
  nameOf(key: string): string {
    return `${this.sharing.address} ${this.sharing.kind} ${this.storedKey(key)}`;
  }

  private storedKey(key: string): string {
    return this.sharing.keyOf?.(key) ?? key;
  }

  private noteCheck(key: string, at: number): void {
    CHECKED_AT.set(this.context.catalog, this.context.step, this.nameOf(key), at);
  }

  private newest(key: string): Stored<Answer> | undefined {
    const shared = this.stores.cache?.get<Answer>(this.sharing.kind, this.storedKey(key));
    const own = this.previous(key);
    const newest = shared && shared.checkedAt >= (own?.checkedAt ?? shared.checkedAt) ? shared : own;
    return newest && this.sharing.isEnough?.(newest.value) === false ? undefined : newest;
  }

  /** A check that fails confirms nothing, so its answers are asked for like new ones. */
  private async confirmed(keys: string[]): Promise<[string, Answer][]> {
    // They are read again, since all old answers together need not fit in memory.
    const old = new Map<string, Answer>();
    for (const key of keys) {
      const value = this.newest(key)?.value;
      if (value) old.set(key, value);
    }
    if (old.size === 0 || !this.sharing.unchanged) return [];
    const unchanged = await outcomeOf(this.sharing.unchanged(old));
    return unchanged instanceof RetryableFailure ? [] : [...old].filter(([key]) => unchanged.includes(key));
  }
}
