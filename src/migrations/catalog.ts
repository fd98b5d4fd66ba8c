import type { Database } from "../system/sqlite.js";

const VERSION_1 = `
  -- Bookkeeping, for every command that writes to the work directory.

  CREATE TABLE steps (
    name TEXT PRIMARY KEY, done INTEGER NOT NULL, started_at TEXT NOT NULL, updated_at TEXT NOT NULL,
    seconds REAL NOT NULL, progress TEXT, result TEXT, error TEXT
  ) WITHOUT ROWID;

  -- Small JSON values that a step keeps between calls.
  CREATE TABLE notes (step TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (step, name)) WITHOUT ROWID;

  -- The file that a step began with in each role. sha256 is null until the hash that runs beside the scan is
  -- done.
  CREATE TABLE inputs (
    step TEXT, role TEXT, path TEXT NOT NULL, fingerprint TEXT NOT NULL, probe TEXT NOT NULL, sha256 TEXT,
    damaged INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (step, role)
  ) WITHOUT ROWID;

  CREATE TABLE digests (fingerprint TEXT PRIMARY KEY, sha256 TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE scans (
    step TEXT, name TEXT, done INTEGER NOT NULL, position TEXT NOT NULL, carry BLOB NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (step, name)
  );

  CREATE TABLE failures (
    kind TEXT, key TEXT, step TEXT NOT NULL, reason TEXT NOT NULL, detail TEXT NOT NULL,
    PRIMARY KEY (kind, key)
  ) WITHOUT ROWID;

  -- What the shards hold. body is the fact's bytes, and sha256 their digest. revision is null unless it is a
  -- number.

  CREATE TABLE facts (
    kind TEXT NOT NULL, key TEXT NOT NULL, step TEXT NOT NULL, status TEXT NOT NULL, identity TEXT,
    revision INTEGER,
    sha256 TEXT NOT NULL, body TEXT NOT NULL
  );
  CREATE UNIQUE INDEX facts_by_key ON facts (kind, key);

  -- The subjects file as import read it. wikidata and wikipedia are link keys.

  CREATE TABLE objects (
    id INTEGER PRIMARY KEY, osm TEXT NOT NULL, wikidata TEXT, wikipedia TEXT, peak INTEGER NOT NULL,
    west REAL, south REAL, east REAL, north REAL
  );

  CREATE TABLE placements (shard INTEGER, object INTEGER, PRIMARY KEY (shard, object)) WITHOUT ROWID;

  -- The placements of each shard, counted.
  CREATE TABLE shard_sizes (shard INTEGER PRIMARY KEY, subjects INTEGER NOT NULL);

  -- One row for each distinct tag. step is the one that gave it a link fact, or null. item is the number of
  -- an identity that is an item. entities and articles are JSON lists of the keys that the link brings,
  -- besides its item's locales and articles.
  CREATE TABLE links (
    key TEXT PRIMARY KEY, step TEXT, identity TEXT, item INTEGER, entities TEXT, articles TEXT
  ) WITHOUT ROWID;

  -- The items that were read from the Wikidata dump: the subjects and their closure. Lists are JSON, of item
  -- numbers or article keys. An item is complete when every record of it in the dump has been seen.

  CREATE TABLE items (
    id INTEGER PRIMARY KEY, step TEXT NOT NULL, complete INTEGER NOT NULL, revision INTEGER NOT NULL,
    instance_of TEXT NOT NULL, subclass_of TEXT NOT NULL, country TEXT NOT NULL, located_in TEXT NOT NULL,
    articles TEXT NOT NULL
  );

  CREATE TABLE unreadable_items (id INTEGER PRIMARY KEY, step TEXT NOT NULL, detail TEXT NOT NULL);

  -- Sitelinks that a tag may name.
  CREATE TABLE sitelinks (site TEXT, title TEXT, item INTEGER, revision INTEGER);

  -- The items that links lead to. locales is a JSON list of entity keys, null until the closure is complete.
  CREATE TABLE places (id INTEGER PRIMARY KEY, step TEXT NOT NULL, locales TEXT);

  CREATE TABLE classes (id INTEGER PRIMARY KEY, step TEXT NOT NULL);

  -- What articles has asked of the snapshots and the langlinks dumps, and found. round is the scan that looks
  -- or looked for it.

  -- is_article is 0 for a title that a tag may or may not mean.
  CREATE TABLE wanted_titles (
    language TEXT, title TEXT, round INTEGER, is_article INTEGER NOT NULL, PRIMARY KEY (language, title)
  ) WITHOUT ROWID;

  -- The best record of each page. It has the reason and the detail of a fault, or an article: as JSON, or as
  -- the key of a fact made of it.
  CREATE TABLE pages (
    language TEXT NOT NULL, pageid INTEGER NOT NULL, revision INTEGER NOT NULL, title TEXT NOT NULL,
    qid TEXT, reason TEXT, detail TEXT, fact TEXT, article TEXT, UNIQUE (language, pageid)
  );

  CREATE TABLE page_names (
    language TEXT, name TEXT, pageid INTEGER, PRIMARY KEY (language, name, pageid)
  ) WITHOUT ROWID;

  -- titles is a JSON object, by language.
  CREATE TABLE langlinks (
    language TEXT, pageid INTEGER, round INTEGER, titles TEXT NOT NULL, PRIMARY KEY (language, pageid)
  ) WITHOUT ROWID;

  CREATE TABLE selected (identity TEXT PRIMARY KEY) WITHOUT ROWID;

  -- What was asked of Commons for each identity. kind is category, commons or file.

  CREATE TABLE requests (identity TEXT, kind TEXT, key TEXT, PRIMARY KEY (identity, kind, key)) WITHOUT ROWID;
  CREATE INDEX requests_by_key ON requests (kind, key);

  -- The asset that was downloaded for each upload of a file, whether or not a fact came of it.
  CREATE TABLE downloads (
    pageid INTEGER, sha1 TEXT, timestamp TEXT, sha256 TEXT NOT NULL, PRIMARY KEY (pageid, sha1, timestamp)
  ) WITHOUT ROWID;
`;

