import { byteAt, type Dump, END_OF_FILE, type Span } from "../../dumps/dump.js";
import { mergeSpans } from "../../dumps/plan.js";
import { counted, formatBytes } from "../../model/units.js";
import { Uint32List } from "../../system/bytes.js";
import { type NumberSet, numberSet } from "../../system/number-set.js";
import type { ItemIndex } from "./item-index.js";

/** Above this share of a .gz, the user is told that a .bz2 would serve better. */
const LARGE_SHARE = 0.1;
const LARGE_BYTES = 2 ** 30;

/** The last wanted item of a span, and about what share of the span it takes to reach its end. */
interface LastItem {
  span: Span;
  item: number;
  share: number;
}

/** Calls `visit` for each frame of the index, at a pace that keeps the step responsive. */
type FrameWalk = (visit: (index: ItemIndex, frame: ItemIndex["frames"][number]) => void) => Promise<void>;

/** Where wanted items lie that are not in the spill, and how little of the dump must be read for them. */
export class ReadingPlan {
  private constructor(
    /** Once for each record, in file order. */
    readonly items: Uint32Array,
    private readonly lastItems: LastItem[],
    private readonly eachFrame: FrameWalk,
  ) {}

  static async locate(wanted: NumberSet, eachFrame: FrameWalk): Promise<ReadingPlan> {
    const items = new Uint32List();
    const lastItems: LastItem[] = [];
    await eachFrame((index, frame) => {
      for (const [item, span, share] of index.locate(frame, wanted)) {
        items.push(item);
        const before = lastItems.at(-1)?.span;
        if (span.from === before?.from && span.to === before.to) lastItems.pop();
        lastItems.push({ span, item, share });
      }
    });
    return new ReadingPlan(items.toArray(), lastItems, eachFrame);
  }

  /** The spans to scan. One of gzip members, which are large, is read only up to its last wanted item. */
  async spansIn(dump: Dump): Promise<Span[]> {
    if (dump.compression !== "gzip") return mergeSpans(this.lastItems.map(({ span }) => span));
    const repeated = await this.repeatedLastItems();
    const spans: Span[] = [];
    for (const { span, item, share } of this.lastItems) {
      // Spans that only touch stay apart, so that each can end early. The rest of a dump that is read as one
      // stream has the span of the whole file, and takes in all before it.
      let { from } = span;
      while (span.from < (spans.at(-1)?.to ?? 0)) from = Math.min(from, (spans.pop() as Span).from);
      const canEndEarly = span.to !== END_OF_FILE && !repeated.has(item);
      const near = Math.ceil(span.from + share * (span.to - span.from));
      spans.push({ from, to: span.to, ...(canEndEarly && { until: { record: item, near } }) });
    }
    return spans;
  }

  /** A scan cannot tell which record of such an item it has met. */
  private async repeatedLastItems(): Promise<Set<number>> {
    const wanted = numberSet(this.lastItems.map(({ item }) => item));
    const seen = new Set<number>();
    const repeated = new Set<number>();
    await this.eachFrame((index, frame) => {
      for (const item of index.records(frame, wanted)) (seen.has(item) ? repeated : seen).add(item);
    });
    return repeated;
  }
}

export function expectedBytes(dump: Dump, spans: Span[]): number {
  return spans.reduce(
    (sum, { from, to, until }) => sum + byteAt(dump, until?.near ?? to) - byteAt(dump, from),
    0,
  );
}

/** Tells the user what a scan of these spans will cost. */
export function describeReading(dump: Dump, spans: Span[], itemCount: number): string {
  const bytes = expectedBytes(dump, spans);
  const amount = `about ${formatBytes(bytes)} of the dump's ${formatBytes(dump.size)}`;
  const reading = `reading ${amount} for ${counted(itemCount, "item")}`;
  const isCostly = bytes > Math.max(LARGE_BYTES, LARGE_SHARE * dump.size);
  if (dump.compression !== "gzip" || !isCostly) return reading;
  return (
    `${reading}. With --cache, the .bz2 dump is faster, ` +
    "because much less of it must be read for each item"
  );
}
