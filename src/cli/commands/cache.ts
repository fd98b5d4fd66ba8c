import type { Command } from "commander";
import type { EntryGroup, Holdings, ListOptions, PruneOptions } from "../../cache/upkeep.js";
import { aligned, counted, formatBytes, formatCount } from "../../model/units.js";
import { action } from "../call.js";
import { type CommandHelp, days, notEmpty, plainCommand } from "../flags.js";

const HEAD = ["Kind", "Source", "Entries", "Size", "Last used"];
const RIGHT_ALIGNED = [2, 3];

function cellsOf({ kind, source, entries, bytes, oldest_use, newest_use }: EntryGroup): string[] {
  const dates = new Set([oldest_use, newest_use].map((time) => time.slice(0, 10)));
  return [kind, source, formatCount(entries), formatBytes(bytes), [...dates].join(" to ")];
}

function tableOf({ groups }: Holdings): string[] {
  return groups.length === 0
    ? []
    : aligned([HEAD, ...groups.map(cellsOf)], (at) => RIGHT_ALIGNED.includes(at));
}

function amountOf({ entries, bytes }: Holdings): string {
  return `${counted(entries, "entry", "entries")} (${formatBytes(bytes)})`;
}

function cacheCommand(parent: Command, name: string, help: CommandHelp): Command {
  return plainCommand(parent, name, help).option(
    "--cache <dir>",
    "the cache (default: WIKI_CACHE)",
    notEmpty,
  );
}

export function addCache(program: Command): void {
  const cache = program.command("cache").description("Show what a cache holds, and remove what no job needs");

  cacheCommand(cache, "list", {
    summary: "Show what a cache holds, with sizes and dates",
    example: "wiki cache list --cache cache",
  }).action(
    action<ListOptions>(async (call) => {
      const { listCache } = await import("../../cache/upkeep.js");
      const result = await listCache(call.options);
      call.result(result, [...tableOf(result), `${result.cache} holds ${amountOf(result)}.`].join("\n"));
    }),
  );

  cacheCommand(cache, "prune", {
    summary: "Remove what is superseded or unused; jobs may run meanwhile",
    example: "wiki cache prune --cache cache --keep-days 40 --dry-run",
  })
    .option("--keep-days <n>", "keep what a job has used in this many days (default: 70)", days)
    .option("--dry-run", "show what would be removed, and remove nothing")
    .action(
      action<PruneOptions>(async (call) => {
        const { pruneCache } = await import("../../cache/upkeep.js");
        const result = await pruneCache(call.options);
        const [remove, keep] = result.dry_run ? ["Would remove", "keep"] : ["Removed", "kept"];
        const summary = `${remove} ${amountOf(result.removed)}, and ${keep} ${amountOf(result.kept)}.`;
        call.result(result, [...tableOf(result.removed), summary].join("\n"));
      }),
    );
}
