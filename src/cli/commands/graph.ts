import type { Command } from "commander";
import type { MakeGraphOptions } from "../../corpus/graph/make.js";
import type { FindPathsResult } from "../../corpus/graph/queries.js";
import { counted, formatBytes, formatCount } from "../../model/units.js";
import { action } from "../call.js";
import { shownPath } from "../display.js";
import { limitOption, notEmpty, readingCommand, scanningCommand, takeDashedWords } from "../flags.js";

export function addGraph(program: Command): void {
  const graph = program
    .command("graph")
    .description("Make the graph of the links between articles, and find shortest paths in it");

  scanningCommand(graph, "make", {
    summary: "Make the link graph from a wiki's SQL dumps",
    example: [
      "wiki graph make --work work --page enwiki-latest-page.sql.gz --redirect enwiki-latest-redirect.sql.gz \\",
      "  --pagelinks enwiki-latest-pagelinks.sql.gz --linktarget enwiki-latest-linktarget.sql.gz",
    ].join("\n"),
  })
    .requiredOption("--page <file>", "the dump of the page table", notEmpty)
    .requiredOption("--redirect <file>", "the dump of the redirect table", notEmpty)
    .requiredOption("--pagelinks <file>", "the dump of the pagelinks table", notEmpty)
    .option("--linktarget <file>", "the dump of the linktarget table, which current dumps need", notEmpty)
    .option("--sdow <file>", "also write a SQLite database for Six Degrees of Wikipedia", notEmpty)
    .action(
      action<MakeGraphOptions>(async (call) => {
        const { makeGraph } = await import("../../corpus/graph/make.js");
        const result = await makeGraph(call.options);
        const holds = `${counted(result.pages, "article")}, ${counted(result.redirects, "redirect")} and ${counted(result.links, "link")}`;
        const sdow = result.sdow ? `\nThe Six Degrees database is ${result.sdow}.` : "";
        call.result(
          result,
          `The graph ${shownPath(result.out)} holds ${holds} in ${formatBytes(result.bytes)}.${sdow}`,
        );
      }),
    );

  const path = readingCommand(graph, "path <from> <to>", {
    summary: "Count and list the shortest paths of links from one article to another",
    example:
      'wiki graph path --work work "Kevin Bacon" Philosophy\nwiki graph path --work work Malta Jazz --dot | dot -Tsvg > paths.svg',
  });
  takeDashedWords(path)
    .addOption(limitOption("the maximum number of paths to list; all are counted (default: 100)", 0))
    .option("--dot", "print the listed paths in Graphviz format")
    .action(
      action<{ limit?: number; dot?: boolean }, [string, string]>(async (call, from, to) => {
        const { findPaths } = await import("../../corpus/graph/queries.js");
        const result = await findPaths({ ...call.options, from, to });
        if (!call.options.dot)
          return call.result(
            result,
            [headline(result), ...result.paths.map((path) => path.join(" → "))].join("\n"),
          );
        const dot = (await import("../../corpus/graph/dot.js")).dotOf(result);
        if (!call.options.quiet) call.display.say(headline(result));
        call.result({ ...result, dot }, dot);
      }),
    );

  const links = readingCommand(graph, "links <title...>", {
    summary: "List the articles that an article links to",
    example: "wiki graph links --work work Malta --incoming",
  });
  takeDashedWords(links)
    .option("--incoming", "list the articles that link to this article instead")
    .action(
      action<{ incoming?: boolean }, [string[]]>(async (call, words) => {
        const { listLinks } = await import("../../corpus/graph/queries.js");
        const result = await listLinks({ ...call.options, title: words.join(" ") });
        if (!call.options.quiet)
          call.display.say(`"${result.title}" has ${counted(result.count, `${result.direction} link`)}.`);
        call.result(result, result.links.join("\n"));
      }),
    );

  readingCommand(graph, "export", {
    summary: "Write every link between two articles to a Parquet or CSV file",
    example: "wiki graph export --work work --out links.parquet",
  })
    .option(
      "--out <file>",
      "the file to write, ending in .parquet or .csv (default: WORK/links.parquet)",
      notEmpty,
    )
    .option("--overwrite", "replace the file even if this command did not write it")
    .action(
      action<{ out?: string; overwrite?: boolean }>(async (call) => {
        const { exportGraph } = await import("../../corpus/graph/export.js");
        const result = await exportGraph(call.options);
        const links = counted(result.links, "link");
        call.result(result, `Wrote ${links} to ${shownPath(result.out)} (${formatBytes(result.bytes)}).`);
      }),
    );
}

function headline({ from, to, length, count, count_exact: digits, paths }: FindPathsResult): string {
  if (length === null) return `No path of links leads from "${from}" to "${to}".`;
  const all = `${formatCount(BigInt(digits))} shortest ${count === 1 ? "path" : "paths"}`;
  const shown =
    paths.length > 0 && paths.length < count ? ` Showing ${paths.length}; use --limit to see more.` : "";
  return `${all} of ${counted(length, "link")} from "${from}" to "${to}".${shown}`;
}
