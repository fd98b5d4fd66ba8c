import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { Uint32List } from "../system/bytes.js";
import type { FactId, StoredFact } from "./contents.js";
import type { Catalog } from "./database.js";

const SPOOL_FILE = "shards.spool";
/** A stretch is this many neighbouring rows of the catalog: few enough to stay in memory while they are copied. */
const STRETCH_ROWS = 2 ** 15;
const PLACES_A_STRETCH = 2 ** 32;

/** A fact's row id in the spool. */
export type SpoolPlace = number;

/**
 * Copies of facts, in an order that a disk can serve. A shard's facts lie all over the catalog, and fetching them one by one would
 * wait for the disk at each. So each stretch of the catalog is read once, and its facts are copied in the order in which they are
 * wanted. Reading them back then only moves forward in each stretch.
 */
export class FactSpool {
  private readonly wanted: (Uint32List | undefined)[] = [];

  constructor(private readonly catalog: Catalog) {
    const path = resolve(catalog.work, SPOOL_FILE);
    rmSync(path, { force: true });
    catalog.run("ATTACH ? AS spool", path);
    catalog.exec(`PRAGMA spool.page_size = 16384; PRAGMA spool.journal_mode = MEMORY; PRAGMA spool.synchronous = OFF;
      PRAGMA spool.cache_size = -32768; CREATE TABLE spool.copies (kind TEXT, key TEXT, sha256 TEXT, body BLOB)`);
    // Without a name, its space is freed when the catalog closes or the process dies.
    rmSync(path);
  }

  /** Notes that these facts are wanted next, and says where they will be. */
  want(facts: ArrayLike<FactId>): ArrayLike<SpoolPlace> {
    return Float64Array.from(facts, (id) => {
      const stretch = Math.floor(id / STRETCH_ROWS);
      const list = this.wanted[stretch] ?? new Uint32List();
      this.wanted[stretch] = list;
      list.push(id);
      return stretch * PLACES_A_STRETCH + list.length - 1;
    });
  }

  /** Copies all that is wanted, and yields the number of facts after each stretch. */
  *fill(): Generator<number> {
    for (const [stretch, list] of this.wanted.entries()) {
      if (!list) continue;
      const first = stretch * STRETCH_ROWS;
      // Only to read the stretch's pages in their order.
      this.catalog.value("SELECT count(*) FROM facts NOT INDEXED WHERE rowid >= ? AND rowid < ?", first, first + STRETCH_ROWS);
      yield this.catalog.run(
        `INSERT INTO copies (rowid, kind, key, sha256, body)
         SELECT ? + wanted.key, kind, facts.key, sha256, CAST(body AS BLOB) FROM json_each(?) wanted CROSS JOIN facts ON facts.rowid = value`,
        ...[BigInt(stretch * PLACES_A_STRETCH), `[${list.toArray()}]`],
      );
    }
    this.wanted.length = 0;
  }

  *facts(places: ArrayLike<SpoolPlace>): Generator<StoredFact> {
    for (let at = 0; at < places.length; at++) {
      yield this.catalog.get("SELECT kind, key, sha256, body FROM copies WHERE rowid = ?", places[at]) as StoredFact;
    }
  }
}
