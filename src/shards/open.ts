import { join } from "node:path";
import type { Fact } from "../model/facts.js";
import { type Box, COMMON_SHARD, cellIndex } from "../model/grid.js";
import { tidyIdentity } from "../model/identity.js";
import { InputError } from "../system/errors.js";
import { INDEX_NAME, isAssetPath, type ShardEntry, type ShardIndex, shardAt } from "./format.js";
import { readShardIndex } from "./index-file.js";
import { SubjectFacts } from "./subject-facts.js";
import { checkedMembers } from "./tar-reader.js";

/** A photo. `sha256` is the `asset.sha256` of its `file` facts. */
export interface Asset {
  sha256: string;
  bytes: Uint8Array;
}

/**
 * An output folder. A method reads the common shard and the cells that meet `box`; without a box, every
 * shard.
 */
export interface Shards {
  readonly index: ShardIndex;
  /** Streams the facts of those shards, each once. They are whole cells, so some lie outside the box. */
  facts(box?: Box): AsyncIterable<Fact>;
  /** The links, entity and articles of a subject, and the Commons facts that its entity or its leads name. */
  factsOf(identity: string, box?: Box): Promise<Fact[]>;
  /** Streams the photos of those shards, each once. */
  assets(box?: Box): AsyncIterable<Asset>;
}

/**
 * Opens a folder that `writeShards` has written. Each shard is checked against its digest before anything in
 * it is given out.
 */
export async function openShards(out: string): Promise<Shards> {
  const index = readListedShards(out);

  async function* membersIn(
    entry: ShardEntry,
    sort: "facts" | "assets",
  ): AsyncGenerator<{ name: string; bytes: Buffer }> {
    for await (const member of checkedMembers(join(out, entry.path), entry))
      if (isAssetPath(member.name) === (sort === "assets")) yield member;
  }

  /** A member is named by its bytes, so its name tells whether it has come before. */
  async function* distinct(box: Box | undefined, sort: "facts" | "assets"): ReturnType<typeof membersIn> {
    const isNew = newNames();
    for (const entry of entriesFor(index, box))
      for await (const member of membersIn(entry, sort)) if (isNew(member.name)) yield member;
  }

  async function factsOf(typed: string, box?: Box): Promise<Fact[]> {
    const subject = new SubjectFacts(tidyIdentity(typed));
    for (const entry of entriesFor(index, box)) {
      await subject.gather(() => membersIn(entry, "facts"));
      if (subject.redirect)
        return [subject.redirect, ...(await factsOf(subject.redirect.identity as string, box))];
    }
    return subject.sorted();
  }

  return {
    index,
    factsOf,
    async *facts(box) {
      for await (const { bytes } of distinct(box, "facts")) yield JSON.parse(bytes.toString());
    },
    async *assets(box) {
      // A copy, so that a photo that is kept does not keep its whole frame.
      for await (const { name, bytes } of distinct(box, "assets"))
        yield { sha256: name.slice(-64), bytes: Uint8Array.from(bytes) };
    },
  };
}

function entriesFor({ shards }: ShardIndex, box: Box | undefined): ShardEntry[] {
  if (!box) return shards;
  if (box.length !== 4 || !box.every(Number.isFinite) || box[1] > box[3]) {
    throw new InputError(`[${box}] is not a bounding box. Give [west, south, east, north] in degrees.`);
  }
  const [west, south, east, north] = box.map(cellIndex);
  const crossesAntimeridian = box[0] > box[2];
  return shards.filter(({ path }) => {
    const shard = shardAt(path) as number;
    const row = Math.floor(shard / 10000);
    const column = shard % 10000;
    const hasColumn = crossesAntimeridian
      ? column >= west || column <= east
      : column >= west && column <= east;
    return shard === COMMON_SHARD || (hasColumn && row >= south && row <= north);
  });
}

/** Says whether a member's name comes for the first time. A planet has more than one Set can hold. */
function newNames(): (name: string) => boolean {
  const seen = Array.from({ length: 256 }, () => new Set<string>());
  return (name) => {
    const digest = Buffer.from(name.slice(name.lastIndexOf("/") + 1), "hex");
    const names = seen[digest[0] ?? 0];
    const short = digest.toString("latin1", 1, 13);
    return names.size < names.add(short).size;
  };
}

/** An index whose paths are safe to open. */
export function readListedShards(out: string): ShardIndex {
  const index = readShardIndex(out);
  const stranger = index.shards.find(({ path }) => shardAt(path) === undefined);
  if (!stranger) return index;
  throw new InputError(`${join(out, INDEX_NAME)} lists ${stranger.path}, which is not the name of a shard.`);
}
