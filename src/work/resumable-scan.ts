import { describeDecompressor } from "../dumps/decompressor.js";
import { byteAt, type Dump, type Span, WHOLE_FILE } from "../dumps/dump.js";
import { openDump } from "../dumps/open.js";
import { type ScanOptions, type ScanSpec, START, scanDump } from "../dumps/scan.js";
import { AppendFile } from "../system/append-file.js";
import { InputError } from "../system/errors.js";
import { readingOf, savedScan, saveScan } from "./checkpoints.js";
import { commitEveryMs, type StepContext } from "./context.js";
import type { PinnedInput } from "./pinned-inputs.js";

/** What a scan's callbacks work on. */
export interface Scanning<State, File extends string> {
  dump: Dump;
  /** They change it in place. */
  state: State;
  files: Record<File, AppendFile>;
}

export interface ResumableScan<Params, Result, State, File extends string = never>
  extends ScanSpec<Params>,
    Pick<ScanOptions, "onMember"> {
  input: PinnedInput;
  /** Where the input is open already. */
  dump?: Dump;
  /** Tells several scans of one input apart. */
  purpose?: string;
  /** For the progress line: "reading the page table". */
  stage: string;
  /** The state of a scan that has not begun: a JSON value, saved with each checkpoint. */
  initial: State;
  /** Side files that grow with the scan, each under the key of the state that holds its synced length. */
  files?: Record<File, string>;
  /** Takes each result, in file order. What it writes to the catalog commits together with the checkpoint. */
  accept(result: Result, scanning: Scanning<State, File>): void | Promise<void>;
  /** Comes before each checkpoint, to make durable what is not in `files`. */
  flush?(scanning: Scanning<State, File>): void | Promise<void>;
  /** Comes after the last result. It throws if the content proves incomplete. */
  finish?(scanning: Scanning<State, File>): void | Promise<void>;
}

/**
 * Scans an input from its last checkpoint, if it is not done, and returns the final state. It counts as done
 * only when the input has proved whole and unchanged.
 */
export async function resumeScan<Params, Result, State, File extends string = never>(
  context: StepContext,
  scan: ResumableScan<Params, Result, State, File>,
): Promise<State> {
  const { input, purpose } = scan;
  const saved = savedScan<State>(context.catalog, { step: context.step, role: input.role, purpose });
  if (saved?.done) return saved.state;
  const dump = scan.dump ?? (await openDump(input.path));
  const scanning = { dump, state: saved?.state ?? scan.initial, files: {} as Record<File, AppendFile> };
  const format = `${dump.compression}${dump.isTar ? ", tar" : ""}`;
  const decompressor = await describeDecompressor(dump, context.decompressor);
  const from = saved ? ", from the last checkpoint" : "";
  context.report.detail(`${scan.stage}: ${dump.path} (${format}) with ${decompressor}${from}`);
  try {
    for (const [key, path] of Object.entries(scan.files ?? {}) as [File, string][]) {
      scanning.files[key] = new AppendFile(path, (scanning.state as Record<File, number>)[key]);
    }
    await scanFrom(context, scan, scanning, saved?.checkpoint);
    return scanning.state;
  } finally {
    for (const file of Object.values<AppendFile>(scanning.files)) file.close();
  }
}

async function scanFrom<Params, Result, State, File extends string>(
  context: StepContext,
  scan: ResumableScan<Params, Result, State, File>,
  scanning: Scanning<State, File>,
  checkpoint = START,
): Promise<void> {
  const { catalog, step, threads, decompressor, signal } = context;
  const { input, purpose, onMember } = scan;
  const { dump, state } = scanning;
  let savedAt = performance.now();
  const save = async (done: boolean): Promise<void> => {
    await input.requireUntouched();
    for (const [key, file] of Object.entries(scanning.files) as [File, AppendFile][]) {
      (state as Record<File, number>)[key] = file.sync();
    }
    await scan.flush?.(scanning);
    saveScan(catalog, { step, role: input.role, purpose }, { done, checkpoint, state });
    catalog.commit();
    savedAt = performance.now();
  };

  const bytesUpTo = bytesInSpans(dump, scan.spans);
  const done = bytesUpTo(byteAt(dump, checkpoint.position.offset));
  const stage = context.report.stage(scan.stage, { total: bytesUpTo(dump.size), unit: "bytes", done });
  const onOffset = (byte: number): void => stage.set(bytesUpTo(byte));
  const options = { threads, decompressor, signal, from: checkpoint, onOffset, onMember };
  input.digest().catch(() => {});
  // The next bz2 segment may be a second away, and one that waits for it would be lost with it.
  const commitEvery = commitEveryMs() / (dump.compression === "bz2" ? 20 : 1);
  let isAtCheckpoint = true;
  try {
    for await (const next of scanDump<Params, Result>(dump, scan, options)) {
      isAtCheckpoint = false;
      if (!next.checkpoint) await save(false);
      catalog.begin();
      for (const result of next.results) await scan.accept(result, scanning);
      if (!next.checkpoint) break;
      checkpoint = next.checkpoint;
      if (performance.now() - savedAt >= commitEvery) {
        await save(false);
        context.checkDisk();
      }
      isAtCheckpoint = true;
    }
    await scan.finish?.(scanning);
    await input.digest();
    await save(true);
    onOffset(dump.size);
  } catch (error) {
    // A file that changed under the scan is the better explanation of whatever went wrong.
    const change = await input.requireUntouched().catch((found: unknown) => found);
    const cause = change ?? error;
    if (!change && isAtCheckpoint && !catalog.hasLostBatch) await save(false);
    else catalog.rollback();
    const wasReadWhole = readingOf(catalog, context.step, input.role) === "whole";
    if (cause instanceof InputError && !wasReadWhole) input.markDamaged();
    throw cause;
  }
}

/**
 * Counts the bytes of a scan's spans that lie before a byte of the file. Calls mostly come in rising order.
 */
function bytesInSpans(dump: Dump, spans: Span[] = [WHOLE_FILE]): (byte: number) => number {
  const ranges = spans.map(({ from, to, until }) => ({
    start: byteAt(dump, from),
    end: byteAt(dump, until?.near ?? to),
  }));
  let index = 0;
  let before = 0;
  return (byte) => {
    if (index > 0 && byte < ranges[index - 1].end) index = before = 0;
    for (; index < ranges.length && ranges[index].end <= byte; index++) {
      before += ranges[index].end - ranges[index].start;
    }
    return before + Math.max(0, byte - (ranges[index]?.start ?? byte));
  };
}
