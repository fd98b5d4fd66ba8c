import { asBuffer } from "../system/bytes.js";
import { InputError } from "../system/errors.js";
import { inOrder } from "../system/in-order.js";
import { WorkerPool } from "../system/worker-pool.js";
import { withDecompressor } from "./decompressor.js";
import {
  byteAt,
  type Decompressor,
  type Dump,
  END_OF_FILE,
  type Position,
  type Span,
  UndecodableError,
  WHOLE_FILE,
} from "./dump.js";
import { type PlannedTask, planTasks } from "./plan.js";
import { checkRecordLength, RecordError } from "./records.js";
import { repairEdges } from "./repair.js";
import type { LooseEnds, ScanOutcome, ScanSetup, ScanTask } from "./scan-worker.js";

const NO_BYTES = Buffer.alloc(0);

export interface ScanSpec<Params> {
  /** A module that exports `createReader: ReaderFactory<Params, Result>`. */
  reader: URL;
  params: Params;
  /** What ends a record: "\n", or "</page>". */
  delimiter: string;
  /** Read only these, in order and without overlaps. They come from an earlier scan of the same file. */
  spans?: Span[];
  /** The most compressed bytes that one reader may get. A gzip member that is longer is read as a stream. */
  longestPiece?: number;
  youngHeapMb?: number;
}

/** All that a later run needs to go on. */
export interface Checkpoint {
  /**
   * `carryFrom` is the start of the span of the record that `carry` begins. It is null while inside a record
   * that is not wanted.
   */
  position: Position & { carryFrom: number | null };
  /** The start of a record whose end is not read yet. */
  carry: Buffer;
}

export const START: Checkpoint = { position: { offset: 0, carryFrom: 0 }, carry: NO_BYTES };

export interface ScanStep<Result> {
  /** In file order. Where they are cut depends on the compression; their concatenation does not. */
  results: Result[];
  /** Absent from the last step, which comes when the compressed data has proved complete. */
  checkpoint?: Checkpoint;
  /** Of a segment. The last result is then that of the records between them. */
  ends?: LooseEnds;
}

export interface ScanOptions {
  threads: number;
  signal: AbortSignal;
  from?: Checkpoint;
  /** Default: "system". Results and checkpoints do not depend on it. */
  decompressor?: Decompressor;
  /**
   * Gets the name of each member of a tar that holds records, in order and from the tar's start, also when
   * the scan goes on from a checkpoint. It runs ahead of the results.
   */
  onMember?(name: string): void;
  /** How far into the file the scan has come. */
  onOffset?(byte: number): void;
}

/**
 * Gives each record of a dump to a reader exactly once, on many threads, and yields the readers' results in
 * file order.
 */
export async function* scanDump<Params, Result>(
  dump: Dump,
  spec: ScanSpec<Params>,
  options: ScanOptions,
): AsyncGenerator<ScanStep<Result>> {
  const scan = new Scan<Params, Result>(withDecompressor(dump, options.decompressor), spec, options);
  for (;;) {
    try {
      return yield* scan.fromCheckpoint();
    } catch (error) {
      if (error instanceof RecordError) throw scan.located(error.message);
      await repairEdges(dump, error);
    }
  }
}

class Scan<Params, Result> {
  private checkpoint: Checkpoint;
  private reached: number;
  private namedMembers = 0;
  private readonly delimiter: Buffer;

  constructor(
    private readonly dump: Dump,
    private readonly spec: ScanSpec<Params>,
    private readonly options: ScanOptions,
  ) {
    this.checkpoint = options.from ?? START;
    this.reached = byteAt(dump, this.checkpoint.position.offset);
    this.delimiter = Buffer.from(spec.delimiter);
  }

