import { type Command, Option } from "commander";
import type { TablesOptions } from "../../corpus/tables/tables.js";
import { counted, formatCount } from "../../model/units.js";
import { shellWord } from "../../system/shell.js";
import { action } from "../call.js";
import { langOption, namespacesOption, wordsOption } from "../corpus-flags.js";
import { shownPath } from "../display.js";
import { notEmpty, scanningCommand } from "../flags.js";
import { tuneForParsing } from "../parser-tuning.js";

export function failedPages(count: number, work: string): string {
  return count === 0
    ? ""
    : `\n${counted(count, "page")} could not be read. To see why: wiki failures --work ${shellWord(work)}`;
}

export function addTables(program: Command): void {
  scanningCommand(program, "tables <dump...>", {
    summary: "Write a wiki's pages, text, links and templates as ten relational tables",
    example:
      "wiki tables --work work enwiki-latest-pages-articles.xml.bz2 \\\n  --page-props enwiki-latest-page_props.sql.gz",
  })
    .option("--out <dir>", "the output folder (default: WORK/tables)", notEmpty)
    .option("--overwrite", "replace tables in --out that this job did not write")
    .addOption(
      new Option("--format <name>", "the format of the tables")
        .choices(["parquet", "ndjson", "sqlite"])
        .default("parquet"),
    )
    .option("--page-props <file>", "the dump of the page_props table, for each page's Wikidata id", notEmpty)
    .addOption(namespacesOption())
    .addOption(langOption())
    .addOption(wordsOption())
    .action(
      action<Omit<TablesOptions, "dumps">, [string[]]>(async (call, dumps) => {
        const { tables } = await import("../../corpus/tables/tables.js");
        tuneForParsing();
        const result = await tables({ ...call.options, dumps });
        const rows = Object.entries(result.rows).map(
          ([table, count]) => `\n  ${table.padEnd(18)} ${formatCount(count).padStart(13)}`,
        );
        const read = counted(result.read, "page");
        const head = `Read ${read} and wrote these rows to ${shownPath(result.out)} as ${result.format}:`;
        call.result(result, head + rows.join("") + failedPages(result.failures, call.options.work));
      }),
    );
}
