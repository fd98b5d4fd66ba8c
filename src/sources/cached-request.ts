import type { AnswerStore, Answer as Stored } from "../cache/answer-store.js";
import { outcomeOf, RetryableFailure } from "../net/failures.js";
import { inBatches } from "../net/mediawiki/batches.js";
import type { StepContext } from "../work/context.js";
import type { Freshness } from "../work/max-age.js";

/** How the answers to one kind of request lie in a cache. Their JSON is part of its format. */
export interface Sharing<Answer> {
  /** The API that gives them. */
  address: string;
  kind: string;
  /** A key in the cache, where the request's own does not say enough. */
  keyOf?(key: string): string;
  /** The keys of up to 50 old answers that still hold. Without it, an old answer is asked for again. */
  unchanged?(old: Map<string, Answer>): Promise<string[]>;
}

/** One kind of request, as far as a cache can answer it. */
export class CachedRequest<Answer> {
  constructor(
    private readonly store: AnswerStore,
    private readonly sharing: Sharing<Answer>,
    private readonly freshness: Freshness,
  ) {}

  /** Gives `keep` each answer that holds, or is confirmed. Returns the keys that are left to ask for. */
  async recall(
    context: StepContext,
    keys: string[],
    keep: (key: string, answer: Answer) => void,
  ): Promise<string[]> {
    const left = new Set(keys);
    const take = (key: string, answer: Answer): void => {
      keep(key, answer);
      left.delete(key);
    };
    const old: string[] = [];
    await context.forEach(keys, (key) => {
      const stored = this.get(key);
      if (stored && this.freshness.holds(stored.checkedAt)) take(key, stored.value);
      else if (stored?.value && this.sharing.unchanged) old.push(key);
    });
    for (const batch of inBatches(old)) {
      await context.forEach(await this.confirmed(batch), ([key, answer]) => {
        this.put(key, answer);
        take(key, answer);
      });
    }
    return [...left];
  }

  put(key: string, value: Answer): void {
    const { kind, keyOf } = this.sharing;
    this.store.put(kind, keyOf?.(key) ?? key, { value, checkedAt: Date.now() });
  }

  private get(key: string): Stored<Answer> | undefined {
    const { kind, keyOf } = this.sharing;
    return this.store.get(kind, keyOf?.(key) ?? key);
  }

  /** A check that fails confirms nothing, so its answers are asked for like new ones. */
  private async confirmed(keys: string[]): Promise<[string, Answer][]> {
    // They are read again, since all old answers together need not fit in memory.
    const old = new Map<string, Answer>();
    for (const key of keys) {
      const value = this.get(key)?.value;
      if (value) old.set(key, value);
    }
    if (old.size === 0 || !this.sharing.unchanged) return [];
    const unchanged = await outcomeOf(this.sharing.unchanged(old));
    return unchanged instanceof RetryableFailure ? [] : [...old].filter(([key]) => unchanged.includes(key));
  }
}