  async *fromCheckpoint(): AsyncGenerator<ScanStep<Result>> {
    const { dump, spec, delimiter } = this;
    const { threads, signal, onOffset = () => {} } = this.options;
    const { spans = [WHOLE_FILE], longestPiece = 4 * Math.max(dump.segmentBytes, 2 ** 20) } = spec;
    // A second task keeps a thread busy while zlib works. A second lbzip2 would only crowd the first.
    const tasksPerThread = dump.compression === "bz2" ? 1 : 2;
    // So little is read before a thread has started and warmed up.
    const isSmall = dump.size < dump.segmentBytes * (dump.compression === "bz2" ? 1 / 8 : 2);
    const pool = new WorkerPool<ScanSetup, ScanTask, ScanOutcome<Result>>(
      new URL("./scan-worker.js", import.meta.url),
      { dump, reader: spec.reader.href, params: spec.params, delimiter: spec.delimiter },
      { threads: isSmall ? 0 : threads, tasksPerThread, youngHeapMb: spec.youngHeapMb },
    );
    const readHere = async (records: Buffer, span: Span): Promise<Result> =>
      this.unwrap(await pool.runHere({ records, span })).result;
    const run = async (planned: PlannedTask): Promise<[PlannedTask, ScanOutcome<Result>?]> => {
      const { task } = planned;
      // The first batch of a stream waits for its turn, because it may complete the record that the segments
      // before it began.
      if (planned.startsStream && planned.next.offset > 0) return [planned];
      return [planned, await pool.run(task, "records" in task ? [task.records.buffer as ArrayBuffer] : [])];
    };
    const tasks = planTasks(dump, this.checkpoint.position, {
      delimiter,
      spans,
      longestPiece,
      threads,
      signal,
      onSkipped: onOffset,
      onMember: this.memberListener(),
    });
    const stop = (): void => pool.stop();
    signal.addEventListener("abort", stop);
    try {
      for await (const [planned, outcome] of inOrder(tasks, 2 * threads + 1, run, stop)) {
        signal.throwIfAborted();
        const results = await this.advance(planned, outcome, readHere);
        this.reached = planned.reached;
        onOffset(this.reached);
        yield { results, checkpoint: this.checkpoint, ends: outcome && this.unwrap(outcome).ends };
      }
      const { carry, position } = this.checkpoint;
      const hasLastRecord =
        carry.length > 0 && position.carryFrom !== null && spans.at(-1)?.to === END_OF_FILE;
      yield {
        results: hasLastRecord
          ? [await readHere(carry, { from: position.carryFrom ?? 0, to: END_OF_FILE })]
          : [],
      };
    } finally {
      signal.removeEventListener("abort", stop);
      await pool.close();
    }
  }

  /** A scan that starts over after a repair passes the first members again, and does not name them twice. */
  private memberListener(): (name: string) => void {
    let passed = 0;
    return (name) => {
      if (++passed <= this.namedMembers) return;
      this.namedMembers = passed;
      this.options.onMember?.(name);
    };
  }

  /** Takes in one task's outcome, joining its first bytes to the record that the task before left open. */
  private async advance(
    { task, next, startsSpan }: PlannedTask,
    outcome: ScanOutcome<Result> | undefined,
    readHere: (records: Buffer, span: Span) => Promise<Result>,
  ): Promise<Result[]> {
    let carry = startsSpan ? NO_BYTES : this.checkpoint.carry;
    let carryFrom = startsSpan ? null : this.checkpoint.position.carryFrom;
    const results: Result[] = [];
    if ("records" in task) {
      results.push(
        outcome
          ? this.unwrap(outcome).result
          : await readHere(Buffer.concat([carry, task.records]), task.span),
      );
      carry = NO_BYTES;
    } else {
      const { result, ends } = this.unwrap(outcome as ScanOutcome<Result>) as {
        result: Result;
        ends: LooseEnds;
      };
      checkRecordLength(carry.length + (ends.head ?? ends.tail).length, this.delimiter);
      if (ends.head) {
        if (carryFrom !== null)
          results.push(
            await readHere(Buffer.concat([carry, ends.head]), { from: carryFrom, to: ends.headTo }),
          );
        results.push(result);
        [carry, carryFrom] = [asBuffer(ends.tail), ends.tailFrom];
      } else {
        carry = Buffer.concat([carry, ends.tail]);
      }
    }
    this.checkpoint = { position: { ...next, carryFrom }, carry };
    return results;
  }

  private unwrap(outcome: ScanOutcome<Result>): { result: Result; ends?: LooseEnds } {
    if ("undecodable" in outcome)
      throw new UndecodableError(outcome.undecodable, outcome.message, outcome.isIncomplete);
    if ("badRecord" in outcome) throw new RecordError(outcome.badRecord);
    return outcome;
  }

  located(fault: string): InputError {
    const remedy = "Check that it is the right dump, and compare it with the published checksum.";
    return new InputError(`${this.dump.path}, after byte offset ${this.reached}: ${fault}. ${remedy}`);
  }
}
