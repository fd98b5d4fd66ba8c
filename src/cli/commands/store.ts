import type { Command } from "commander";
import type { Match } from "../../corpus/store/query-worker.js";
import { counted, formatBytes } from "../../model/units.js";
import { action } from "../call.js";
import { langOption, namespacesOption, wordsOption } from "../corpus-flags.js";
import { printable } from "../display.js";
import { readingCommand, scanningCommand, takeDashedWords, threadsOption } from "../flags.js";
import { failedPages } from "./tables.js";

export function addStore(program: Command): void {
  const store = program
    .command("store")
    .description("Store the text of every page, then read a page or scan all pages for strings");

  scanningCommand(store, "make <dump...>", {
    summary: "Store the title and text of every page in an XML dump",
    example: "wiki store make --work work enwiktionary-latest-pages-articles.xml.bz2",
  })
    .addOption(namespacesOption())
    .action(
      action<{ namespaces?: string[] }, [string[]]>(async (call, dumps) => {
        const { makeStore } = await import("../../corpus/store/make.js");
        const result = await makeStore({ ...call.options, dumps });
        const [pages, blocks] = [counted(result.pages, "page"), counted(result.blocks, "block")];
        const stored = `Stored ${pages} in ${blocks}, ${formatBytes(result.bytes)}.`;
        call.result(result, stored + failedPages(result.failures, call.options.work));
      }),
    );

  const get = readingCommand(store, "get <title...>", {
    summary: "Print a page as wikitext or as plain text, given its title or its position in the store",
    example:
      'wiki store get --work work "free software"\nwiki store get --work work Danzig --text\nwiki store get --work work 12/7',
  });
  takeDashedWords(get)
    .option("--text", "print plain text instead of wikitext, and follow redirects")
    .addOption(langOption().implies({ text: true }))
    .addOption(wordsOption().implies({ text: true }))
    .action(
      action<{ text?: boolean }, [string[]]>(async (call, words) => {
        const onWarning = (text: string): void => call.warn("store get", text);
        const options = { ...call.options, name: words.join(" "), onWarning };
        if (options.text) {
          const prose = await (await import("../../corpus/store/prose.js")).getProse(options);
          if (prose.redirected_from !== null && !options.quiet)
            call.display.say(`"${prose.redirected_from}" redirects to "${prose.title}".`);
          return call.result(prose, prose.text);
        }
        const page = await (await import("../../corpus/store/get.js")).getPage(options);
        if (call.options.json) call.result({ ...page, text: page.text.toString() }, "");
        else call.write(call.isTerminal ? printable(page.text.toString().replace(/\n?$/, "\n")) : page.text);
      }),
    );

  const query = readingCommand(store, "query <term...>", {
    summary: "List the pages that contain every term; a term that begins with ~ excludes pages",
    example: 'wiki store query --work work star "night sky" "~astrology"',
  });
  takeDashedWords(query)
    .option("--count", "print only the number of pages")
    .addOption(threadsOption())
    .action(
      action<{ count?: boolean; threads?: number }, [string[]]>(async (call, terms) => {
        const { queryStore } = await import("../../corpus/store/query.js");
        const line = (match: Match): string =>
          call.options.json
            ? JSON.stringify({ event: "match", ...match })
            : printable(`[${match.ref}] ${match.title}`);
        const print = async (matches: Match[]): Promise<void> => {
          if (matches.length > 0) call.write(`${matches.map(line).join("\n")}\n`);
          await call.drained();
        };
        const result = await queryStore({
          ...call.options,
          terms,
          onMatches: call.options.count ? undefined : print,
        });
        if (!result.complete)
          call.warn(
            "store query",
            `The store is not finished. Only its first ${counted(result.pages, "page")} were searched.`,
          );
        call.result(result, call.options.count ? String(result.count) : "");
      }),
    );
}
