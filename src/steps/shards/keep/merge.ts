import { realpathSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import type { StoredFact } from "../../../catalog/contents.js";
import { KeptFacts, type MergedFact } from "../../../catalog/kept-facts.js";
import type { ShardId } from "../../../model/grid.js";
import { articleWithoutText, isAssetPath, type ShardEntry, type ShardFile } from "../../../shards/format.js";
import { entryMismatch, isOnDisk } from "../../../shards/index-file.js";
import type { EarlierShard } from "../../../shards/keep-file.js";
import { Uint32List } from "../../../system/bytes.js";
import { sha256, sha256OfFile } from "../../../system/digest.js";
import { replaceFile } from "../../../system/files.js";
import { inOrder } from "../../../system/in-order.js";
import { hasNumber, numberSet } from "../../../system/number-set.js";
import type { StepContext } from "../../../work/context.js";
import type { ListedShard } from "../list-facts.js";
import { type EarlierMember, earlierFact, readEarlier, refusal, requireOwnName } from "./earlier-members.js";
import { matchPhotosToCredits, withdrawPhotos } from "./photos.js";
import { Replacements } from "./replacements.js";

/** zstd and the disk work on the others while this thread reads one's members. */
const SHARDS_AT_ONCE = 3;
/** In a shard's `order`: the next of its facts from the catalog. */
const FROM_CATALOG = 0;

/** An earlier shard that has been read. */
interface Found {
  /** As it is on the disk. */
  file: ShardFile;
  members: MemberSet;
  /** It has just the members that this run would give it. Those were not added to the kept facts. */
  isOwn: boolean;
}

/**
 * Merges this run with earlier shards. All that is needed of those is read and copied before the first shard
 * is written, so they may be the very files that are replaced.
 */
export class Merge {
  private readonly kept: KeptFacts;
  private readonly replacements: Replacements;
  private readonly earlier: Map<ShardId, EarlierShard>;

  constructor(
    private readonly context: StepContext,
    earlier: EarlierShard[],
    private readonly options: { out: string; withText: boolean },
  ) {
    this.kept = new KeptFacts(context.catalog);
    this.replacements = new Replacements(context.work);
    this.earlier = new Map(earlier.map((each) => [each.shard, each]));
  }

  /** `listed` has every shard of the output, with this run's facts. */
  async sortOut(listed: ListedShard[]): Promise<{ unchanged: ShardEntry[]; changed: ListedShard[] }> {
    const { context, kept } = this;
    const found = new Map<ShardId, Found>();
    const own = new Map(listed.map(({ shard, facts }) => [shard, facts]));
    await this.forEachEarlier("reading earlier shards", async (earlier) => {
      found.set(earlier.shard, await this.read(earlier, own.get(earlier.shard) as Uint32Array));
    });
    await context.forEach(kept.chooseWinners(), () => {});
    await withdrawPhotos(context, kept);
    await matchPhotosToCredits(context, kept);

    const losers = numberSet(kept.losers());
    const unchanged: ShardEntry[] = [];
    const changed: ListedShard[] = [];
    const stage = context.report.stage("merging shards", { total: listed.length, unit: "shards" });
    await context.forEach(listed, (shard) => {
      const before = found.get(shard.shard);
      const bringsNothing = !before || before.isOwn;
      const staysOwn = bringsNothing && !shard.facts.some((id) => hasNumber(losers, id));
      const after = staysOwn ? { shard, members: before?.members } : this.merged(shard);
      if (before && after.members?.equals(before.members)) {
        unchanged.push({ path: shard.path, ...before.file, facts: before.members.facts });
      } else changed.push(after.shard);
      stage.advance();
    });
    return { unchanged, changed };
  }

  /** Copies the earlier facts and photos that these shards will hold. */
  async fetchFor(shards: ListedShard[]): Promise<void> {
    const { context, kept } = this;
    await context.forEach(shards, ({ order }) => order && kept.want(order, this.options.withText));
    await this.forEachEarlier("copying earlier facts", async (earlier) => {
      if (kept.firstWantedFrom(earlier.shard) === undefined) return;
      await readEarlier(earlier, context.signal, (member) => {
        requireOwnName(member);
        kept.offer(member.digest, member.bytes);
      });
      const lacking = kept.firstWantedFrom(earlier.shard);
      if (lacking !== undefined) throw refusal(earlier, `lacks the photo of ${lacking}`);
    });
  }

  /** A shard's facts in their order, given those that come from the catalog. */
  *factsOf({ order }: ListedShard, fromCatalog: Generator<StoredFact>): Generator<StoredFact> {
    if (!order) return yield* fromCatalog;
    for (const id of order) yield id === FROM_CATALOG ? fromCatalog.next().value : this.kept.fact(id);
  }

  asset(digest: string): Buffer | undefined {
    return this.kept.asset(digest);
  }

  async beforeRename({ shard, path }: ListedShard, written: ShardFile): Promise<void> {
    const earlier = this.earlier.get(shard);
    if (earlier && this.liesAt(earlier, path)) await this.replacements.add(earlier.sha256, written.sha256);
  }

  /** An unchanged shard need not be in the output folder, but no other file may stand there in its name. */
  async replaceStaleCopies(unchanged: ShardEntry[]): Promise<void> {
    const entries = new Map(unchanged.map((entry) => [entry.path, entry]));
    for (const earlier of this.earlier.values()) {
      const entry = entries.get(earlier.path);
      const copy = join(this.options.out, earlier.path);
      const hasCopy = isOnDisk(copy) && !this.liesAt(earlier, earlier.path);
      if (!entry || !hasCopy) continue;
      const isStale = await entryMismatch(copy, entry, this.context.signal);
      if (isStale) await replaceFile(copy, (partial) => copyFile(earlier.file, partial));
    }
  }

  close(): void {
    this.kept.close();
  }

  private liesAt({ file }: EarlierShard, path: string): boolean {
    const target = join(this.options.out, path);
    return isOnDisk(target) && realpathSync(target) === realpathSync(file);
  }

  private async forEachEarlier(name: string, work: (earlier: EarlierShard) => Promise<void>): Promise<void> {
    const { context } = this;
    const stage = context.report.stage(name, { total: this.earlier.size, unit: "shards" });
    context.catalog.begin();
    for await (const _ of inOrder(this.earlier.values(), SHARDS_AT_ONCE, work)) {
      stage.advance();
      context.catalog.commit();
      context.catalog.begin();
      context.checkDisk();
    }
    context.catalog.commit();
  }

  private async read(earlier: EarlierShard, own: Uint32Array): Promise<Found> {
    const { kept } = this;
    const file = await this.checkedFile(earlier);
    // Most shards of a repeated run have not changed, and the members' names alone show that.
    if (earlier.facts === own.length) {
      const members = await this.membersIn(earlier);
      const isOwn = members.equals(MemberSet.of(kept.unmerged(own), this.options.withText));
      if (isOwn) return { file, members, isOwn };
    }
    const members = await this.membersIn(earlier, (member) => {
      requireOwnName(member);
      if (!isAssetPath(member.name)) kept.add(earlier.shard, earlierFact(member));
    });
    return { file, members, isOwn: false };
  }

  private async checkedFile(earlier: EarlierShard): Promise<ShardFile> {
    const sha256 = await sha256OfFile(earlier.file, this.context.signal);
    const isKnown = sha256 === earlier.sha256 || this.replacements.has(earlier.sha256, sha256);
    if (!isKnown) throw refusal(earlier, `has the SHA-256 ${sha256}, but the list says ${earlier.sha256}`);
    return { sha256, bytes: statSync(earlier.file).size };
  }

  private async membersIn(earlier: EarlierShard, take?: (member: EarlierMember) => void): Promise<MemberSet> {
    const members = new MemberSet();
    await readEarlier(earlier, this.context.signal, (member) => {
      if (isAssetPath(member.name)) members.addAsset(member.digest);
      else members.addFact(member.digest);
      take?.(member);
    });
    return members;
  }

  private merged(listed: ListedShard): { shard: ListedShard; members: MemberSet } {
    const facts = new Uint32List();
    const order = new Uint32List();
    const winners = this.kept.merged(listed.shard, listed.facts);
    const members = MemberSet.of(winners, this.options.withText, ({ id, kept }) => {
      order.push(kept ?? FROM_CATALOG);
      if (kept === null) facts.push(id);
    });
    return { shard: { ...listed, facts: facts.toArray(), order: order.toArray() }, members };
  }
}

/** Tells whether two shards have the same members, in any order, by the sum of their digests. */
class MemberSet {
  facts = 0;
  private sum = 0n;

  /** The members that these facts will make. `onFact` sees each on the way. */
  static of(facts: Iterable<MergedFact>, withText: boolean, onFact?: (fact: MergedFact) => void): MemberSet {
    const members = new MemberSet();
    const assets = new Set<string>();
    for (const fact of facts) {
      const isEmptied = !withText && fact.kind === "article";
      members.addFact(isEmptied ? sha256(articleWithoutText(fact.key)) : fact.sha256);
      if (fact.asset) assets.add(fact.asset);
      onFact?.(fact);
    }
    for (const asset of assets) members.addAsset(asset);
    return members;
  }

  addFact(digest: string): void {
    this.facts++;
    this.addAsset(digest);
  }

  addAsset(digest: string): void {
    this.sum += BigInt(`0x${digest}`);
  }

  equals(other: MemberSet): boolean {
    return this.facts === other.facts && this.sum === other.sum;
  }
}
