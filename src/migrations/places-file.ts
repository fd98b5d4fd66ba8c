// A places file may be read-only or shared, so it is brought up in the reader's connection and not on disk.

/** The columns that each earlier version has of the tables that have grown since. */
const EARLIER_COLUMNS: Record<number, Record<string, string>> = {
  1: {
    places: "id name kind rank min_zoom lon lat west south east north elevation sitelinks",
    texts: "language name description title summary url credit html",
  },
};

/** Empty stand-ins for the indexes that each earlier version lacks. Making them would take each reader seconds. */
const LACKING_TABLES: Record<number, string> = {
  1: "CREATE TEMP TABLE words (word TEXT); CREATE VIRTUAL TABLE temp.trigrams_fts USING fts5(terms);",
};

/** SQL for temporary views that stand in for a file's tables, with null in each column that came later. */
export function placesFileViews(version: number, columns: Record<string, string[]>): string {
  const views = Object.entries(EARLIER_COLUMNS[version] ?? {}).map(([table, earlier]) => {
    const added = columns[table].filter((name) => !earlier.split(" ").includes(name));
    const all = ["*", ...added.map((name) => `NULL AS ${name}`)];
    return `CREATE TEMP VIEW ${table} AS SELECT ${all.join(", ")} FROM main.${table};`;
  });
  return views.join("\n") + (LACKING_TABLES[version] ?? "");
}
