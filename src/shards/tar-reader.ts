import { once } from "node:events";
import { extract } from "tar-stream";
import { explained, InputError, messageOf } from "../system/errors.js";
import { FRAME_BYTES, MAX_MEMBER_BYTES, type ShardEntry, TAR_BLOCK } from "./format.js";
import { entryMismatch } from "./index-file.js";
import type { Member } from "./members.js";
import { ShardDamage, unpackedFrames } from "./zstd-frames.js";

const AFTER_THE_END = "has data after the end of its tar";

export interface TarMember extends Member, Record<"mode" | "uid" | "gid" | "mtime", number> {
  type: string;
}

/**
 * Streams a shard's members. Throws ShardDamage unless it is a whole tar in zstd. tar-stream needs no end
 * marker and reads on after one, so that is checked here.
 */
export async function* membersOf(path: string): AsyncGenerator<TarMember> {
  const tar = extract({ highWaterMark: 1 } as object);
  const ready: TarMember[] = [];
  let chunk: Buffer = Buffer.alloc(0);
  let [passed, end, last, hasMarker] = [0, 0, "", false];
  const seeMarker = (): boolean => (hasMarker ||= chunk[end - passed + chunk.length] === 0);
  tar.on("entry", (header, content, next) => {
    const { name, size = 0, type, pax, byteOffset } = header as typeof header & { byteOffset: number };
    if (hasMarker) return next(new ShardDamage(AFTER_THE_END));
    if (size > MAX_MEMBER_BYTES)
      return next(new ShardDamage(`has a member larger than the limit of 32 MiB: ${name}`));
    [last, end] = [name, byteOffset + Math.ceil(size / TAR_BLOCK) * TAR_BLOCK];
    seeMarker();
    const { uid, gid, mtime } = { ...header, ...(pax as object) };
    const fields = { mode: Number(header.mode), uid: Number(uid), gid: Number(gid), mtime: Number(mtime) };
    const parts: Buffer[] = [];
    content.on("data", (part) => parts.push(part as Buffer)).on("error", () => {});
    content.on("end", () => {
      ready.push({
        name,
        type: `${type}`,
        bytes: parts.length === 1 ? parts[0] : Buffer.concat(parts),
        ...fields,
      });
      next();
    });
  });
  try {
    for await (chunk of unpackedFrames(path)) {
      passed += chunk.length;
      seeMarker();
      if (chunk.length === 0 || tar.write(chunk)) continue;
      const fault = await once(tar, "drain").then(
        () => undefined,
        (error) => error,
      );
      yield* ready.splice(0);
      if (fault instanceof ShardDamage) throw fault;
      // Tools pad a tar to a few kilobytes.
      if (hasMarker && (fault || passed - end > FRAME_BYTES)) throw new ShardDamage(AFTER_THE_END);
      if (fault) throw new ShardDamage(`has no ustar header at byte ${end} of its tar (${messageOf(fault)})`);
    }
  } finally {
    tar.destroy();
  }
  if (passed < end) throw new ShardDamage(`is cut short inside ${last}`);
  if (!hasMarker || passed < end + 2 * TAR_BLOCK)
    throw new ShardDamage(`is cut short ${hasMarker ? "inside" : "before"} the end marker of its tar`);
  const rest = (passed - end) % TAR_BLOCK;
  if (rest > 0 && chunk.subarray(-rest).some(Boolean)) throw new ShardDamage(AFTER_THE_END);
}

/** The members of a shard's file, once that has proved to be the entry's. */
export async function* checkedMembers(path: string, entry: ShardEntry): AsyncGenerator<TarMember> {
  try {
    const mismatch = await entryMismatch(path, entry);
    if (mismatch) throw new ShardDamage(mismatch);
    yield* membersOf(path);
  } catch (error) {
    if (!(error instanceof ShardDamage)) throw explained(error, path);
    throw new InputError(
      `${path} ${error.message}. Copy or write the shard again. Run wiki verify to list all faults.`,
    );
  }
}
