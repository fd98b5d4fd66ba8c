import type { Command } from "commander";
import { counted } from "../../model/units.js";
import type { ImportOptions, ImportResult } from "../../steps/import/index.js";
import { action } from "../call.js";
import { addAccessFlags, addCacheFlag, addLanguagesFlag, notEmpty, stepCommand } from "../flags.js";
import { describeFacts, describeFailures } from "../wording.js";

export function addImportFlags(command: Command): Command {
  return command
    .option("--subjects <file>", "the subjects (default: WORK/subjects.ndjson)", notEmpty)
    .option("--reindex", "read Wikidata again if the job or its index lacks what places need");
}

export function describeImport({ links, items, classes, failures }: ImportResult): string {
  const found = `${counted(items, "item")} in ${counted(classes, "class", "classes")}`;
  return `Import: ${found}, from ${describeFacts(links, "tag")}.${describeFailures(failures)}`;
}

export function addImport(program: Command): void {
  const command = stepCommand(program, "import", {
    summary: "Find the subjects' items, classes and locales in Wikidata",
    example: "wiki import --work work --cache cache",
  });
  addAccessFlags(addCacheFlag(addLanguagesFlag(addImportFlags(command)))).action(
    action<ImportOptions>(async (call) => {
      const { callStep } = await import("../../steps/list.js");
      const result = await callStep("import", call.options);
      call.result(result, describeImport(result));
    }),
  );
}
