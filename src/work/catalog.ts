import { existsSync } from "node:fs";
import { join } from "node:path";
import { fingerprintOf } from "../inputs/file-identity.js";
import { CATALOG_VERSION, migrateCatalog, showAsMigrated } from "../migrations/catalog.js";
import { explained, InputError, TryLaterError, withPath } from "../system/errors.js";
import { shellWord } from "../system/shell.js";
import {
  type Database,
  isImmutable,
  openDatabase,
  type Statement,
  TEMPORARY,
  versionOf,
} from "../system/sqlite.js";

export const CATALOG_FILE = "catalog.sqlite";

type Parameters = unknown[];

/**
 * The work directory's SQLite database. The files of src/catalog hold the queries about the job, by topic.
 */
export class Catalog {
  private readonly statements = new Map<string, Statement>();
  /** Those that give only the first column. */
  private readonly plucking = new Map<string, Statement>();
  private hasBatch = false;

  private constructor(
    readonly work: string,
    private readonly database: Database,
    /** Of a file that is read without locks. */
    private readonly fingerprint?: string,
  ) {}

  /** For the holder of the lock. Creates or migrates the catalog. */
  static openForWriting(work: string): Catalog {
    return Catalog.open(work, false, (database, version) => {
      if (version === 0) database.pragma("page_size = 8192");
      database.pragma("journal_mode = WAL");
      // A commit is durable at once: side files are cut back to their checkpoint, and a Commons answer is too
      // dear to lose.
      database.pragma("synchronous = FULL");
      database.pragma("cache_size = -65536");
      database.pragma("wal_autocheckpoint = 8000");
      migrateCatalog(database, version);
    });
  }

  /** Never waits for a running step, and sees what that step has committed. */
  static openForReading(work: string): Catalog {
    const absent = new InputError(
      `No step has run in ${work} yet. Check --work, or start with: wiki run --work ${shellWord(work)}`,
    );
    if (!Catalog.existsIn(work)) throw absent;
    return Catalog.open(work, true, (database, version) => {
      if (version === 0) throw absent;
      showAsMigrated(database, version);
    });
  }

  /** For reading too. Where no step has run yet, it is an empty one in memory. */
  static openForPlanning(work: string): Catalog {
    if (Catalog.isReadableIn(work)) return Catalog.openForReading(work);
    const database = openDatabase(TEMPORARY, "write");
    migrateCatalog(database, 0);
    return new Catalog(work, database);
  }

  static existsIn(work: string): boolean {
    return existsSync(join(work, CATALOG_FILE));
  }

  /** False also for a catalog whose creation was cut short by a kill. */
  static isReadableIn(work: string): boolean {
    if (!Catalog.existsIn(work)) return false;
    const database = openDatabase(join(work, CATALOG_FILE), "read");
    try {
      return versionOf(database) !== 0;
    } finally {
      database.close();
    }
  }

  private static open(
    work: string,
    readonly: boolean,
    prepare: (database: Database, version: number) => void,
  ): Catalog {
    const path = join(work, CATALOG_FILE);
    const fingerprint = readonly && isImmutable(path) ? fingerprintOf(path) : undefined;
    const database = openDatabase(path, readonly ? "read" : "write", { newest: CATALOG_VERSION });
    try {
      prepare(database, versionOf(database));
      return new Catalog(work, database, fingerprint);
    } catch (error) {
      database.close();
      throw withPath(error, work);
    }
  }

  /** Returns the number of rows that changed. */
  run(sql: string, ...parameters: Parameters): number {
    try {
      return this.statement(sql).run(...parameters).changes;
    } catch (error) {
      throw withPath(error, this.work);
    }
  }

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.statement(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.statement(sql).all(...parameters) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: Parameters): Value | undefined {
    return this.statement(sql, true).get(...parameters) as Value | undefined;
  }

  /** The first column of every row. */
  values<Value>(sql: string, ...parameters: Parameters): Value[] {
    return this.statement(sql, true).all(...parameters) as Value[];
  }

  /** Streams rows. Nothing can be written until the loop ends; to write meanwhile, use `pages`. */
  iterate<Row>(sql: string, ...parameters: Parameters): IterableIterator<Row> {
    return this.statement(sql).iterate(...parameters) as IterableIterator<Row>;
  }

  /**
   * Walks a table a page at a time, in flat memory, and allows writing meanwhile.
   * The query ends like `WHERE key > :after ORDER BY key LIMIT 2000`; `first` sorts before every key.
   */
  *pages<Row>(sql: string, key: keyof Row, first: string | number, named: object = {}): Generator<Row> {
    for (let after: unknown = first; ; ) {
      const rows = this.all<Row>(sql, { ...named, after });
      if (rows.length === 0) return;
      yield* rows;
      after = rows[rows.length - 1][key];
    }
  }

  /** Whether a loop over `iterate` is under way. */
  get isStreaming(): boolean {
    return [...this.statements.values()].some((statement) => statement.busy);
  }

  /** Runs several statements, without parameters. */
  exec(sql: string): void {
    this.checkBatch();
    try {
      this.database.exec(sql);
    } catch (error) {
      throw withPath(error, this.work);
    }
  }

  /** All of `work` takes effect, or none. Inside an open batch it commits with that batch. */
  transaction<T>(work: () => T): T {
    this.checkBatch();
    return this.database.transaction(work)();
  }

  /**
   * Opens a batch, unless one is open: a transaction that may span awaits. One that is never committed is
   * dropped.
   */
  begin(): void {
    if (!this.database.inTransaction) this.exec("BEGIN");
    this.hasBatch = true;
  }

  commit(): void {
    if (this.hasBatch) this.exec("COMMIT");
    this.hasBatch = false;
  }

  /**
   * SQLite rolls a batch back by itself when a write fails. Nothing may build on it then, so only `rollback`
   * is allowed.
   */
  get hasLostBatch(): boolean {
    return this.hasBatch && !this.database.inTransaction;
  }

  rollback(): void {
    this.hasBatch = false;
    if (this.database.inTransaction) this.exec("ROLLBACK");
  }

  /** For the end of a reading. In a read-only folder, nothing kept the folder's owner from writing meanwhile. */
  requireUndisturbed(): void {
    if (!this.fingerprint || this.fingerprint === fingerprintOf(join(this.work, CATALOG_FILE))) return;
    throw new TryLaterError(
      "locked",
      `${this.work} has changed while it was being read. Run the command again.`,
    );
  }

  close(): void {
    this.database.close();
  }

  private checkBatch(): void {
    if (!this.hasLostBatch) return;
    throw new TryLaterError(
      "disk",
      `A write to ${this.work} failed, probably because the disk is full. ` +
        "Free some space and run the same command again.",
    );
  }

  private statement(sql: string, firstColumn = false): Statement {
    this.checkBatch();
    const prepared = firstColumn ? this.plucking : this.statements;
    let statement = prepared.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      prepared.set(sql, firstColumn ? statement.pluck() : statement);
    }
    return statement;
  }
}

/** Reads from one consistent view of the catalog, whatever a running step commits meanwhile. */
export async function readCatalog<T>(work: string, read: (catalog: Catalog) => T | Promise<T>): Promise<T> {
  let catalog: Catalog | undefined;
  try {
    catalog = Catalog.openForReading(work);
    catalog.begin();
    const result = await read(catalog);
    catalog.requireUndisturbed();
    return result;
  } catch (error) {
    throw explained(error, work);
  } finally {
    catalog?.close();
  }
}
