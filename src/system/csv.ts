// Tables for a spreadsheet, in which text from tags and dumps stays text.

/** Without it, Excel reads UTF-8 in the system's own code page. */
const BYTE_ORDER_MARK = "\ufeff";

export function csvHead(columns: readonly string[]): string {
  return BYTE_ORDER_MARK + csvLine(columns);
}

export function csvLine(cells: readonly string[]): string {
  return `${cells.map((cell) => `"${withoutFormula(cell).replaceAll('"', '""')}"`).join(",")}\r\n`;
}

/**
 * Where lists are separated by semicolons, a spreadsheet also starts a cell after one of those, or after a
 * tab or a line break.
 */
function withoutFormula(cell: string): string {
  return cell.replace(/(^|[;\t\r\n])(?=[ "\u00a0]*[=+\-@＝＋－＠])|^(?=[\t\r])/g, "$1'");
}
