import { type Command, Option } from "commander";
import type { Hit } from "../../corpus/search/query.js";
import { counted, formatCount } from "../../model/units.js";
import { action } from "../call.js";
import { langOption, namespacesOption, wordsOption } from "../corpus-flags.js";
import { limitOption, readingCommand, takeDashedWords, wholeNumber, writingCommand } from "../flags.js";
import { tuneForParsing } from "../parser-tuning.js";
import { failedPages } from "./tables.js";

const MOST_HITS = 10_000;

interface QueryFlags {
  limit?: number;
  titles?: boolean;
  full?: boolean;
  rankAll?: boolean;
}

export function addSearch(program: Command): void {
  const index = program.command("index").description("Search the full text of a store, with ranking");

  writingCommand(index, "make", {
    summary: "Index the words of every page in the store",
    example: "wiki index make --work work",
  })
    .option("--limited <blocks>", "index only the store's first blocks, for a quick trial", wholeNumber(1))
    .addOption(namespacesOption("all in the store"))
    .addOption(langOption())
    .addOption(wordsOption())
    .action(
      action<{ limited?: number }>(async (call) => {
        const { makeIndex } = await import("../../corpus/search/make.js");
        tuneForParsing();
        const result = await makeIndex(call.options);
        const share = `${formatCount(result.blocks)} of ${counted(result.store_blocks, "block")}`;
        const rest = result.complete
          ? ""
          : ` That covers ${share}. Run it again without --limited to index the rest.`;
        call.result(
          result,
          `Indexed ${counted(result.pages, "page")} as ${counted(result.documents, "document")}.${rest}${failedPages(result.failures, call.options.work)}`,
        );
      }),
    );

  const query = readingCommand(index, "query <query...>", {
    summary: 'Search for words, "phrases", +required, -excluded, prefix* and field:value',
    example: `wiki index query --work work '"night sky" -astrology'\nwiki index query --work work 'star +lang:english +gram:noun' -n 5`,
  });
  takeDashedWords(query)
    .addOption(limitOption("the maximum number of hits (default: 20)", 1, MOST_HITS))
    .addOption(new Option("--titles", "show no excerpts").conflicts("full"))
    .option("--full", "show each hit's whole wikitext")
    .option("--rank-all", "rank every match of a very common word, however long it takes")
    .action(
      action<QueryFlags, [string[]]>(async (call, words) => {
        const { queryIndex } = await import("../../corpus/search/query.js");
        const { titles, full, quiet } = call.options;
        const show = titles ? "titles" : full ? "full" : "excerpts";
        const result = await queryIndex({ ...call.options, query: words.join(" "), show });
        if (!result.complete)
          call.warn(
            "index query",
            "The index covers only a part of the store. Run wiki index make for the rest.",
          );
        if (!quiet && !result.ranked_all)
          call.display.say(
            "Very many documents match, so only some were ranked. Add --rank-all to rank all.",
          );
        if (!quiet && result.hits.length === 0) call.display.say("Nothing matches.");
        call.result(result, result.hits.map(describe).join(full ? "\n\n" : "\n"));
      }),
    );
}

function describe({ score, ref, lang, gram, title, excerpt, text }: Hit): string {
  const head = [score.toFixed(2), `[${ref}]`, lang && `(${lang}${gram ? `/${gram}` : ""})`, title]
    .filter(Boolean)
    .join(" ");
  return head + (excerpt ? `\n    ${excerpt}` : "") + (text ? `\n${text.trimEnd()}` : "");
}
