import { type Command, InvalidArgumentError, Option } from "commander";
import { formatBytes } from "../../model/units.js";
import type { PrepareOptions, PrepareResult } from "../../steps/prepare/index.js";
import type { Part } from "../../steps/prepare/part.js";
import { action } from "../call.js";
import { decompressorOption, notEmpty, plainCommand, reserveOption, threadsOption } from "../flags.js";

const MOST_PARTS = 10_000;

function part(text: string): Part {
  const [, number, of] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text)?.map(Number) ?? [];
  const isOneOfThem = number >= 1 && number <= of;
  if (isOneOfThem && of <= MOST_PARTS) return { number, of };
  throw new InvalidArgumentError(`Give I/N, such as 3/16, with I from 1 to N, and N up to ${MOST_PARTS}.`);
}

function describe({ cache, part, parts, scanned_bytes, reused_bytes }: PrepareResult): string {
  const reused = reused_bytes > 0 ? `; ${formatBytes(reused_bytes)} had been read before` : "";
  const read = `Read ${formatBytes(scanned_bytes)} of the dump${reused}.`;
  if (part === undefined) return `${cache} has the index and the redirects. ${read}`;
  return `${cache} has part ${part} of ${parts}. ${read} When all are done, run this without --part.`;
}

export function addPrepare(program: Command): void {
  plainCommand(program, "prepare", {
    summary: "Fill a cache from the Wikidata dumps, on one machine or many",
    example:
      "wiki prepare --inputs inputs.json --cache cache --part 3/16\n" +
      "wiki prepare --inputs inputs.json --cache cache",
  })
    .requiredOption("--inputs <file>", "the list of dumps", notEmpty)
    .addOption(
      new Option("--cache <dir>", "the cache to fill (default: WIKI_CACHE)")
        .env("WIKI_CACHE")
        .argParser(notEmpty)
        .makeOptionMandatory(),
    )
    .option("--part <i/n>", "read only this share of the dump; a call without it joins the parts", part)
    .option("--reindex", "read the dump again if the cache's index lacks what places need")
    .addOption(threadsOption())
    .addOption(reserveOption())
    .addOption(decompressorOption())
    .action(
      action<PrepareOptions>(async (call) => {
        const { prepare } = await import("../../steps/prepare/index.js");
        const result = await prepare(call.options);
        call.result(result, describe(result));
      }),
    );
}
