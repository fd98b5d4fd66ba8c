import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { Uint32List } from "../system/bytes.js";
import type { Catalog } from "../work/catalog.js";
import type { FactId, StoredFact } from "./contents.js";

/**
 * A stretch is this many neighbouring rows of the catalog: few enough to stay in memory while they are
 * copied.
 */
const STRETCH_ROWS = 2 ** 15;
const COPIES_A_STRETCH = 2 ** 32;

/** A generous mean, since it counts the catalog's other tables too. */
export function bytesAFact(catalog: Catalog): number {
  const sql = `SELECT page_count * page_size / coalesce((SELECT max(rowid) FROM facts), 1)
    FROM pragma_page_count, pragma_page_size`;
  return catalog.value(sql) as number;
}

/**
 * Copies of facts, in an order that a disk can serve. A shard's facts lie all over the catalog, and fetching
 * them one by one would wait for the disk at each. So each stretch of the catalog is read once, and its facts
 * are copied in the order in which they are wanted. Reading them back then only moves forward in each
 * stretch.
 */
export class FactSpool {
  /** The number of copies. */
  readonly size: number;
  /** For each list, the row ids of its copies. */
  private readonly copies: Float64Array[];
  /** For each stretch, its facts in the order in which they are wanted. */
  private readonly wanted: (Uint32List | undefined)[] = [];

  constructor(
    private readonly catalog: Catalog,
    lists: ArrayLike<FactId>[],
  ) {
    this.size = lists.reduce((sum, list) => sum + list.length, 0);
    this.copies = lists.map((list) => Float64Array.from(list, (id) => this.want(id)));
    attachScratch(catalog, "spool");
    catalog.exec("CREATE TABLE spool.copies (kind TEXT, key TEXT, sha256 TEXT, body BLOB)");
  }

  /** Copies all that is wanted, and yields the number of facts after each stretch. */
  *fill(): Generator<number> {
    for (const [stretch, list] of this.wanted.entries()) {
      if (!list) continue;
      const first = stretch * STRETCH_ROWS;
      // Only to read the stretch's pages in their order.
      this.catalog.value(
        "SELECT count(*) FROM facts NOT INDEXED WHERE rowid >= ? AND rowid < ?",
        first,
        first + STRETCH_ROWS,
      );
      yield this.catalog.run(
        `INSERT INTO copies (rowid, kind, key, sha256, body)
         SELECT ? + wanted.key, kind, facts.key, sha256, CAST(body AS BLOB)
         FROM json_each(?) wanted CROSS JOIN facts ON facts.rowid = value`,
        BigInt(stretch * COPIES_A_STRETCH),
        `[${list.toArray()}]`,
      );
    }
    this.wanted.length = 0;
  }

  /** The facts of one of the lists. */
  *facts(list: number): Generator<StoredFact> {
    for (const copy of this.copies[list]) {
      yield this.catalog.get(
        "SELECT kind, key, sha256, body FROM copies WHERE rowid = ?",
        copy,
      ) as StoredFact;
    }
  }

  close(): void {
    this.catalog.exec("DETACH spool");
  }

  private want(id: FactId): number {
    const stretch = Math.floor(id / STRETCH_ROWS);
    this.wanted[stretch] ??= new Uint32List();
    const list = this.wanted[stretch];
    list.push(id);
    return stretch * COPIES_A_STRETCH + list.length - 1;
  }
}

/** Attaches an empty database on the work directory's disk. `DETACH name` frees its space. */
export function attachScratch(catalog: Catalog, name: string): void {
  const path = resolve(catalog.work, `shards.${name}`);
  rmSync(path, { force: true });
  catalog.run(`ATTACH ? AS ${name}`, path);
  for (const pragma of [
    "page_size = 16384",
    "journal_mode = MEMORY",
    "synchronous = OFF",
    "cache_size = -32768",
  ]) {
    catalog.exec(`PRAGMA ${name}.${pragma}`);
  }
  // SQLite refuses the first write to a file that has lost its name.
  catalog.exec(`PRAGMA ${name}.user_version = 1`);
  // Without a name, its space is freed also when the step fails or the process dies.
  rmSync(path);
}
