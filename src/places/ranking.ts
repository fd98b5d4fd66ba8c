import { minZooms } from "./min-zoom.js";
import type { Outline } from "./place.js";
import { quadkeyAt } from "./quadtree.js";

const NOT_CHOSEN = -1;

/** Puts places in the order of a file. It holds numbers only, so that millions stay out of V8's heap. */
export class Ranking {
  private readonly ranks: Float64Array;
  private readonly quadkeys: Float64Array;

  /** Subjects are numbered from 0. Of equal ranks, the lower number comes first. */
  constructor(
    subjects: number,
    private readonly top?: number,
  ) {
    this.ranks = new Float64Array(subjects).fill(NOT_CHOSEN);
    this.quadkeys = new Float64Array(subjects);
  }

  add(subject: number, { rank, lon, lat }: Pick<Outline, "rank" | "lon" | "lat">): void {
    this.ranks[subject] = rank;
    this.quadkeys[subject] = quadkeyAt([lon, lat]);
  }

  /** The subjects that were added, the best first, and no more than `top`. */
  order(): Uint32Array {
    const { ranks } = this;
    const all = new Uint32Array(ranks.length).map((_, subject) => subject);
    const subjects = all.filter((subject) => ranks[subject] !== NOT_CHOSEN);
    return subjects.sort((a, b) => ranks[b] - ranks[a] || a - b).subarray(0, this.top);
  }

  /** The subjects in their order, and the `min_zoom` of each. */
  finish(): { subjects: Uint32Array; zooms: Uint8Array } {
    const { ranks, quadkeys } = this;
    const subjects = this.order();
    const inOrder = (values: Float64Array): Float64Array =>
      new Float64Array(subjects.length).map((_, at) => values[subjects[at]]);
    return { subjects, zooms: minZooms(inOrder(quadkeys), inOrder(ranks)) };
  }
}
