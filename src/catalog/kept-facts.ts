// The facts of earlier shards, set against the catalog's. A scratch database keeps memory flat.
import type { ShardId } from "../model/grid.js";
import type { Catalog } from "../work/catalog.js";
import type { FactId, StoredFact } from "./contents.js";
import { attachScratch } from "./fact-spool.js";

/** The row id of one fact in one earlier shard. */
export type KeptId = number;

/** In place of a winner: no version of the fact is shipped. */
export const WITHDRAWN: KeptId = 0;

/** What the merge needs of an earlier fact. Its bytes are copied later, and only if they are needed. */
export interface EarlierFact {
  kind: string;
  key: string;
  sha256: string;
  revision: number;
  /** Of earlier versions with one revision, the one that stands highest wins. */
  standing: number;
  /** The digest of a `file` fact's photo. */
  asset: string | null;
  /** Of a `commons` or `file` fact. */
  seals: string[];
  /** Of a present `commons` fact: its file's key after redirects, and whether it can be credited. */
  file?: { title: string; usable: boolean };
}

/** A fact of a merged shard. It comes from the catalog unless it is `kept`. */
export interface MergedFact extends Pick<EarlierFact, "kind" | "key" | "sha256" | "asset"> {
  id: FactId;
  kept: KeptId | null;
}

const TABLES = `
  CREATE TABLE kept.members (
    id INTEGER PRIMARY KEY, shard INTEGER, kind TEXT, key TEXT, sha256 TEXT, revision INTEGER,
    standing INTEGER, asset TEXT, seals TEXT, title TEXT, usable INTEGER
  );
  -- Only the keys for which the catalog's fact does not win.
  CREATE TABLE kept.winners (kind TEXT, key TEXT, member INTEGER, PRIMARY KEY (kind, key)) WITHOUT ROWID;
  -- The facts and photos whose bytes are needed, each with a shard that holds it.
  CREATE TABLE kept.wanted (sha256 TEXT PRIMARY KEY, shard INTEGER, key TEXT) WITHOUT ROWID;
  CREATE INDEX kept.wanted_by_shard ON wanted (shard);
  CREATE TABLE kept.bodies (sha256 TEXT UNIQUE, body BLOB)`;

const BEST_FIRST = "revision DESC, standing DESC, sha256, shard";
const CATALOG_ASSET = "iif(facts.kind = 'file', facts.body ->> '$.asset.sha256', NULL)";

/** The contract's rule: the earlier fact wins if ours is absent, older, or only a language not prepared. */
const CHOOSE_WINNERS = `
  INSERT INTO winners SELECT kind, key, id
  FROM (SELECT id, kind, key, sha256, revision,
          row_number() OVER (PARTITION BY kind, key ORDER BY ${BEST_FIRST}) AS rank FROM members) earlier
  LEFT JOIN facts USING (kind, key)
  WHERE rank = 1 AND facts.sha256 IS NOT earlier.sha256 AND (
    facts.rowid IS NULL
    OR iif(typeof(facts.revision) = 'integer', facts.revision, 0) < earlier.revision
    OR status = 'missing' AND body ->> '$.reason' = 'language_not_prepared')`;

export class KeptFacts {
  constructor(private readonly catalog: Catalog) {
    attachScratch(catalog, "kept");
    catalog.exec(TABLES);
  }

  add(shard: ShardId, { kind, key, sha256, revision, standing, asset, seals, file }: EarlierFact): void {
    const values = [shard, kind, key, sha256, revision, standing, asset, JSON.stringify(seals)];
    const described = [file?.title ?? null, Number(file?.usable ?? false)];
    this.catalog.run(
      "INSERT INTO members VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...values,
      ...described,
    );
  }

  /** The statements that choose the winners, once all is added. Each may take seconds. */
  *chooseWinners(): Generator<void> {
    yield this.catalog.exec("CREATE INDEX kept.members_by_shard ON members (shard)");
    yield this.catalog.exec(`CREATE INDEX kept.members_by_key ON members (kind, key, ${BEST_FIRST})`);
    yield this.catalog.exec("CREATE INDEX kept.members_by_title ON members (title) WHERE title IS NOT NULL");
    yield this.catalog.exec(CHOOSE_WINNERS);
  }

  /** Undefined where the catalog's fact wins. */
  winnerOf(kind: string, key: string): KeptId | undefined {
    return this.catalog.value("SELECT member FROM winners WHERE kind = ? AND key = ?", kind, key);
  }

  /** Undefined lets the catalog's fact win. */
  setWinner(kind: string, key: string, winner: KeptId | undefined): void {
    if (winner === undefined) this.catalog.run("DELETE FROM winners WHERE kind = ? AND key = ?", kind, key);
    else this.catalog.run("REPLACE INTO winners VALUES (?, ?, ?)", kind, key, winner);
  }

