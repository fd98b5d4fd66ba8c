import { type IdMap, lookUpAll, NONE } from "./id-map.js";

const MOST_WAITING = 1024;

/** Collects links as pairs of articles. Their ids wait, to be looked up many at a time. */
export class LinkList {
  private readonly sources = new Float64Array(MOST_WAITING);
  private readonly targets = new Float64Array(MOST_WAITING);
  private waiting = 0;
  private numbers = new Uint32Array(2 * MOST_WAITING);
  private length = 0;

  /** Without `byTargetId`, targets are given as articles. */
  constructor(
    private readonly byPageId: IdMap,
    private readonly byTargetId?: IdMap,
  ) {}

  add(pageId: number, target: number): void {
    this.sources[this.waiting] = pageId;
    this.targets[this.waiting] = target;
    if (++this.waiting === MOST_WAITING) this.resolve();
  }

  /** The links whose ends are two articles. */
  pairs(): Uint32Array {
    this.resolve();
    return this.numbers.subarray(0, this.length);
  }

  private resolve(): void {
    const { sources, targets, waiting } = this;
    lookUpAll(this.byPageId, sources, waiting);
    if (this.byTargetId) lookUpAll(this.byTargetId, targets, waiting);
    if (this.length + 2 * waiting > this.numbers.length) {
      const larger = new Uint32Array(4 * this.numbers.length);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers } = this;
    let { length } = this;
    for (let at = 0; at < waiting; at++) {
      if (sources[at] === NONE || targets[at] === NONE || sources[at] === targets[at]) continue;
      numbers[length++] = sources[at];
      numbers[length++] = targets[at];
    }
    this.length = length;
    this.waiting = 0;
  }
}
