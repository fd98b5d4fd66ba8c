import { RecordError } from "./records.js";
import type { SqlTable } from "./sql-table.js";

/** Enough for any statement of a dump, up to its first tuple. */
const LONGEST_STATEMENT = 4096;

const INSERT = /^(?:INSERT|REPLACE)(?: +[A-Z_]+)*? +INTO +`?(\w+)`? *(?:\(([\w`, ]*)\) *)?VALUES\b/i;
const END_OF_DATA = /^(?:\/\*!\d+ )?ALTER TABLE \S+ ENABLE KEYS/;

/**
 * All that a dump holds besides rows. A reader may get any line first, so each is judged alone, also those of
 * a CREATE TABLE.
 */
const WITHOUT_ROWS = [
  /^\xef\xbb\xbf/,
  /^--(?:\s.*)?$/s,
  /^\/\*.*?\*\/ *;?/,
  /^(?:DROP|CREATE|ALTER|LOCK|UNLOCK|SET|USE|START|BEGIN|COMMIT)\b[^;]*;/i,
  /^CREATE TABLE [^;]*$/,
  /^(?:`\w+` +[a-z]+|(?:PRIMARY |UNIQUE |FULLTEXT |SPATIAL )?KEY |CONSTRAINT )(?!.*\),\().*$/is,
  /^\)(?: *(?:ENGINE|TYPE)=[^;]*;|;)/,
];

export interface Statement {
  /** Where it ends. For an INSERT, where its words end and its tuples begin. */
  end: number;
  endsData: boolean;
}

/** Passes over what starts at `start` and is not a tuple. Returns undefined if a dump holds no such thing. */
export function passStatement(lines: Buffer, start: number, table?: SqlTable): Statement | undefined {
  const [line] = lines.toString("latin1", start, start + LONGEST_STATEMENT).split("\n", 1);
  const insert = INSERT.exec(line);
  if (insert && table) checkInsert(insert, table);
  const match = WITHOUT_ROWS.reduce((found, pattern) => found ?? pattern.exec(line), insert);
  return match ? { end: start + match[0].length, endsData: END_OF_DATA.test(match[0]) } : undefined;
}

function checkInsert([, name, columns]: RegExpExecArray, table: SqlTable): void {
  if (name !== table.name)
    throw new RecordError(`rows of the table \`${name}\` are mixed with those of \`${table.name}\``);
  if (columns !== undefined && columns.replace(/[` ]/g, "") !== table.columns.join()) {
    throw new RecordError(
      `an INSERT names other columns than the CREATE TABLE of \`${name}\`, or has them in another order`,
    );
  }
}