const VERSION_2 = `
  -- How often what the shards hold ("facts"), and what only places need ("details"), has changed.
  CREATE TABLE changes (name TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;

  -- When Commons last gave or confirmed a fact, in milliseconds since 1970.
  CREATE TABLE checks (kind TEXT, key TEXT, at INTEGER NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID;

  -- What places need besides the facts. A job of version 1 has none of it. extent and tags are JSON.
  CREATE TABLE object_details (id INTEGER PRIMARY KEY, lon REAL, lat REAL, extent TEXT, tags TEXT);

  -- details is an ItemDetails, as JSON.
  CREATE TABLE item_details (id INTEGER PRIMARY KEY, details TEXT NOT NULL);

  -- The lead of each page that has an article, without all that is not prose. license is JSON.
  CREATE TABLE page_details (
    language TEXT NOT NULL, pageid INTEGER NOT NULL, revision INTEGER NOT NULL, title TEXT NOT NULL, qid TEXT,
    url TEXT NOT NULL, license TEXT NOT NULL, prose TEXT NOT NULL, UNIQUE (language, pageid)
  );

  -- The requests that only --main-photos has made, and that it may therefore take back.
  CREATE TABLE main_requests (identity TEXT, kind TEXT, key TEXT, PRIMARY KEY (identity, kind, key))
    WITHOUT ROWID;

  -- What the APIs have answered besides items and pages. answer is JSON.
  CREATE TABLE answers (
    kind TEXT, key TEXT, step TEXT NOT NULL, answer TEXT NOT NULL, PRIMARY KEY (kind, key)
  ) WITHOUT ROWID;
`;

/** Corpus commands keep their failure rows here too, and no shard counts those. */
const isShipped = (row: string): string => `${row}.step IN ('import', 'articles', 'commons')`;

