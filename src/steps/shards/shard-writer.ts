import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type FactId, factsOfShard } from "../../catalog/contents.js";
import { shardMembers } from "../../catalog/members.js";
import type { StepContext } from "../../catalog/run-step.js";
import { getNote, setNote } from "../../catalog/steps.js";
import { type ShardId, shardPath } from "../../model/grid.js";
import type { ShardEntry } from "../../model/shard-index.js";
import { sha256OfFile } from "../../system/digest.js";
import { writeAtomically } from "../../system/files.js";
import { inOrder, limited } from "../../system/in-order.js";
import { compress } from "../../system/zstd.js";
import { tarFrames } from "./tar-frames.js";

const ZSTD_LEVEL = 10;

export type DoneShards = Record<string, { sha256: string; bytes: number }>;

/** Writes shards into an output folder. Several may be under way at once; they share the threads that compress. */
export class ShardWriter {
  private readonly compress: (frame: Buffer) => Promise<Buffer>;

  constructor(
    private readonly context: StepContext,
    private readonly out: string,
    private readonly options: { withText: boolean; done: DoneShards },
  ) {
    this.compress = limited(context.threads, async (frame) => {
      context.signal.throwIfAborted();
      return compress(frame, ZSTD_LEVEL);
    });
  }

  async entryOf(shard: ShardId): Promise<ShardEntry> {
    const { catalog, step, signal } = this.context;
    const path = shardPath(shard);
    const file = join(this.out, path);
    const written = getNote<ShardEntry>(catalog, step, path);
    const done = this.options.done[path];
    if (!done && written && existsSync(file) && (await sha256OfFile(file, signal)) === written.sha256) return written;
    const facts = factsOfShard(catalog, shard);
    const { sha256, bytes } = done ?? (await this.write(file, facts));
    const entry = { path, sha256, bytes, facts: facts.length };
    if (!done) setNote(catalog, step, path, entry);
    return entry;
  }

  private async write(file: string, facts: FactId[]): Promise<DoneShards[string]> {
    const { context, out } = this;
    const frames = inOrder(tarFrames(shardMembers(context.catalog, facts, this.options.withText)), context.threads + 1, this.compress);
    const digest = createHash("sha256");
    let bytes = 0;
    async function* measured(): AsyncGenerator<Buffer> {
      for await (const frame of frames) {
        context.checkDisk(out);
        digest.update(frame);
        bytes += frame.length;
        yield frame;
      }
    }
    await writeAtomically(file, measured(), { deferFolderSync: true });
    return { sha256: digest.digest("hex"), bytes };
  }
}
