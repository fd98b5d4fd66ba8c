// Reads an earlier shard. What could not be carried over is refused, so that nothing is lost unseen.
import type { EarlierFact } from "../../../catalog/kept-facts.js";
import { whyUnusable } from "../../../places/credit.js";
import { digestInPath, factPath } from "../../../shards/format.js";
import type { EarlierShard } from "../../../shards/keep-file.js";
import type { Member } from "../../../shards/members.js";
import { dig, sealsOf } from "../../../shards/photo-seals.js";
import { membersOf, type TarMember } from "../../../shards/tar-reader.js";
import { ShardDamage } from "../../../shards/zstd-frames.js";
import { sha256 } from "../../../system/digest.js";
import { InputError, messageOf } from "../../../system/errors.js";

export interface EarlierMember extends Member {
  /** As its name gives it. */
  digest: string;
}

export function refusal({ file, path }: EarlierShard, fault: string): InputError {
  return new InputError(
    `${file}, the earlier ${path}, ${fault}. Fetch it again, or take it off the --keep list.`,
  );
}

/** `take` may throw ShardDamage. */
export async function readEarlier(
  earlier: EarlierShard,
  signal: AbortSignal,
  take: (member: EarlierMember) => void,
): Promise<void> {
  try {
    for await (const member of membersOf(earlier.file)) {
      signal.throwIfAborted();
      const name = member.name.startsWith("./") ? member.name.slice(2) : member.name;
      const digest = member.type === "file" ? digestInPath(name) : undefined;
      if (digest) take({ name, digest, bytes: member.bytes });
      else requireFolder(member);
    }
  } catch (error) {
    throw error instanceof ShardDamage ? refusal(earlier, error.message) : error;
  }
}

function requireFolder({ name, type }: TarMember): void {
  const shown = JSON.stringify(name.slice(0, 200));
  const leavesShard = name.startsWith("/") || name.split("/").includes("..");
  if (leavesShard) throw new ShardDamage(`has a member with an absolute path or "..": ${shown}`);
  if (type !== "directory")
    throw new ShardDamage(`has a member that is neither a fact nor a photo: ${shown}`);
}

export function requireOwnName({ name, digest, bytes }: EarlierMember): void {
  if (sha256(bytes) !== digest)
    throw new ShardDamage(`has a member that is not named after the SHA-256 of its content: ${name}`);
}

export function earlierFact({ name, digest, bytes }: EarlierMember): EarlierFact {
  try {
    const fact = JSON.parse(bytes.toString()) ?? {};
    const { kind, key, status, revision, reason, proof, asset } = fact;
    const hasKey = typeof kind === "string" && typeof key === "string";
    if (!hasKey || name !== factPath(kind, digest)) throw new Error("it lacks its kind or a key");
    const photo = kind === "file" ? dig(asset, "sha256") : undefined;
    const isConfirmedAbsent = proof !== undefined && reason !== "language_not_prepared";
    return {
      kind,
      key,
      sha256: digest,
      revision: Number.isInteger(revision) ? revision : 0,
      standing: status === "present" ? 2 : Number(isConfirmedAbsent),
      asset: photo === undefined ? null : checkedDigest(photo),
      seals: sealsOf(fact),
      file:
        kind === "commons" && status === "present"
          ? { title: `File:${fact.filename}`, usable: !whyUnusable(fact) }
          : undefined,
    };
  } catch (error) {
    throw new ShardDamage(`has a member that is not a valid fact: ${name} (${messageOf(error)})`);
  }
}

function checkedDigest(value: unknown): string {
  if (typeof value === "string" && /^[0-9a-f]{64}$/.test(value)) return value;
  throw new Error("its asset has no SHA-256");
}