const COUNTED_IN_VERSION_2: [counter: string, event: string, table: string, condition?: string][] = [
  ["facts", "INSERT", "facts"],
  ["facts", "UPDATE", "facts", "old.sha256 <> new.sha256"],
  ["facts", "DELETE", "facts"],
  ["facts", "INSERT", "requests"],
  ["facts", "DELETE", "requests"],
  ["facts", "INSERT", "failures", isShipped("new")],
  ["facts", "DELETE", "failures", isShipped("old")],
  ["details", "INSERT", "object_details"],
  ["details", "INSERT", "item_details"],
  ["details", "INSERT", "page_details"],
];

const TRIGGERS_OF_VERSION_2 = COUNTED_IN_VERSION_2.map(
  ([counter, event, table, condition = "TRUE"]) => `
  CREATE TRIGGER count_${table}_${event} AFTER ${event} ON ${table} WHEN ${condition}
  BEGIN UPDATE changes SET count = count + 1 WHERE name = '${counter}'; END;`,
).join("");

/** Says in notes what version 1 left to be inferred from its other state. */
const NOTES_OF_VERSION_2 = `
  INSERT INTO changes VALUES ('facts', 0), ('details', 0);

  INSERT INTO notes SELECT 'checks', 'undated', today()
  WHERE EXISTS (SELECT 1 FROM facts WHERE kind IN ('category', 'commons'));

  INSERT INTO notes SELECT 'import', 'closure', 'true' FROM steps WHERE name = 'import' AND done;

  INSERT INTO notes SELECT DISTINCT 'articles', 'langlinks.' || language || ' in four languages', 'true'
  FROM langlinks WHERE round IS NOT NULL;

  WITH sources AS (
    SELECT role, json_object('probe', probe, 'sha256', sha256) AS source FROM inputs WHERE sha256 IS NOT NULL
    AND step = 'import'),
  whole (name, sources) AS (
    SELECT 'wikidata.index', json_array(json(source)) FROM sources WHERE role = 'wikidata' AND (
      EXISTS (SELECT 1 FROM scans WHERE step = 'import' AND name = 'wikidata' AND done)
      OR EXISTS (SELECT 1 FROM notes WHERE step = 'import' AND name = 'cached index'))
    UNION ALL SELECT 'wikidata.redirects', json_array(json(redirects.source), json(pages.source))
    FROM sources redirects, sources pages, notes
    WHERE redirects.role = 'wikidata_redirects' AND pages.role = 'wikidata_pages'
      AND notes.step = 'import' AND notes.name = 'redirects'
    UNION ALL SELECT 'snapshots/' || role || '.names',
      json_array(json_object('probe', probe, 'sha256', sha256))
    FROM inputs WHERE step = 'articles' AND role IN (
      SELECT named.value FROM notes, json_each(notes.value, '$.named') named WHERE notes.step = 'articles'))
  INSERT INTO notes SELECT 'side files', name, json_object('sources', json(sources)) FROM whole;
`;

const VERSION_3 = `
  -- The area of a subject, as JSON.
  CREATE TABLE object_areas (id INTEGER PRIMARY KEY, area TEXT NOT NULL);

  -- What was made of a page's prose, by the text rules of that number.
  CREATE TABLE page_texts (
    language TEXT NOT NULL, pageid INTEGER NOT NULL, rules INTEGER NOT NULL, summary TEXT NOT NULL,
    html TEXT NOT NULL, notices TEXT, UNIQUE (language, pageid)
  );
`;

/** What each export gave is now kept through restarts. Version 2 had it only in the note on its file. */
const NOTES_OF_VERSION_3 = `
  INSERT INTO notes SELECT 'exports', name, json_object(
    'at', 0,
    'settings', json_array(
      basis -> 3, basis -> 4, basis -> 5, json(iif(basis ->> 6 IS NULL, 'false', 'true'))),
    'jobs', json_object(),
    'sum', json_object(
      'jobs', json_array_length(basis, '$[2]'), 'places', value ->> '$.result.places',
      'texts', value ->> '$.result.with_text', 'photos', value ->> '$.result.with_photo'))
  FROM (SELECT name, value, value ->> 'basis' AS basis FROM notes WHERE step = 'export' AND name LIKE 'file %');
`;

