import type { Command } from "commander";
import type { MakeAliasesOptions } from "../../corpus/aliases/make.js";
import type { NameOrigin } from "../../corpus/aliases/query.js";
import { counted } from "../../model/units.js";
import { action } from "../call.js";
import { langOption, namespacesOption, wordsOption } from "../corpus-flags.js";
import { shownPath } from "../display.js";
import { notEmpty, readingCommand, scanningCommand, takeDashedWords } from "../flags.js";
import { failedPages } from "./tables.js";

export function addAliases(program: Command): void {
  const aliases = program
    .command("aliases")
    .description("Index and look up the other names of every article");

  scanningCommand(aliases, "make <dump...>", {
    summary: "Collect each article's other names from redirects, its first sentence and its infobox",
    example: "wiki aliases make --work work enwiki-latest-pages-articles.xml.bz2",
  })
    .option("--out <file>", "the JSON file to write (default: WORK/aliases.json)", notEmpty)
    .addOption(namespacesOption("main"))
    .addOption(langOption())
    .addOption(wordsOption())
    .action(
      action<Omit<MakeAliasesOptions, "dumps">, [string[]]>(async (call, dumps) => {
        const { makeAliases } = await import("../../corpus/aliases/make.js");
        const result = await makeAliases({ ...call.options, dumps });
        const articles = counted(result.articles_with_aliases, "article");
        const wrote = `${counted(result.aliases, "alias", "aliases")} of ${articles}`;
        const failed = failedPages(result.failures, call.options.work);
        call.result(
          result,
          `Read ${counted(result.read, "page")} and wrote ${wrote} to ${shownPath(result.out)}.${failed}`,
        );
      }),
    );

  const query = readingCommand(aliases, "query <name...>", {
    summary: "List the articles that are known by a name, ignoring case and accents",
    example: "wiki aliases query --work work Danzig",
  });
  takeDashedWords(query).action(
    action<unknown, [string[]]>(async (call, words) => {
      const { queryAliases } = await import("../../corpus/aliases/query.js");
      const name = words.join(" ");
      const result = queryAliases({ work: call.options.work, name });
      if (result.articles.length === 0 && !call.options.quiet) {
        const { dumpAge } = await import("../../corpus/dump-age.js");
        call.display.say(
          `No article has the name "${name}". ${await dumpAge(call.options.work, "aliases make")}`,
        );
      }
      call.result(
        result,
        result.articles
          .map(({ title, sources }) => `${title}\t${sources.map(describe).join(", ")}`)
          .join("\n"),
      );
    }),
  );
}

function describe({ name, source, section, field }: NameOrigin): string {
  return `${source}${field ? ` field ${field}` : ""} "${name}"${section ? ` to section "${section}"` : ""}`;
}
