// Rows of format 1 cannot be converted, since the holes in their text were not marked. To read the dump again
// would cost hours, so a job that began in that format is finished in it.

const SINCE_FORMAT_2 = ["holes", "wikidata_id"];

export function hasColumn(version: number, name: string): boolean {
  return version > 1 || !SINCE_FORMAT_2.includes(name);
}

export function describeOldTables(work: string): { problem: string; remedy: string } {
  return {
    problem: `The tables in ${work} have format 1, without the columns ${SINCE_FORMAT_2.join(" and ")}.`,
    remedy: "Add --restart to read the dump again and get them.",
  };
}