/**
 * The first release had no choice of namespaces, and kept its word lists' language with the staging files. It
 * had lists for six languages.
 */
const CORPUS_NOTES_OF_VERSION_3 = `
  INSERT OR IGNORE INTO notes SELECT name, 'namespaces', iif(name = 'aliases make', '[0]', '"all"') FROM steps
  WHERE name IN ('store make', 'index make', 'aliases make', 'tables');

  REPLACE INTO notes SELECT step, 'words', json_object('language', value ->> 'language', 'lists',
    iif(value ->> 'language' = 'en', json_array('en', 'de', 'fr', 'es', 'sk', 'ja'), NULL))
  FROM notes WHERE name = 'staging' AND value ->> 'language' IS NOT NULL;
`;

const noteOf = (step: string, name: string): string =>
  `(SELECT value FROM notes WHERE step = '${step}' AND name = '${name}')`;

/** Adds a note unless it is there, or the SQL gives null. */
const addNote = (step: string, name: string, sql: string): string =>
  `INSERT OR IGNORE INTO notes SELECT '${step}', '${name}', ${sql};`;

const lastCalls = ["import", "articles", "commons"].map(
  (step) => `(SELECT updated_at FROM steps WHERE name = '${step}')`,
);
/** The first release's note on its shards: those three times, the folder, and whether the shards have text. */
const SHARDS_ORIGIN = `(${noteOf("shards", "origin")} ->> '$')`;

/** What `subjects`, `import` and `shards` have worked from, as each of them now records it. */
const BASES_OF_VERSION_3 = [
  addNote("job", "subjects file", noteOf("subjects", "out")),
  addNote("subjects", "options", noteOf("subjects", "flags")),
  addNote("subjects", "bbox", `json_patch('{"bbox": "null"}', ${noteOf("subjects", "written")}) ->> 'bbox'`),
  addNote("subjects", "bbox", `json_patch('{"bbox": "null"}', ${noteOf("subjects", "options")}) ->> 'bbox'`),
  addNote("job", "subjects bbox", noteOf("subjects", "bbox")),
  // The second release wrote no areas. Only relations have one, and they come last.
  addNote(
    "job",
    "subjects without areas",
    `${noteOf("subjects", "written")} -> '$.file.sha256'
     WHERE ifnull((SELECT osm FROM objects ORDER BY id DESC LIMIT 1), 'r') LIKE 'r%'`,
  ),
  addNote("import", "subjects file", `${noteOf("import", "options")} -> 'subjects'`),
  // A pin has the full path, which a copy of the job does not share.
  addNote(
    "import",
    "subjects file",
    `json_quote(path) FROM inputs WHERE step = 'import' AND role = 'subjects'
     AND path NOT LIKE '%/subjects.ndjson' AND ${noteOf("import", "options")} IS NULL`,
  ),
  addNote("shards", "with text", `${SHARDS_ORIGIN} -> 2`),
  // That release counted no changes, so any later call of an earlier step might have made one.
  addNote("shards", "changes", `0 WHERE ${SHARDS_ORIGIN} -> 0 = json_array(${lastCalls})`),
  addNote(
    "output",
    "own paths",
    `json_group_array(name) FROM notes WHERE step = 'shards' AND name LIKE '%.tar.zst' AND ${SHARDS_ORIGIN} NOT NULL`,
  ),
].join("\n");

/**
 * The settings that the next `run` or `fetch` writes to job.json. They are the flags of each step's last call,
 * and a later step's win. An export counts only if `run` could have written it.
 */
