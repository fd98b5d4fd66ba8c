import { PageFault } from "../pages/page-reader.js";
import { codeAt } from "../wikitext/characters.js";
import { FIELD_END, LINE_BREAK, MAX_ROW_BYTES, NULL } from "./staging.js";

const [TAB, NEWLINE, SPACE, ZERO] = Buffer.from("\t\n 0");
/** Real pages stay far below this. Nesting can make the rows of a crafted one many times its size. */
const MAX_PAGE_BYTES = 2 * MAX_ROW_BYTES;
const SHORT = 40;
const LAST_ASCII = 0x7f;

/**
 * Whether any of four bytes is below a space: only then does the subtraction set a top bit that was clear.
 */
function hasControl(bytes: number): boolean {
  return ((bytes - 0x20202020) & ~bytes & 0x80808080) !== 0;
}

/** Writes the staged rows of one table, field by field, straight into bytes. */
export class RowWriter {
  /** The rows of the pages that were kept. */
  count = 0;
  private buffer = Buffer.allocUnsafeSlow(2 ** 14);
  private view = new DataView(this.buffer.buffer);
  private length = 0;
  private rowStart = 0;
  private pageStart = 0;
  private pageRows = 0;
  private lastKey:
    | { first: number; second: number; third: number; start: number; length: number }
    | undefined;

  text(text: string | undefined): this {
    if (text === undefined) return this.byte(NULL);
    const { length } = text;
    const buffer = this.reserve(3 * length + 1);
    const start = this.length;
    let index = 0;
    // Most fields are a few plain characters, for which a call into Node costs more than the copy.
    for (; length <= SHORT && index < length; index++) {
      const code = codeAt(text, index);
      if (code < SPACE || code > LAST_ASCII) break;
      buffer[start + index] = code;
    }
    const end = start + (index === length ? length : buffer.write(text, start));
    if (index < length) this.replaceControls(start + index, end);
    buffer[end] = FIELD_END;
    this.length = end + 1;
    return this;
  }

  integer(value: number): this {
    if (value < 0 || value >= 2 ** 31) return this.text(`${value}`);
    const buffer = this.reserve(11);
    let end = this.length + 1;
    for (let power = 10; power <= value; power *= 10) end++;
    for (let at = end - 1, rest = value | 0; at >= this.length; at--, rest = (rest / 10) | 0)
      buffer[at] = ZERO + (rest % 10);
    buffer[end] = FIELD_END;
    this.length = end + 1;
    return this;
  }

  /**
   * Begins a row with three integers. Most rows share them with the row before, whose bytes are then copied.
   */
  key(first: number, second: number, third: number): this {
    const last = this.lastKey;
    if (last?.first === first && last.second === second && last.third === third) {
      this.reserve(last.length + 4);
      const { view, length } = this;
      for (let at = 0; at < last.length; at += 4)
        view.setInt32(length + at, view.getInt32(last.start + at, true), true);
      this.length += last.length;
      return this;
    }
    const start = this.length;
    this.integer(first).integer(second).integer(third);
    this.lastKey = { first, second, third, start, length: this.length - start };
    return this;
  }

  flag(value: boolean): this {
    return this.byte(ZERO + Number(value));
  }

  end(): void {
    this.buffer[this.length - 1] = NEWLINE;
    if (this.length - this.rowStart > MAX_ROW_BYTES || this.length - this.pageStart > MAX_PAGE_BYTES) {
      throw new PageFault(
        "too_long",
        "The page produces a row of over 16 MiB, or over 32 MiB of rows in one table.",
      );
    }
    this.rowStart = this.length;
    this.pageRows++;
  }

  keepPage(): void {
    this.count += this.pageRows;
    this.pageRows = 0;
    this.pageStart = this.length;
  }

  dropPage(): void {
    this.pageRows = 0;
    this.length = this.rowStart = this.pageStart;
    this.lastKey = undefined;
  }

  bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Forgets the rows and keeps the memory. */
  clear(): void {
    this.count = this.pageStart = 0;
    this.dropPage();
  }

  /** Control characters would be taken for separators. They are rare, so four bytes are tested at a time. */
  private replaceControls(start: number, end: number): void {
    const { buffer, view } = this;
    for (let at = start; at < end; at++) {
      while (at + 4 < end && !hasControl(view.getInt32(at, true))) at += 4;
      if (buffer[at] < SPACE && buffer[at] !== TAB) buffer[at] = buffer[at] === NEWLINE ? LINE_BREAK : SPACE;
    }
  }

  private byte(byte: number): this {
    const buffer = this.reserve(2);
    buffer[this.length++] = byte;
    buffer[this.length++] = FIELD_END;
    return this;
  }

  private reserve(bytes: number): Buffer {
    if (this.length + bytes > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(4 * this.length + bytes);
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
      this.view = new DataView(larger.buffer);
    }
    return this.buffer;
  }
}
