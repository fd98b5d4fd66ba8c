import { existsSync } from "node:fs";
import { explained, InputError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import { type Contents, type Direction, GraphFile, graphPath } from "./graph-file.js";
import { decodeList } from "./lists.js";
import { looseHash } from "./page-table.js";

const NAME_BYTES = 12;

/** A finished graph. Articles are numbers from 0; a *name* is an article or, after those, a redirect. */
export class Graph {
  readonly contents: Contents;
  readonly nameCount: number;
  private readonly bucketCount: number;
  private list = new Int32Array(2 ** 12);

  constructor(readonly file: GraphFile) {
    this.contents = file.contents;
    this.nameCount = file.contents.pages + file.contents.redirects;
    this.bucketCount = file.contents.outgoing.length;
  }

  /** The articles at the other end of an article's links, in rising order. The next call overwrites them. */
  links(article: number, direction: Direction): Int32Array {
    const bucket = this.contents[direction][article % this.bucketCount];
    const length = this.linkBytes(article, direction);
    if (length === 0) return this.list.subarray(0, 0);
    if (length > this.list.length) this.list = new Int32Array(2 * length);
    const bytes = this.file.read(bucket + this.file.uint32(this.entry(article, direction)), length);
    return this.list.subarray(0, decodeList(bytes, this.list));
  }

  /** The stored size of a list: what it costs to follow it. */
  linkBytes(article: number, direction: Direction): number {
    const entry = this.entry(article, direction);
    return this.file.uint32(entry + 4) - this.file.uint32(entry);
  }

  /** With spaces. */
  title(name: number): string {
    return this.storedTitles(name, name + 1).replaceAll("_", " ");
  }

  /** The titles of a range of names as the dump has them, a line each. */
  storedTitles(from: number, to: number): string {
    return this.titleLines(from, to).subarray(0, -1).toString();
  }

  /** The same as bytes, with a line break after the last one too. */
  titleLines(from: number, to: number): Buffer {
    const start = this.field(from, 0);
    return this.file.read(this.contents.titles + start, this.field(to, 0) - start);
  }

  pageId(name: number): number {
    return this.field(name, 1);
  }

  /** The article that a name is, or leads to. */
  articleOf(name: number): number {
    return this.field(name, 2);
  }

  /** Every name whose title differs from this one in case, accents or spaces at most, among a few others. */
  *namesLike(title: string): Generator<number> {
    const { lookup, lookup_slots: slots } = this.contents;
    for (let slot = looseHash(Buffer.from(title)) % slots; ; slot = (slot + 1) % slots) {
      const entry = this.file.uint32(lookup + 4 * slot);
      if (entry === 0) return;
      yield entry - 1;
    }
  }

  private entry(article: number, direction: Direction): number {
    return this.contents[direction][article % this.bucketCount] + 4 * Math.floor(article / this.bucketCount);
  }

  private field(name: number, index: number): number {
    return this.file.uint32(this.contents.names + NAME_BYTES * name + 4 * index);
  }
}

/** Opens the graph of a work directory. It needs neither the lock nor the catalog. */
export async function withGraph<T>(work: string, use: (graph: Graph) => Promise<T>): Promise<T> {
  if (!existsSync(graphPath(work)))
    throw new InputError(
      `${work} has no finished link graph. First run: wiki graph make --work ${shellWord(work)} …`,
    );
  let file: GraphFile | undefined;
  try {
    file = new GraphFile(graphPath(work));
    return await use(new Graph(file));
  } catch (error) {
    throw explained(error, work);
  } finally {
    file?.close();
  }
}
