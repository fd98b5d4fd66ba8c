import { RecordError } from "./records.js";

const [TAB, NEWLINE, RETURN, SPACE, QUOTE, OPEN, CLOSE, COMMA, MINUS, ZERO, SEMICOLON, BACKSLASH] = Buffer.from("\t\n\r '(),-0;\\");
const ESCAPES = new Map([..."0bnrtZ"].map((letter, index) => [letter.charCodeAt(0), "\0\b\n\r\t\x1a".charCodeAt(index)]));

/** One tuple. It is valid only during the visit, and decodes only what is asked of it. */
export interface SqlRow {
  /** NULL reads as NaN. */
  integer(column: number): number;
  /** Bytes that are not UTF-8 become U+FFFD. NULL reads as "". */
  text(column: number): string;
  /** The bytes of a value, without quotes and escapes. */
  bytes(column: number): Buffer;
}

/** Reads the tuples in whole lines of a mysqldump: many on a statement's line, or one a line. */
export class SqlRows implements SqlRow {
  /** Whether the line that ends the table's data has passed. */
  hasEnded = false;
  private lines: Buffer = Buffer.alloc(0);
  /** Where each value starts, and one more entry: a value ends one byte before the next starts. */
  private readonly starts: Int32Array;

  constructor(private readonly columnCount: number) {
    this.starts = new Int32Array(columnCount + 2);
  }

  read(lines: Buffer, visit: (row: SqlRow) => void): void {
    this.lines = lines;
    let at = 0;
    while (at < lines.length) {
      const byte = lines[at];
      if (byte === OPEN) {
        at = this.readTuple(at);
        visit(this);
      } else if (byte === COMMA || byte === NEWLINE || byte === SEMICOLON || byte === SPACE || byte === RETURN || byte === TAB) at++;
      else at = this.readStatement(at);
    }
  }

  integer(column: number): number {
    const { lines } = this;
    const end = this.starts[column + 1] - 1;
    let value = 0;
    let at = this.starts[column];
    if (lines[at] === MINUS) return Number(this.text(column));
    for (; at < end; at++) {
      const digit = lines[at] - ZERO;
      if (digit < 0 || digit > 9) return Number.parseFloat(this.text(column));
      value = value * 10 + digit;
    }
    return value;
  }

  text(column: number): string {
    return this.bytes(column).toString();
  }

  bytes(column: number): Buffer {
    const value = this.lines.subarray(this.starts[column], this.starts[column + 1] - 1);
    const opening = value.indexOf(QUOTE);
    if (opening >= 0) return unescaped(value.subarray(opening + 1, value.lastIndexOf(QUOTE)));
    const bare = value.toString("latin1").trim();
    return bare.startsWith("0x") ? Buffer.from(bare.slice(2), "hex") : Buffer.from(bare === "NULL" ? "" : bare, "latin1");
  }

  private readTuple(start: number): number {
    const { lines, starts, columnCount } = this;
    const length = lines.length;
    let column = 0;
    starts[0] = start + 1;
    for (let at = start + 1; at < length; at++) {
      let byte = lines[at];
      if (byte > COMMA) continue;
      if (byte === QUOTE) {
        // A doubled quote needs no care here: it reads as two strings side by side.
        for (byte = lines[++at]; byte !== QUOTE && byte !== NEWLINE && at < length; byte = lines[++at]) if (byte === BACKSLASH) at++;
      }
      if (byte === NEWLINE) break;
      if (byte !== COMMA && byte !== CLOSE) continue;
      starts[++column] = at + 1;
      if (byte === CLOSE && column === columnCount) return at + 1;
      if (byte === CLOSE || column === columnCount) throw this.fault(start, `does not have the table's ${columnCount} values`);
    }
    throw this.fault(start, "is cut short");
  }

  /** Passes over a line that is not data, or over the words of an INSERT before its first tuple. */
  private readStatement(start: number): number {
    const { lines } = this;
    const newline = lines.indexOf(NEWLINE, start);
    const end = newline < 0 ? lines.length : newline;
    const words = lines.toString("latin1", start, Math.min(end, start + 2000));
    const insert = /^(?:INSERT|REPLACE)\b[^']*?\bVALUES\b/i.exec(words);
    if (insert) return start + insert[0].length;
    if (/ALTER TABLE .* ENABLE KEYS/.test(words)) this.hasEnded = true;
    else if (start > 0 && lines[start - 1] === CLOSE) throw this.fault(start, "is not a row");
    return end;
  }

  private fault(start: number, what: string): RecordError {
    return new RecordError(`the SQL ${JSON.stringify(this.lines.toString("utf8", start, start + 60).split("\n")[0])} ${what}`);
  }
}

function unescaped(quoted: Buffer): Buffer {
  if (!quoted.includes(BACKSLASH) && !quoted.includes(QUOTE)) return quoted;
  const plain = Buffer.allocUnsafe(quoted.length);
  let length = 0;
  for (let at = 0; at < quoted.length; at++) {
    const byte = quoted[at];
    if (byte === BACKSLASH || byte === QUOTE) at++;
    plain[length++] = byte === BACKSLASH ? (ESCAPES.get(quoted[at]) ?? quoted[at]) : byte;
  }
  return plain.subarray(0, length);
}