const SETTINGS_OF_VERSION_3 = `
  WITH flags AS (
    SELECT step, key, notes.value -> fullkey AS json FROM notes, json_each(notes.value)
    WHERE name = 'options' OR (step, name) = ('job', 'fetch choices')),
  settings (turn, key, json) AS (
    SELECT instr('subjects import articles commons shards job', step), key, json FROM flags
    WHERE step IN ('import', 'articles', 'commons', 'shards', 'job')
      AND key NOT IN ('maxAge', 'reindex', 'done') AND (key, json) NOT IN (VALUES ('text', 'true'), ('source', '"api"'))
    UNION ALL SELECT 0, iif(key = 'out', 'subjects', key), json FROM flags WHERE step = 'subjects'
    UNION ALL SELECT 0, 'export', json FROM flags WHERE step = 'export' AND key = 'out' AND NOT EXISTS (
      SELECT 1 FROM flags WHERE step = 'export' AND key <> 'out'
        AND (key, json) NOT IN (VALUES ('photos', 'true'), ('also', '[]'))
        AND (key, json) <> ('text', coalesce(${noteOf("shards", "with text")}, 'true')))
    UNION ALL SELECT 0, 'text', 'false' WHERE ${noteOf("shards", "with text")} = 'false'
    UNION ALL SELECT 0, 'mainPhotos', 'true' WHERE ${noteOf("commons", "main_photos")} NOT NULL)
  INSERT INTO notes SELECT 'job', 'settings', json_group_object(key, json(json))
  FROM (SELECT key, json, max(turn) FROM settings GROUP BY key) HAVING count(*) > 0;

  DELETE FROM notes WHERE (step, name) IN (
    VALUES ('fetch', 'options'), ('subjects', 'out'), ('subjects', 'flags'), ('shards', 'origin'));
`;

/** No earlier release looked for unlinked places, so a job of one gets them only when it is asked to. */
const UNLINKED_OF_VERSION_3 = addNote(
  "job",
  "unlinked by default",
  "'false' WHERE EXISTS (SELECT 1 FROM steps WHERE name IN ('fetch', 'subjects', 'import'))",
);

/**
 * The catalog's format, as the steps that lead to it: a catalog of version N has had the first N. A released
 * step never changes. To change the format, add one, and a test that opens a catalog of the version before.
 * `tables` may only create tables. Each reader of an older catalog runs `rest` too, on its own copies of the
 * tables that `rest` writes to, so those should be small.
 */
const MIGRATIONS: readonly { tables: string; triggers?: string; rest: string }[] = [
  { tables: VERSION_1, rest: "" },
  { tables: VERSION_2, triggers: TRIGGERS_OF_VERSION_2, rest: NOTES_OF_VERSION_2 },
  {
    tables: VERSION_3,
    rest:
      NOTES_OF_VERSION_3 +
      CORPUS_NOTES_OF_VERSION_3 +
      BASES_OF_VERSION_3 +
      SETTINGS_OF_VERSION_3 +
      UNLINKED_OF_VERSION_3,
  },
];

export const CATALOG_VERSION = MIGRATIONS.length;

const WRITTEN_TABLE = /\b(?:INTO|UPDATE|DELETE FROM) (\w+)/g;

const today = (): bigint => BigInt(new Date(Date.now()).setUTCHours(0, 0, 0, 0));

/** For the holder of the lock. Version 0 is an empty database. */
export function migrateCatalog(database: Database, version: number): void {
  if (version === CATALOG_VERSION) return;
  database.function("today", today).transaction(() => {
    for (const { tables, triggers = "", rest } of MIGRATIONS.slice(version))
      database.exec(tables + triggers + rest);
    database.pragma(`user_version = ${CATALOG_VERSION}`);
  })();
}

/** Shows one reader the catalog as it will be once migrated. Temporary tables hide those of the file. */
export function showAsMigrated(database: Database, version: number): void {
  if (version === CATALOG_VERSION) return;
  database.function("today", today);
  const create = (sql: string) => database.exec(sql.replaceAll("CREATE TABLE", "CREATE TEMP TABLE"));
  for (const { tables, rest } of MIGRATIONS.slice(version)) {
    create(tables);
    const uncopied = database.prepare<[string], { sql: string }>(
      "SELECT sql FROM main.sqlite_schema WHERE name = ? AND name NOT IN (SELECT name FROM temp.sqlite_schema)",
    );
    for (const [, table] of rest.matchAll(WRITTEN_TABLE)) {
      const stored = uncopied.get(table);
      if (stored) create(`${stored.sql}; INSERT INTO temp.${table} SELECT * FROM main.${table}`);
    }
    database.exec(rest);
  }
}
