import { isAbsolute, relative } from "node:path";
import { formatBytes, formatCount, formatDuration } from "../model/units.js";
import type { ProgressEvent, StageProgress } from "../system/progress.js";

const LOG_EVERY_MS = 30_000;
const FIRST_LOG_AFTER_MS = 5000;

/** Text from dumps and tags must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

/** Nor may it start a line that looks like one of ours. */
export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", " ");
}

/** A path under the current folder is shown relative to it, as a user would type it. */
export function shownPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const short = relative(process.cwd(), path);
  // In a suggested command, a leading "-" would be read as an option.
  return /^(\.\.(\/|$)|-|$)/.test(short) ? path : short;
}

/**
 * One line about a stage, in at most `width` columns. A narrow one loses the amounts first, then the rate,
 * then the stage's name.
 */
export function progressLine(progress: StageProgress, width = Number.POSITIVE_INFINITY): string {
  const { done, total, unit, rate, seconds_left: secondsLeft } = progress;
  const amount = unit === "bytes" ? formatBytes : formatCount;
  const share = total ? Math.min(1, done / total) : undefined;
  const percent = share === undefined ? "" : `${Math.floor(share * 100)}%`;
  const amounts = `${amount(done)}${total ? ` of ${amount(total)}` : ""}${unit === "bytes" ? "" : ` ${unit}`}`;
  const speed = rate ? `${rate < 10 && unit !== "bytes" ? rate.toFixed(1) : amount(rate)}/s` : "";
  const left = secondsLeft
    ? `${secondsLeft < 10 ? `${secondsLeft} s` : formatDuration(secondsLeft)} left`
    : "";
  const filled = Math.floor((share ?? 0) * 20);
  const bar =
    share === undefined || !Number.isFinite(width) ? "" : "█".repeat(filled) + "░".repeat(20 - filled);
  const name = `${progress.step}: ${progress.stage}`;
  const least = percent || amounts;
  const forms = [
    [name, bar, percent, amounts, speed, left],
    [name, percent, amounts, speed, left],
    [name, least, speed, left],
    [name, least, left],
    [progress.step, least, left],
  ].map((parts) => printable(parts.filter(Boolean).join("  ")));
  return forms.find((form) => form.length <= width) ?? forms[forms.length - 1].slice(0, width);
}

/**
 * Shows progress and messages on stderr: a line that is redrawn on a terminal, and a plain line now and then
 * in a log.
 */
export class Display {
  private isLineOpen = false;
  private nextLogAt = performance.now() + FIRST_LOG_AFTER_MS;

  constructor(
    private readonly flags: { quiet?: boolean; verbose?: boolean },
    private readonly stderr: NodeJS.WriteStream,
  ) {}

  show(event: ProgressEvent): void {
    if (event.event === "progress") this.showProgress(event);
    else if (event.level === "warning") this.say(`warning: ${oneLine(event.text)}`);
    else if (event.level === "info" ? !this.flags.quiet : this.flags.verbose)
      this.say(`${event.step}: ${oneLine(event.text)}`);
  }

  say(text: string): void {
    this.clear();
    this.stderr.write(`${printable(text)}\n`);
  }

  /** Takes the progress line away, before anything else is printed. */
  clear(): void {
    if (this.isLineOpen) this.stderr.write("\r\x1b[J");
    this.isLineOpen = false;
  }

  private showProgress(progress: StageProgress): void {
    if (this.flags.quiet) return;
    if (this.stderr.isTTY && process.env.TERM !== "dumb") {
      // The cursor waits at the line's start, so that a line which a narrowed window has wrapped is still
      // erased whole.
      this.stderr.write(`\r\x1b[J${progressLine(progress, (this.stderr.columns || 80) - 1)}\r`);
      this.isLineOpen = true;
    } else if (performance.now() >= this.nextLogAt) {
      this.nextLogAt = performance.now() + LOG_EVERY_MS;
      this.say(progressLine(progress));
    }
  }
}
