import type { Command } from "commander";
import type { FactsOptions } from "../../inspect/loose-facts.js";
import { counted } from "../../model/units.js";
import { action } from "../call.js";
import { notEmpty, readingCommand } from "../flags.js";

export function addFacts(program: Command): void {
  readingCommand(program, "facts", {
    summary: "Write the facts of chosen subjects as separate JSON files",
    example: "wiki facts --work work --selected ids.json --requests links.json --out batch",
  })
    .option("--selected <file>", "a JSON list of the subjects to write, by identity, such as Q42", notEmpty)
    .option(
      "--requests <file>",
      "a JSON list of the OSM tags to look up, each as [wikidata or null, wikipedia or null]",
      notEmpty,
    )
    .requiredOption("--out <dir>", "the output folder; each fact goes to content/KIND/SHA256.json", notEmpty)
    .option("--no-text", "omit the text of articles, and mark each one as missing")
    .action(
      action<FactsOptions>(async (call) => {
        const { writeLooseFacts } = await import("../../inspect/loose-facts.js");
        const result = await writeLooseFacts(call.options);
        const { facts, out, unknown } = result;
        const others = unknown.length > 1 ? ` and ${counted(unknown.length - 1, "other")}` : "";
        if (unknown.length > 0)
          call.warn(
            "facts",
            `${call.options.selected} names ${unknown[0]}${others}, which no OSM tag of this job links to.`,
          );
        call.result(result, `Facts: ${counted(facts, "file")} in ${out}.`);
      }),
    );
}
