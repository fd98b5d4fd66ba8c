import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Fact } from "../../model/facts.js";
import { COMMON_SHARD, type ShardId } from "../../model/grid.js";
import { byCodePoint } from "../../model/titles.js";
import {
  assetPath,
  factPath,
  INDEX_NAME,
  isAssetPath,
  type ShardEntry,
  type ShardIndex,
  shardAt,
  shardPath,
} from "../../shards/format.js";
import { entryMismatch, isOnDisk, readShardIndex } from "../../shards/index-file.js";
import { readKeepFile } from "../../shards/keep-file.js";
import { membersOf, type TarMember } from "../../shards/tar-reader.js";
import { ShardDamage } from "../../shards/zstd-frames.js";
import { filesOfCells } from "../../steps/shards/stale-cells.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { type ProgressEvent, Reporter } from "../../system/progress.js";
import { openDatabase, type Statement, TEMPORARY } from "../../system/sqlite.js";
import { type Classes, ClosureRules } from "./closure-rules.js";
import { checkedFact, nameOf } from "./fact-rules.js";
import { type Complain, type Fault, Faults } from "./faults.js";
import { CreditRules, PhotoRules } from "./photo-rules.js";

const REQUIRED_COUNTS = ["subjects", "subjects_in_common", "subjects_without_link"];

export interface VerifyOptions {
  out: string;
  /** The file of `shards --keep`. A shard that is not in the folder is read from where that has it. */
  keep?: string;
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export interface VerifyResult {
  out: string;
  shards: number;
  /** Summed over the shards, as are the assets. */
  facts: number;
  assets: number;
  fault_count: number;
  /** The first of each rule. */
  faults: Fault[];
  /** Shipped photos that cannot be credited, each once. They are a warning, not a fault. */
  uncredited_photos: number;
}

/** Checks an output folder against every rule of its readers. */
export async function verifyShards({ out, keep, signal, onProgress }: VerifyOptions): Promise<VerifyResult> {
  if (isOnDisk(out))
    throw new InputError(
      `${out} is a file, and wiki verify checks only folders of shards. Give the folder that wiki shards has written.`,
    );
  const index = readShardIndex(out);
  const report = new Reporter("verify", onProgress);
  const faults = new Faults();
  const shards = checkedEntries(out, index, faults);
  const stage = report.stage("reading shards", {
    total: shards.reduce((sum, [, { bytes }]) => sum + bytes, 0),
    unit: "bytes",
  });
  const kept = new Map(keep === undefined ? [] : readKeepFile(keep).map(({ path, file }) => [path, file]));
  const fileOf = ({ path }: ShardEntry): string =>
    (isOnDisk(join(out, path)) ? undefined : kept.get(path)) ?? join(out, path);
  const checker = new ShardChecker(fileOf, signal);
  try {
    for (const [shard, entry] of shards) {
      await checker.check(shard, entry, faults.about(entry.path));
      stage.advance(entry.bytes);
    }
    for (const { name, first, other } of checker.digests.conflicts()) {
      faults.about(shardPath(other))("same_bytes", `${name} differs from its copy in ${shardPath(first)}`);
    }
  } finally {
    checker.digests.close();
  }
  if (shards.some(([, entry]) => !isOnDisk(fileOf(entry)))) {
    report.info(
      "The shards step lists a shard without writing it if --keep finds it unchanged or --done names it. " +
        "Give verify the same --keep, or copy those shards into the folder.",
    );
  }
  if (faults.counts.closure && index.counts.unresolved_entity) {
    report.info(
      `${INDEX_NAME} counts unresolved entities. They may be the ones that the shards lack. ` +
        "Run wiki failures to see why.",
    );
  }
  if (checker.credits.count > 0) report.warn(checker.credits.warning());
  const faultCount = Object.values(faults.counts).reduce((sum, count) => sum + count, 0);
  return {
    out,
    shards: shards.length,
    ...checker.totals,
    fault_count: faultCount,
    faults: faults.listed,
    uncredited_photos: checker.credits.count,
  };
}

/** The entries that name a shard, each once, the common one first. */
function checkedEntries(
  out: string,
  { shards, counts }: ShardIndex,
  faults: Faults,
): [ShardId, ShardEntry][] {
  const fault = (text: string): void => faults.about(INDEX_NAME)("index", text);
  const entries = new Map<ShardId, ShardEntry>();
  let previous = Number.NEGATIVE_INFINITY;
  for (const entry of shards) {
    const shard = shardAt(entry.path);
    if (shard === undefined) fault(`lists ${entry.path}, which is not the name of a shard`);
    else if (entries.has(shard)) fault(`lists ${entry.path} twice`);
    else {
      if (shard < previous) fault(`lists ${entry.path} out of order`);
      entries.set(shard, entry);
      previous = shard;
    }
  }
  if (!entries.has(COMMON_SHARD)) fault(`does not list ${shardPath(COMMON_SHARD)}`);
  for (const name of REQUIRED_COUNTS.filter((name) => !(name in counts))) fault(`lacks the count ${name}`);
  const listed = new Set(shards.map(({ path }) => path));

  for (const path of [...readdirSync(out), ...filesOfCells(out)]) {
    if (path.endsWith(".tar.zst") && !listed.has(path))
      faults.about(path)("index", `is not listed in ${INDEX_NAME}`);
  }
  return [...entries].sort(([a], [b]) => a - b);
}

class ShardChecker {
  readonly digests = new FactDigests();
  readonly credits = new CreditRules();
  readonly totals = { facts: 0, assets: 0 };
  private classes?: Classes;

