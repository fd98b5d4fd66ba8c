import { openDatabase, type Statement, TEMPORARY } from "../../system/sqlite.js";

/**
 * The digest of each fact in each shard. A planet's do not fit in memory, so they go to a temporary file, and
 * are sorted once.
 */
export class FactDigests {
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
