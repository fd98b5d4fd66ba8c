import { join } from "node:path";
import type Database from "better-sqlite3";
import { parsedOrUndefined } from "../../dumps/json-scan.js";
import { fileKey } from "../../model/commons-names.js";
import { type Fact, isObject } from "../../model/facts.js";
import { BASE_LANGUAGES } from "../../model/languages.js";
import { counted } from "../../model/units.js";
import { rankOfFame } from "../../places/rank.js";
import { isAssetPath, type ShardEntry, type ShardIndex } from "../../shards/format.js";
import { isOnDisk } from "../../shards/index-file.js";
import { readListedShards } from "../../shards/open.js";
import { dig } from "../../shards/photo-seals.js";
import { keysNamedBy } from "../../shards/subject-facts.js";
import { checkedMembers } from "../../shards/tar-reader.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import type { Reporter } from "../../system/progress.js";
import type { Side, SideName } from "./compare.js";

export interface ShardFolder {
  path: string;
  index: ShardIndex;
}

export function openFolder(path: string): ShardFolder {
  return { path, index: readListedShards(path) };
}

/** `shards --keep` lists an unchanged shard without writing it, so `other` may be the one that has it. */
export async function attachShards(
  database: Database.Database,
  name: SideName,
  { path, index }: ShardFolder,
  { other, report, signal }: { other: ShardFolder; report: Reporter; signal?: AbortSignal },
): Promise<Side> {
  const inOther = new Map(other.index.shards.map((entry) => [entry.sha256, join(other.path, entry.path)]));
  const fileOf = (entry: ShardEntry): string => {
    const own = join(path, entry.path);
    return [own, inOther.get(entry.sha256) ?? own].find(isOnDisk) ?? own;
  };
  const total = index.shards.reduce((sum, { bytes }) => sum + bytes, 0);
  const stage = report.stage(`reading the ${name} shards`, { total, unit: "bytes" });
  const tables = new ShardTables(database, name, index.languages);
  for (const entry of index.shards) {
    const file = fileOf(entry);
    for await (const member of checkedMembers(file, entry)) {
      signal?.throwIfAborted();
      if (member.type !== "file" || isAssetPath(member.name)) continue;
      const fact = parsedOrUndefined(member.bytes.toString());
      if (!isObject(fact) || typeof fact.key !== "string")
        throw new InputError(
          `${file}: ${member.name} is not a valid fact. Run wiki verify to list all faults.`,
        );
      tables.add(fact as Fact);
    }
    stage.advance(entry.bytes);
  }
  const { languages, strayPhotos } = tables.finish();
  if (strayPhotos > 0)
    report.warn(
      `${path} has ${counted(strayPhotos, "photo")} that no place uses. These photos are not compared.`,
    );
  return {
    path,
    languages,
    placeFields: { item: (alias) => `${alias}.content`, photo: (alias) => `${alias}.photo` },
    hasPhoto: (alias) => `${alias}.photo NOT NULL`,
    textFields: { article: (alias) => `${alias}.summary` },
  };
}

/** `mentions` says which keys a subject, an article or a category names. */
const gathered = (side: SideName): string => `
  CREATE TABLE ${side}.subjects (id TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE ${side}.entities (id TEXT PRIMARY KEY, name TEXT, rank REAL, content TEXT) WITHOUT ROWID;
  CREATE TABLE ${side}.articles (key TEXT PRIMARY KEY, language TEXT, title TEXT, content TEXT) WITHOUT ROWID;
  CREATE TABLE ${side}.files (key TEXT PRIMARY KEY, content TEXT) WITHOUT ROWID;
  CREATE TABLE ${side}.mentions (owner TEXT, key TEXT, PRIMARY KEY (owner, key)) WITHOUT ROWID;`;

