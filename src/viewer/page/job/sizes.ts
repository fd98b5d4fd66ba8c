import { COMMON_SHARD, type ShardId } from "../../../model/grid.js";
import { counted, formatBytes, formatCount } from "../../../model/units.js";
import { shardAt, shardPath } from "../../../shards/format.js";
import type { ShardSize } from "../../job-answers.js";
import { hashOf } from "../address.js";
import { el } from "../dom.js";

/** From the smallest cells to the largest. The stylesheet has the colours. */
const SHADES = 6;

/** `0300-0262` or `common`. */
export function shardName(shard: ShardId): string {
  return shardPath(shard).replace(/^cells\/|\.tar\.zst$/g, "");
}

export function shardNamed(name: string): ShardId | undefined {
  return shardAt(`${name}.tar.zst`) ?? shardAt(`cells/${name}.tar.zst`);
}

export function shardHash(shard: ShardId): string {
  return hashOf("shard", shardName(shard));
}

export function describeSize({ subjects, bytes }: ShardSize): string {
  return counted(subjects, "subject") + (bytes === undefined ? "" : ` · ${formatBytes(bytes)}`);
}

/** The shards' sizes, on a logarithmic scale: in bytes if every cell has been written, else in subjects. */
export class Sizes {
  /** The largest first. */
  readonly cells: ShardSize[];
  readonly byShard: Map<ShardId, ShardSize>;
  readonly isInBytes: boolean;

  constructor(readonly shards: ShardSize[]) {
    const cells = shards.filter(({ shard }) => shard !== COMMON_SHARD);
    this.isInBytes = cells.every(({ bytes }) => bytes !== undefined);
    this.cells = cells.sort((a, b) => this.measure(b) - this.measure(a));
    this.byShard = new Map(shards.map((size) => [size.shard, size]));
  }

  shadeOf(cell: ShardSize): number {
    const [least, most] = this.range();
    const share = least === most ? 0.5 : Math.log(this.measure(cell) / least) / Math.log(most / least);
    return Math.min(SHADES - 1, Math.floor(share * SHADES));
  }

  legend(): HTMLElement[] {
    if (this.cells.length === 0) return [];
    const [least, most] = this.range();
    const ticks = new Set(
      [least, Math.sqrt(least * most), most].map((size) =>
        (this.isInBytes ? formatBytes : formatCount)(size),
      ),
    );
    return [
      el("h2", this.isInBytes ? "Size of a cell's shard" : "Subjects in a cell"),
      el("div.ramp", ...Array.from({ length: SHADES }, (_, shade) => el(`span.shade-${shade}`))),
      el("div.ticks", ...[...ticks].map((tick) => el("span", tick))),
    ];
  }

  private range(): [number, number] {
    return [this.measure(this.cells[this.cells.length - 1]), this.measure(this.cells[0])];
  }

  private measure({ subjects, bytes = 0 }: ShardSize): number {
    return this.isInBytes ? bytes : subjects;
  }
}
