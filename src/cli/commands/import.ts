import type { Command } from "commander";
import { counted } from "../../model/units.js";
import type { ImportOptions, ImportResult } from "../../steps/import/index.js";
import { action } from "../call.js";
import { addCacheFlag, notEmpty, stepCommand } from "../flags.js";
import { describeFacts, describeFailures } from "../wording.js";

export function addImportFlags(command: Command): Command {
  return command.option("--subjects <file>", "the subjects (default: WORK/subjects.ndjson)", notEmpty);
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
  addCacheFlag(addImportFlags(command)).action(
    action<ImportOptions>(async (call) => {
      const { importWikidata } = await import("../../steps/import/index.js");
      const result = await importWikidata(call.options);
      call.result(result, describeImport(result));
    }),
  );
}
