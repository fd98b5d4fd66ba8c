import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { upgradeRedirects } from "../../migrations/wikidata.js";
import { asBuffer, uint32sOf } from "../../system/bytes.js";
import { type FileFormat, readNumbers, writeNumbers } from "../../system/checked-file.js";

export const REDIRECTS_FILE = "wikidata.redirects";
/** The length of the pairs, the pairs, and the listed items. */
export const REDIRECTS_FORMAT: FileFormat = { name: "wikidata-redirects", version: 2, step: "import" };
export const MAX_REDIRECTS = 64;

/** A map between 32-bit numbers, as sorted pairs: eight bytes an entry, and no limit on their count. */
export class PairMap {
  private constructor(readonly pairs: Uint32Array) {}

  /** Takes a key, a value, a key, a value and so on. */
  static of(keysAndValues: Uint32Array): PairMap {
    // With the key as the upper half of a little-endian 64-bit number, the engine's own sort does the work.
    const pairs = keysAndValues.slice();
    for (let at = 0; at < pairs.length; at += 2) [pairs[at], pairs[at + 1]] = [pairs[at + 1], pairs[at]];
    new BigUint64Array(pairs.buffer).sort();
    return new PairMap(pairs);
  }

  static fromSorted(pairs: Uint32Array): PairMap {
    return new PairMap(pairs);
  }

  get(key: number): number | undefined {
    let [low, high] = [0, this.pairs.length / 2];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.pairs[2 * middle + 1] < key) low = middle + 1;
      else high = middle;
    }
    return this.pairs[2 * low + 1] === key ? this.pairs[2 * low] : undefined;
  }
}

export class ItemRedirects {
  constructor(private readonly targets: Pick<PairMap, "get">) {}

  has(item: number): boolean {
    return this.targets.get(item) !== undefined;
  }

  /** The way from a name to its item, both included. Undefined if it is cyclic or longer than the limit. */
  chain(name: number): number[] | undefined {
    const chain = [name];
    for (let next = this.targets.get(name); next !== undefined; next = this.targets.get(next)) {
      if (chain.push(next) > MAX_REDIRECTS + 1) return undefined;
    }
    return chain;
  }

  target(name: number): number | undefined {
    return this.chain(name)?.at(-1);
  }
}

/** The items that the page table has as no redirect, a bit each. */
export class ListedItems {
  constructor(
    /** The table's day, as the number 20261201, or 0 if it does not tell. */
    private readonly day = 0,
    private bits: Uint8Array = new Uint8Array(),
  ) {}

  /** Takes what `toNumbers` gave, or none. */
  static fromNumbers(numbers: Uint32Array): ListedItems {
    if (numbers.length === 0) return new ListedItems();
    const [day, length] = numbers;
    return new ListedItems(day, gunzipSync(asBuffer(numbers.subarray(2)).subarray(0, length)));
  }

  /** The day, the length of the packed bits, and those. */
  toNumbers(): Uint32Array {
    const packed = gzipSync(this.bits, { level: 1 });
    const numbers = new Uint32Array(2 + Math.ceil(packed.length / 4));
    numbers.set([this.day, packed.length]);
    packed.copy(asBuffer(numbers.subarray(2)));
    return numbers;
  }

  /** As `2026-12-01`. */
  get date(): string | undefined {
    return this.day === 0 ? undefined : String(this.day).replace(/(\d\d)(\d\d)$/, "-$1-$2");
  }

  add(items: Uint32Array): void {
    for (const item of items) {
      if (item >>> 3 >= this.bits.length) {
        const larger = new Uint8Array(2 ** (32 - Math.clz32(item >>> 3)));
        larger.set(this.bits);
        this.bits = larger;
      }
      this.bits[item >>> 3] |= 1 << (item & 7);
    }
  }

  has(item: number): boolean {
    return ((this.bits[item >>> 3] ?? 0) & (1 << (item & 7))) !== 0;
  }
}

/** All item redirects, from Wikidata's tables, and the items that are none. */
export class Redirects extends ItemRedirects {
  constructor(
    private readonly map: PairMap,
    readonly listed: ListedItems,
  ) {
    super(map);
  }

  static async load(work: string): Promise<Redirects> {
    const stored = await readNumbers(join(work, REDIRECTS_FILE), REDIRECTS_FORMAT);
    const numbers = upgradeRedirects(stored.version, stored.numbers);
    const end = 1 + numbers[0];
    return new Redirects(
      PairMap.fromSorted(numbers.subarray(1, end)),
      ListedItems.fromNumbers(numbers.subarray(end)),
    );
  }

  async save(work: string): Promise<void> {
    const { pairs } = this.map;
    const parts = [Uint32Array.of(pairs.length), pairs, this.listed.toNumbers()];
    await writeNumbers(
      join(work, REDIRECTS_FILE),
      REDIRECTS_FORMAT,
      uint32sOf(Buffer.concat(parts.map(asBuffer))),
    );
  }
}
