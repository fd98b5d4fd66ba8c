import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { type ErrorCode, explained, type LaterReason, TryLaterError, WikiError } from "../system/errors.js";
import type { ProgressEvent } from "../system/progress.js";
import { Display, printable } from "./display.js";
import { isResumable } from "./flags.js";

const EXIT_CODES: Record<ErrorCode, number> = { failed: 1, input: 2, "try-later": 75 };
const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 } as const;
/**
 * Work that has not let go by then is left as a kill would leave it, which loses nothing that was committed.
 */
const STOP_WITHIN_MS = 1500;

/** What a command uses of its process. Tests pass their own, and so run commands without starting Node. */
export type Host = Pick<NodeJS.Process, "stdout" | "stderr" | "exitCode" | "exit" | "on">;

export class Program extends Command {
  constructor(readonly host: Host) {
    super("wiki");
    this.configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
    });
  }
}

export function hostOf(command: Command): Host {
  return command.parent ? hostOf(command.parent) : (command as Program).host;
}

export interface CommonFlags {
  work: string;
  json?: boolean;
  quiet?: boolean;
  verbose?: boolean;
}

/** One call of a command. */
export class Call<Flags> {
  /** The flags with a signal and a progress sink: what a step takes. */
  readonly options: Flags & CommonFlags & { signal: AbortSignal; onProgress: (event: ProgressEvent) => void };
  readonly display: Display;
  /** Further fields for the error event, should the call end with one. */
  findings: object = {};

  constructor(
    flags: Flags & CommonFlags,
    signal: AbortSignal,
    private readonly host: Host,
  ) {
    this.display = new Display(flags, host.stderr);
    let step: string | undefined;
    const onProgress = (event: ProgressEvent): void => {
      // An export has only lukewarm functions, and inlining them into each other costs each thread seconds.
      // The steps that `run` does before it have hot ones.
      if (event.event === "progress" && event.step !== step) {
        step = event.step;
        if (step === "export" && host === process) setFlagsFromString("--no-turbo-inlining");
      }
      this.display.show(event);
      const isWanted = event.event === "message" ? event.level !== "detail" || flags.verbose : !flags.quiet;
      if (isWanted) this.event(event);
    };
    this.options = { ...flags, signal, onProgress };
  }

  /** Whether stdout is a terminal. */
  get isTerminal(): boolean {
    return this.host.stdout.isTTY;
  }

  /** A line of JSON on stdout, with --json only. */
  event(event: { event: string } & object): void {
    if (this.options.json) this.write(`${JSON.stringify(event)}\n`);
  }

  warn(step: string, text: string): void {
    this.options.onProgress({ event: "message", step, level: "warning", text });
  }

  /** The last thing that a command prints: `result` with --json, else `text`. */
  result(result: object, text: string): void {
    if (this.options.json) this.event({ event: "result", ...result });
    else if (text) this.write(`${printable(text)}\n`);
  }

  /**
   * Puts data on stdout as it is. Pass text from dumps through `printable` unless it is the very thing asked
   * for.
   */
  write(data: string | Uint8Array): void {
    if (this.isTerminal) this.display.clear();
    this.host.stdout.write(data);
  }

  /** Waits for a slow reader of stdout. A command that prints much calls it as it goes. */
  async drained(): Promise<void> {
    if (this.host.stdout.writableNeedDrain)
      await once(this.host.stdout, "drain", { signal: this.options.signal });
  }
}

/** Makes a commander action. Signals, errors and exit codes are handled here and nowhere else. */
export function action<Flags = unknown, Args extends unknown[] = []>(
  run: (call: Call<Flags>, ...args: Args) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const stop = new AbortController();
    const host = hostOf(this);
    const call = new Call<Flags>(this.opts(), stop.signal, host);
    let stoppedBy: keyof typeof SIGNAL_EXIT_CODES | undefined;
    const fail = (error: unknown): void => {
      const ending = stoppedBy
        ? stopped(stoppedBy, this)
        : describe(explained(error, String(call.options.work)));
      call.display.say(stoppedBy ? ending.message : `error: ${ending.message}`);
      call.event({ event: "error", ...call.findings, ...ending });
      host.exitCode = ending.exit;
    };
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      host.on(signal, () => {
        stoppedBy ??= signal;
        stop.abort(new Error(`Stopped by ${signal}.`));
        setTimeout(() => {
          if (host.exitCode === undefined) fail(stop.signal.reason);
          host.exit();
        }, STOP_WITHIN_MS).unref();
      });
    }
    try {
      await run(call, ...(this.processedArgs as Args));
      call.display.clear();
    } catch (error) {
      fail(error);
    }
  };
}

interface Ending {
  code: string;
  message: string;
  exit: number;
  reason?: LaterReason;
  retry_after?: number;
}

function stopped(signal: keyof typeof SIGNAL_EXIT_CODES, command: Command): Ending {
  const message = `Stopped by ${signal}.${adviceAfterStop(command)}`;
  return { code: "stopped", message, exit: SIGNAL_EXIT_CODES[signal] };
}

function adviceAfterStop(command: Command): string {
  if (["subjects", "export"].includes(command.name())) {
    return " The output file is unchanged. The next run starts this step from the beginning.";
  }
  const how = command.opts().restart ? "the same command without --restart" : "the same command again";
  return isResumable(command) ? ` Progress is kept: run ${how} to continue.` : "";
}

function describe(error: unknown): Ending {
  if (error instanceof WikiError) {
    const later = error instanceof TryLaterError && { reason: error.reason, retry_after: error.retry_after };
    return { code: error.code, message: error.message, exit: EXIT_CODES[error.code], ...later };
  }
  const trace = error instanceof Error ? error.stack : error;
  return {
    code: "failed",
    message: `Something unexpected happened. Please report it with this trace.\n${trace}`,
    exit: EXIT_CODES.failed,
  };
}
