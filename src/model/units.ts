export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1) * 1.0005) / 3));
  const scaled = bytes / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0)} ${units[power]}`;
}

/** Reads a size such as `500MB` or `4GiB`. */
export function parseBytes(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmgtp])(i?))?(b?)$/i.exec(text.trim());
  if (!match) return undefined;
  const [, number, prefix = " ", binary, byte] = match;
  return Number(number) * (byte && !binary ? 1000 : 1024) ** " kmgtp".indexOf(prefix.toLowerCase());
}

export function formatDuration(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatCount(count: number | bigint): string {
  return String(typeof count === "bigint" ? count : Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 shard", "1,200 shards". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** "3 shards (a.tar.zst, …)". */
export function countedWith(example: string, count: number, noun: string): string {
  return `${counted(count, noun)} (${example}${count > 1 ? ", …" : ""})`;
}

/** Lines in which the columns are aligned. A column that is empty throughout takes no room. */
export function aligned(rows: string[][], isNumeric: (column: number) => boolean): string[] {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  const padded = (cell: string, at: number): string =>
    isNumeric(at) ? cell.padStart(widths[at]) : cell.padEnd(widths[at]);
  return rows.map((row) => row.map(padded).filter(Boolean).join("  ").trimEnd());
}
