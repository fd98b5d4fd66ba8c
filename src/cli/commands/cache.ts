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
    "the cache folder (default: $WIKI_CACHE)",
    notEmpty,
  );
}

export function addCache(program: Command): void {
  const cache = program.command("cache").description("List or prune the cache that jobs share");

  cacheCommand(cache, "list", {
    summary: "List the contents of a cache, with sizes and dates",
    example: "wiki cache list --cache cache",
  }).action(
    action<ListOptions>(async (call) => {
      const { listCache } = await import("../../cache/upkeep.js");
      const result = await listCache(call.options);
      call.result(result, [...tableOf(result), `${result.cache} holds ${amountOf(result)}.`].join("\n"));
    }),
  );

  cacheCommand(cache, "prune", {
    summary: "Remove superseded and unused entries; this is safe while jobs run",
    example: "wiki cache prune --cache cache --keep-days 40 --dry-run",
  })
    .option(
      "--keep-days <days>",
      "keep entries that a job has used within this many days (default: 70)",
      days,
    )
    .option("--dry-run", "only show what would be removed")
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
