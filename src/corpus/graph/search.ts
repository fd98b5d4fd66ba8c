import { byCodePoint } from "../../model/titles.js";
import type { Pace } from "../../system/pace.js";
import type { Graph } from "./graph.js";
import type { Direction } from "./graph-file.js";

/** A number while that is exact. */
type Count = number | bigint;

function add(a: Count, b: Count): Count {
  return typeof a === "number" && typeof b === "number" && a + b <= Number.MAX_SAFE_INTEGER
    ? a + b
    : BigInt(a) + BigInt(b);
}

/** A breadth-first search from one end, which counts the shortest paths to each article of its last level. */
class Side {
  /** The articles in the order in which they were reached, and each one's place in that order, plus one. */
  private readonly reached: Int32Array;
  private readonly places: Int32Array;
  /** Where each level starts in that order, and where the last ends. */
  private readonly levelStarts = [0, 1];
  private counts: Count[] = [1];

  constructor(
    private readonly graph: Graph,
    private readonly direction: Direction,
    start: number,
  ) {
    this.reached = new Int32Array(graph.contents.pages);
    this.places = new Int32Array(graph.contents.pages);
    this.reached[0] = start;
    this.places[start] = 1;
  }

  get depth(): number {
    return this.levelStarts.length - 2;
  }

  level(depth = this.depth): Int32Array {
    return this.reached.subarray(this.levelStarts[depth], this.levelStarts[depth + 1]);
  }

  isAt(article: number, depth: number): boolean {
    return (
      this.places[article] > this.levelStarts[depth] && this.places[article] <= this.levelStarts[depth + 1]
    );
  }

  /** For an article of the last level. */
  countOf(article: number): bigint {
    return BigInt(this.counts[this.places[article] - 1 - this.levelStarts[this.depth]]);
  }

  /** What the next level costs, in bytes to read. It stops adding once that is over `enough`. */
  cost(enough = Number.POSITIVE_INFINITY): number {
    const level = this.level();
    let bytes = 0;
    for (let at = 0; at < level.length && bytes <= enough; at++)
      bytes += 1 + this.graph.linkBytes(level[at], this.direction);
    return bytes;
  }

  async deepen(pace: Pace): Promise<void> {
    const level = this.level();
    const start = this.levelStarts[this.depth + 1];
    const counts: Count[] = [];
    for (let at = 0; at < level.length; at++) {
      this.follow(this.graph.links(level[at], this.direction), this.counts[at], start, counts);
      if (pace.isDue()) await pace.pause();
    }
    this.levelStarts.push(start + counts.length);
    this.counts = counts;
  }

  private follow(links: Int32Array, count: Count, start: number, counts: Count[]): void {
    const { places, reached } = this;
    for (let at = 0; at < links.length; at++) {
      const article = links[at];
      const place = places[article];
      if (place === 0) {
        reached[start + counts.length] = article;
        places[article] = start + counts.push(count);
      } else if (place > start) counts[place - 1 - start] = add(counts[place - 1 - start], count);
    }
  }
}

/**
 * Every shortest path passes through exactly one of the articles in `middle`, which are on the last level of
 * both sides.
 */
export interface Meeting {
  forward: Side;
  backward: Side;
  middle: Int32Array;
  count: bigint;
}

/** Searches from both ends, always on the cheaper side. Gives undefined if no path exists. */
export async function meet(graph: Graph, from: number, to: number, pace: Pace): Promise<Meeting | undefined> {
  const [forward, backward] = [new Side(graph, "outgoing", from), new Side(graph, "incoming", to)];
  for (;;) {
    const [narrow, wide] =
      forward.level().length <= backward.level().length ? [forward, backward] : [backward, forward];
    if (narrow.level().length === 0) return undefined;
    const middle = narrow.level().filter((article) => wide.isAt(article, wide.depth));
    if (middle.length > 0) {
      const count = middle.reduce(
        (sum, article) => sum + forward.countOf(article) * backward.countOf(article),
        0n,
      );
      return { forward, backward, middle, count };
    }
    const cost = narrow.cost();
    await (wide.cost(cost) < cost ? wide : narrow).deepen(pace);
  }
}

interface Stop {
  article: number;
  title: string;
}

/**
 * The first `limit` shortest paths in the order of their titles. It follows only outgoing links, of which no
 * article has very many, and only those that lie on a shortest path, so the work does not grow with the
 * number of all paths.
 */
export async function listPaths(
  graph: Graph,
  meeting: Meeting,
  limit: number,
  pace: Pace,
): Promise<string[][]> {
  const { forward, backward } = meeting;
  const length = forward.depth + backward.depth;
  const leadsToMiddle = await markTowardsMiddle(graph, meeting, pace);
  const isOnPath = (article: number, depth: number): boolean =>
    depth <= forward.depth
      ? leadsToMiddle[article] === 1 && forward.isAt(article, depth)
      : backward.isAt(article, length - depth);
  const stopAt = (article: number): Stop => ({ article, title: graph.title(article) });

  const known = new Map<number, Stop[]>();
  function stopsAfter(article: number, depth: number): Stop[] {
    let stops = known.get(article);
    if (!stops) {
      const next = graph.links(article, "outgoing").filter((other) => isOnPath(other, depth + 1));
      stops = Array.from(next, stopAt).sort((a, b) => byCodePoint(a.title, b.title));
      known.set(article, stops);
    }
    return stops;
  }

  // Depth first, with a stack of its own: a path may be longer than the call stack is deep.
  const paths: string[][] = [];
  const titles: string[] = [];
  const choices = [[stopAt(forward.level(0)[0])].values()];
  while (choices.length > 0 && paths.length < limit) {
    const depth = choices.length - 1;
    const { value: stop } = choices[depth].next();
    if (stop) titles[depth] = stop.title;
    if (!stop) choices.pop();
    else if (depth === length) paths.push([...titles]);
    else choices.push(stopsAfter(stop.article, depth).values());
    if (pace.isDue()) await pace.pause();
  }
  return paths;
}

/**
 * Marks the articles of the forward search from which a shortest path goes on. The backward search has no
 * others.
 */
async function markTowardsMiddle(
  graph: Graph,
  { forward, middle }: Meeting,
  pace: Pace,
): Promise<Uint8Array> {
  const marks = new Uint8Array(graph.contents.pages);
  for (const article of middle) marks[article] = 1;
  for (let depth = forward.depth - 1; depth > 0; depth--) {
    const isMarked = (next: number): boolean => marks[next] === 1 && forward.isAt(next, depth + 1);
    for (const article of forward.level(depth)) {
      if (graph.links(article, "outgoing").some(isMarked)) marks[article] = 1;
      if (pace.isDue()) await pace.pause();
    }
  }
  return marks;
}