/** A place's photos are those that it names, and those that its articles and its category name. */
const derived = (side: SideName): string => `
  CREATE TABLE ${side}.photos (place TEXT, key TEXT, content TEXT, PRIMARY KEY (place, key)) WITHOUT ROWID;
  INSERT OR IGNORE INTO ${side}.photos
    SELECT id, file.key, content FROM ${side}.subjects
    CROSS JOIN ${side}.mentions AS own ON own.owner = id
    LEFT JOIN ${side}.mentions AS further ON further.owner = own.key
    CROSS JOIN ${side}.files AS file ON file.key = coalesce(further.key, own.key);

  CREATE TABLE ${side}.texts (fid INTEGER PRIMARY KEY, place TEXT, language TEXT, title TEXT, summary TEXT);
  INSERT INTO ${side}.texts
    SELECT NULL, id, language, min(title), group_concat(content ORDER BY content) FROM ${side}.subjects
    CROSS JOIN ${side}.mentions ON owner = id CROSS JOIN ${side}.articles USING (key) GROUP BY id, language;
  CREATE UNIQUE INDEX ${side}.texts_by_place ON texts (place, language);

  CREATE TABLE ${side}.places (
    fid INTEGER PRIMARY KEY, id TEXT UNIQUE, name TEXT, kind TEXT, rank REAL, content TEXT, photo TEXT
  );
  INSERT INTO ${side}.places
    SELECT NULL, id, coalesce(name, (SELECT min(title) FROM ${side}.texts WHERE place = id)), NULL,
      coalesce(rank, 0), content,
      (SELECT group_concat(content ORDER BY content) FROM ${side}.photos WHERE place = id)
    FROM ${side}.subjects LEFT JOIN ${side}.entities USING (id);`;

function digestOf(...values: unknown[]): string {
  return sha256(JSON.stringify(values)).slice(0, 12);
}

function textOrNull(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}

/** Turns a folder's facts into the tables of a Side. They lie in a temporary file, for a planet's sake. */
class ShardTables {
  private readonly insert: Record<"subject" | "entity" | "article" | "file" | "mention", Database.Statement>;

  constructor(
    private readonly database: Database.Database,
    private readonly side: SideName,
    private readonly languages: readonly string[] = BASE_LANGUAGES,
  ) {
    database.exec(`ATTACH '' AS ${side}; PRAGMA ${side}.cache_size = -65536; BEGIN; ${gathered(side)}`);
    // Many shards may hold one fact.
    const into = (table: string, values: string): Database.Statement =>
      database.prepare(`INSERT OR IGNORE INTO ${side}.${table} VALUES (${values})`);
    this.insert = {
      subject: into("subjects", "?"),
      entity: into("entities", "?, ?, ?, ?"),
      article: into("articles", "?, ?, ?, ?"),
      file: into("files", "?, ?"),
      mention: into("mentions", "?, ?"),
    };
  }

  add(fact: Fact): void {
    if (fact.status !== "present") return;
    const { kind, key, identity } = fact;
    if (kind === "link") {
      this.insert.subject.run(String(identity));
      this.addMentions(String(identity), keysNamedBy(fact));
    } else if (kind === "entity" && key === identity) this.addEntity(fact);
    else if (kind === "article" && fact.lead_html) this.addArticle(fact);
    else if (kind === "category") this.addMentions(key, membersOf(fact));
    else if (kind === "file") this.insert.file.run(key, digestOf(dig(fact.asset, "sha256")));
  }

  /** Gives the languages that have a text, and the count of the photos that belong to no place. */
  finish(): { languages: string[]; strayPhotos: number } {
    const { database, side } = this;
    database.exec(`${derived(side)} COMMIT`);
    const values = (sql: string): unknown[] => database.prepare(sql).pluck().all();
    const [strayPhotos] = values(
      `SELECT count(*) FROM ${side}.files WHERE content NOT IN (SELECT content FROM ${side}.photos)`,
    );
    const languages = values(`SELECT DISTINCT language FROM ${side}.texts ORDER BY 1`);
    return { languages: languages as string[], strayPhotos: strayPhotos as number };
  }

  private addEntity(fact: Fact): void {
    const [labels, sitelinks, claims] = ["labels", "sitelinks", "claims"].map((name) =>
      dig(fact.entity, name),
    );
    const names = [...this.languages, "mul"].map((language) => dig(labels, language, "value"));
    const rank = rankOfFame(Object.keys(sitelinks ?? {}).length);
    this.insert.entity.run(
      fact.key,
      textOrNull(names.find(Boolean)),
      rank,
      digestOf(labels, sitelinks, claims),
    );
    this.addMentions(fact.key, keysNamedBy(fact));
  }

  private addArticle(fact: Fact): void {
    const { key, language, title, lead_html: lead } = fact;
    const { changes } = this.insert.article.run(
      key,
      String(language),
      textOrNull(title),
      digestOf(title, lead),
    );
    if (changes > 0) this.addMentions(key, keysNamedBy(fact));
  }

  private addMentions(owner: string, keys: string[]): void {
    for (const key of keys) this.insert.mention.run(owner, key);
  }
}

function membersOf({ members }: Fact): string[] {
  return Array.isArray(members) ? members.map((member) => fileKey(String(dig(member, "title")))) : [];
}