  constructor(
    private readonly fileOf: (entry: ShardEntry) => string,
    private readonly signal?: AbortSignal,
  ) {}

  async check(shard: ShardId, entry: ShardEntry, complain: Complain): Promise<void> {
    const mismatch = await entryMismatch(this.fileOf(entry), entry, this.signal);
    if (mismatch) complain("digest", mismatch);
    if (!isOnDisk(this.fileOf(entry))) return;
    try {
      await this.checkMembers(shard, entry, complain);
    } catch (error) {
      if (!(error instanceof ShardDamage)) throw error;
      complain("archive", error.message);
    }
  }

  private async checkMembers(shard: ShardId, entry: ShardEntry, complain: Complain): Promise<void> {
    const photos = new PhotoRules(complain);
    const closure = new ClosureRules(complain);
    let previous: Fact | undefined;
    let facts = 0;
    for await (const member of membersOf(this.fileOf(entry))) {
      this.signal?.throwIfAborted();
      if (!checkHeader(member, complain)) continue;
      const { name, bytes } = member;
      const digest = sha256(bytes);
      if (isAssetPath(name)) {
        if (name !== assetPath(digest))
          complain("member", `${name} is not named after the SHA-256 of its content`);
        photos.takeAsset(name.slice(assetPath("").length), bytes.length);
        this.totals.assets++;
        continue;
      }
      facts++;
      this.totals.facts++;
      const fact = checkedFact(name, bytes, complain);
      if (!fact) continue;
      if (name !== factPath(fact.kind, digest))
        complain("member", `${name} is not named after its kind and the SHA-256 of its content`);
      const order = previous
        ? byCodePoint(previous.kind, fact.kind) || byCodePoint(previous.key, fact.key)
        : -1;
      if (order >= 0)
        complain(
          "order",
          `${nameOf(fact)} is ${order === 0 ? "repeated" : `after ${nameOf(previous as Fact)}`}`,
        );
      previous = fact;
      this.digests.add(nameOf(fact), digest, shard);
      photos.takeFact(fact);
      closure.takeFact(fact);
      this.credits.takeFact(fact);
    }
    if (facts !== entry.facts) complain("index", `has ${facts} facts, but ${INDEX_NAME} says ${entry.facts}`);
    if (shard === COMMON_SHARD) this.classes = { entities: closure.entities, followed: new Set() };
    photos.end();
    closure.end(this.classes);
  }
}

/** Returns whether the member is a file. */
function checkHeader({ name, type, mode, uid, gid, mtime }: TarMember, complain: Complain): boolean {
  const isFile = type === "file";
  if (!isFile) complain("member", `${name} is not a regular file`);
  else if (mode !== 0o644) complain("member", `${name} has mode ${mode.toString(8)}, not 644`);
  else if (uid !== 0 || gid !== 0 || mtime !== 0)
    complain("member", `${name} has an owner or a time that is not 0`);
  return isFile;
}

/**
 * The digest of each fact in each shard. A planet's do not fit in memory, so they go to a temporary file, and
 * are sorted once.
 */
class FactDigests {
  private readonly database = openDatabase(TEMPORARY, "write");
  private readonly insert: Statement;

  constructor() {
    this.database.exec(
      "PRAGMA journal_mode = OFF; CREATE TABLE seen (name TEXT, digest INTEGER, shard INTEGER); BEGIN",
    );
    this.insert = this.database.prepare("INSERT INTO seen VALUES (?, ?, ?)");
  }

  /** 52 bits of the digest tell two versions of one fact apart. */
  add(name: string, sha256: string, shard: number): void {
    this.insert.run(name, Number.parseInt(sha256.slice(0, 13), 16), shard);
  }

  /** Each fact that has other bytes in one shard than in the first that holds it. */
  *conflicts(): Generator<{ name: string; first: number; other: number }> {
    type Row = [name: string, digest: number, shard: number];
    const sql = `SELECT name, digest, min(shard) FROM seen
      WHERE name IN (SELECT name FROM seen GROUP BY name HAVING min(digest) <> max(digest))
      GROUP BY name, digest ORDER BY 1, 3`;
    let first: Row | undefined;
    for (const row of this.database.prepare(sql).raw().iterate() as Iterable<Row>) {
      if (first?.[0] === row[0]) yield { name: row[0], first: first[2], other: row[2] };
      else first = row;
    }
  }

  close(): void {
    this.database.close();
  }
}
