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
  if (part === undefined) return `${cache} now has the Wikidata index and redirects. ${read}`;
  return (
    `${cache} has part ${part} of ${parts}. ` +
    `${read} When all parts are done, run this without --part to join them.`
  );
}

export function addPrepare(program: Command): void {
  plainCommand(program, "prepare", {
    summary: "Index the Wikidata dumps into a cache that jobs share, on one machine or many",
    example:
      "wiki prepare --inputs inputs.json --cache cache --part 3/16\n" +
      "wiki prepare --inputs inputs.json --cache cache",
  })
    .requiredOption("--inputs <file>", "the inputs.json file that names the Wikidata dumps", notEmpty)
    .addOption(
      new Option("--cache <dir>", "the cache folder to fill (default: $WIKI_CACHE)")
        .env("WIKI_CACHE")
        .argParser(notEmpty)
        .makeOptionMandatory(),
    )
    .option(
      "--part <i/n>",
      "read only part i of n, such as 3/16; afterwards, run without --part to join the parts",
      part,
    )
    .option("--reindex", "read the dump again if the cached index lacks data that exports need")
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