  /** The files that earlier shards describe, by their keys after redirects. */
  describedFiles(): Iterable<{ title: string }> {
    const sql = "SELECT DISTINCT title FROM members WHERE title > :after ORDER BY title LIMIT 2000";
    return this.catalog.pages(sql, "title", "");
  }

  descriptionsOf(title: string): { key: string; revision: number; usable: number }[] {
    return this.catalog.all("SELECT DISTINCT key, revision, usable FROM members WHERE title = ?", title);
  }

  /** The keys of the descriptions that exist in more than one version. */
  contestedDescriptions(): Iterable<{ key: string }> {
    const sql = `SELECT key FROM members LEFT JOIN facts USING (kind, key)
      WHERE kind = 'commons' AND key > :after GROUP BY key
      HAVING min(members.sha256) <> max(members.sha256) OR min(members.sha256) <> facts.sha256
      ORDER BY key LIMIT 2000`;
    return this.catalog.pages(sql, "key", "");
  }

  /** The earlier versions of a fact, the best first. */
  versionsOf(kind: string, key: string): { id: KeptId; seals: string[] }[] {
    const sql = `SELECT id, seals FROM members WHERE kind = ? AND key = ? ORDER BY ${BEST_FIRST}`;
    const rows = this.catalog.all<{ id: KeptId; seals: string }>(sql, kind, key);
    return rows.map(({ id, seals }) => ({ id, seals: JSON.parse(seals) }));
  }

  /** The catalog's facts that do not win. */
  losers(): FactId[] {
    return this.catalog.values("SELECT facts.rowid FROM winners CROSS JOIN facts USING (kind, key)");
  }

  /** Some of the catalog's facts, as they are before any merge. */
  unmerged(own: Uint32Array): Iterable<MergedFact> {
    const sql = `SELECT kind, facts.key, sha256, ${CATALOG_ASSET} AS asset, value AS id, NULL AS kept
      FROM json_each(?) CROSS JOIN facts ON facts.rowid = value`;
    return this.catalog.iterate(sql, `[${own}]`);
  }

  /** The winners for a shard's earlier keys and for those of its `own` facts, in (kind, key) order. */
  merged(shard: ShardId, own: Uint32Array): Iterable<MergedFact> {
    const sql = `WITH keys AS (
        SELECT kind, facts.key FROM json_each(:own) CROSS JOIN facts ON facts.rowid = value
        UNION SELECT kind, key FROM members WHERE shard = :shard)
      SELECT keys.kind, keys.key, facts.rowid AS id, member AS kept,
        coalesce(members.sha256, facts.sha256) AS sha256, iif(member, asset, ${CATALOG_ASSET}) AS asset
      FROM keys LEFT JOIN winners USING (kind, key) LEFT JOIN facts USING (kind, key)
        LEFT JOIN members ON members.id = member
      WHERE member IS NOT ${WITHDRAWN} ORDER BY keys.kind, keys.key`;
    return this.catalog.iterate(sql, { shard, own: `[${own}]` });
  }

  /** Asks for the bytes of these facts, and of their photos. */
  want(ids: Uint32Array, withText: boolean): void {
    this.catalog.run(
      `INSERT OR IGNORE INTO wanted SELECT iif(is_asset, asset, sha256), shard, members.key
       FROM json_each(?) CROSS JOIN members ON members.id = value, (SELECT 0 AS is_asset UNION SELECT 1)
       WHERE iif(is_asset, asset IS NOT NULL, kind <> 'article' OR ?)`,
      `[${ids}]`,
      Number(withText),
    );
  }

  /** The key of a fact that still waits for bytes from this shard. */
  firstWantedFrom(shard: ShardId): string | undefined {
    return this.catalog.value("SELECT key FROM wanted WHERE shard = ?", shard);
  }

  /** Stores a member if it is wanted. */
  offer(sha256: string, bytes: Buffer): void {
    const isWanted = this.catalog.run("DELETE FROM wanted WHERE sha256 = ?", sha256) > 0;
    if (isWanted) this.catalog.run("INSERT INTO bodies VALUES (?, ?)", sha256, bytes);
  }

  /** Without a body if that was not wanted. */
  fact(id: KeptId): StoredFact {
    const sql = "SELECT kind, key, sha256, body FROM members LEFT JOIN bodies USING (sha256) WHERE id = ?";
    return this.catalog.get(sql, id) as StoredFact;
  }

  asset(sha256: string): Buffer | undefined {
    return this.catalog.value("SELECT body FROM bodies WHERE sha256 = ?", sha256);
  }

  close(): void {
    this.catalog.exec("DETACH kept");
  }
}
