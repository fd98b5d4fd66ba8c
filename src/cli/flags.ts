import { type Command, InvalidArgumentError, Option } from "commander";
import { type Box, isBoxOnEarth } from "../model/grid.js";
import { parseBytes } from "../model/units.js";
import { exampleText, SHARED_GROUPS } from "./help.js";

export interface CommandHelp {
  summary: string;
  example: string;
  /** What each argument is, in the order of the usage. */
  operands?: string[];
}

/** A command with help, an example and the output flags. `usage` is its name and arguments: `get <title>`. */
export function plainCommand(parent: Command, usage: string, help: CommandHelp): Command {
  const outputFlag = (flag: string, description: string): Option =>
    new Option(flag, description).helpGroup(SHARED_GROUPS.output);
  const command = parent.command(usage);
  for (const [at, operand] of command.registeredArguments.entries())
    operand.description = help.operands?.[at] ?? "";
  return command
    .description(help.summary)
    .addHelpText("after", exampleText(help.example))
    .addOption(outputFlag("--json", "print JSON Lines; the last line is the result"))
    .addOption(outputFlag("--quiet", "show no progress, only warnings and the result"))
    .addOption(outputFlag("--verbose", "also log details of what the command does"));
}

/** A command that only reads a work directory. It works while a step is running. */
export function readingCommand(parent: Command, usage: string, help: CommandHelp): Command {
  return plainCommand(parent, usage, help).requiredOption(
    "--work <dir>",
    "the job's work directory (WORK)",
    notEmpty,
  );
}

/** Lets `--work` name several jobs, as in `--work work/*` or by being repeated. Its value is then a list. */
export function takeManyJobs(command: Command): Command {
  for (const option of command.options.filter(({ long }) => long === "--work")) {
    Object.assign(option, {
      flags: "--work <dir...>",
      description: "one or more work directories",
      variadic: true,
    });
    option.argParser((path, earlier: string[] = []) => [...earlier, notEmpty(path)]);
  }
  return command;
}

/** A resumable command that holds a work directory. */
export function writingCommand(parent: Command, usage: string, help: CommandHelp): Command {
  return readingCommand(parent, usage, help)
    .addOption(threadsOption())
    .addOption(runningOption("--restart", "discard earlier results and start again; downloads are kept"))
    .addOption(reserveOption());
}

function runningOption(flag: string, description: string): Option {
  return new Option(flag, description).helpGroup(SHARED_GROUPS.running);
}

export function reserveOption(): Option {
  return runningOption(
    "--reserve <size>",
    "stop when only this much disk space is free, such as 500MB (default: $WIKI_RESERVE, or 4GiB)",
  )
    .env("WIKI_RESERVE")
    .argParser(size);
}

/** A writing command that reads dumps. */
export function scanningCommand(parent: Command, usage: string, help: CommandHelp): Command {
  return writingCommand(parent, usage, help).addOption(decompressorOption());
}

export function decompressorOption(): Option {
  const description =
    '"system" uses lbzip2 and pigz if they are installed; "builtin" never does (default: system)';
  return runningOption("--decompressor <which>", description).choices(["system", "builtin"]);
}

/** Every command that minds the disk keeps its progress on it. */
export function isResumable(command: Command): boolean {
  return command.options.some((option) => option.long === "--reserve");
}

/** Makes words such as `-ness` arguments of a command. Commander would take that one for `-n ess`. */
export function takeDashedWords(command: Command): Command {
  const parseOptions = command.parseOptions.bind(command);
  const isFlag = (word: string): boolean =>
    word === "-h" || command.options.some(({ short }) => word.replace(/\d+$/, "") === short);
  const takesValue = (word?: string): boolean =>
    command.options.some(({ long, short, required }) => required && word && [long, short].includes(word));
  // No argument can hold a NUL, so one hides the dash.
  const hidden = (word: string, at: number, words: string[]): string =>
    /^-[^-]/.test(word) && !isFlag(word) && !takesValue(words[at - 1]) ? `\0${word}` : word;
  command.parseOptions = (words) => {
    const { operands, unknown } = parseOptions(words.map(hidden));
    return { operands: operands.map((word) => word.replace("\0", "")), unknown };
  };
  return command;
}

export function threadsOption(): Option {
  return runningOption("--threads <n>", "the number of threads (default: one per CPU core)").argParser(
    wholeNumber(1, 256),
  );
}

/** Every command that lists things bounds the list with this flag. */
export function limitOption(description: string, least = 1, most?: number): Option {
  return new Option("-n, --limit <n>", description).argParser(wholeNumber(least, most));
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`,
    );
  };
}

export function decimal(least: number, most: number, what: string): (text: string) => number {
  return (text) => {
    const number = text.trim() === "" ? Number.NaN : Number(text.replace("−", "-"));
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give ${what}.`);
  };
}

export function box(text: string): Box {
  const numbers = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (isBoxOnEarth(numbers)) return numbers;
  throw new InvalidArgumentError("Give west,south,east,north in degrees, such as 14.1,35.7,14.7,36.1.");
}

export function notEmpty(text: string): string {
  if (text === "") throw new InvalidArgumentError("The value is empty.");
  return text;
}

/** A flag that is given twice adds to its list. */
export function commaList(text: string, earlier: string[] = []): string[] {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  if (words.length === 0) throw new InvalidArgumentError("The value is empty.");
  return [...earlier, ...words];
}

function size(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined) throw new InvalidArgumentError("Give a size such as 0, 500MB or 4GiB.");
  return bytes;
}

export const days = decimal(0, Number.MAX_SAFE_INTEGER, "a number of days, 0 or more");

export function percentage(text: string): number {
  const digits = /^\s*(\d*[.,]?\d+)\s*%?\s*$/.exec(text)?.[1];
  const number = Number(digits?.replace(",", "."));
  if (number <= 100) return number;
  throw new InvalidArgumentError("Give a percentage from 0 to 100, such as 5 or 0.5%.");
}
