import type { Command } from "commander";
import { counted, formatBytes } from "../../model/units.js";
import type { ShardsOptions, ShardsResult } from "../../steps/shards/index.js";
import { action } from "../call.js";
import { notEmpty, stepCommand } from "../flags.js";
import { describeFailures } from "../wording.js";

export function addShardsFlags(command: Command): Command {
  return command
    .option("--out <dir>", "where to write the shards (default: WORK/out)", notEmpty)
    .option("--counts <file>", "a JSON object to merge into the counts of index.json", notEmpty)
    .option("--done <file>", "shards to list without writing them, as {PATH: {sha256, bytes}}", notEmpty)
    .option("--keep <file>", "merge with earlier shards: their index.json, or {before: [ENTRY]}", notEmpty)
    .option("--no-text", "ship each article as missing, without its text");
}

export function describeShards({ shards, facts, bytes, out, counts }: ShardsResult): string {
  const failures = Object.entries(counts).reduce(
    (sum, [name, count]) => sum + (name.startsWith("unresolved_") ? count : 0),
    0,
  );
  const content = `${counted(shards, "file")} with ${counted(facts, "fact")}`;
  return `Shards: ${content}, ${formatBytes(bytes)}, in ${out}.${describeFailures(failures)}`;
}

export function addShards(program: Command): void {
  const command = stepCommand(program, "shards", {
    summary: "Write the geographic shards and their index",
    example: "wiki shards --work work --out public/wiki",
  });
  addShardsFlags(command)
    .option("--overwrite", "replace and remove shards in --out that another job wrote")
    .action(
      action<ShardsOptions>(async (call) => {
        const { callStep } = await import("../../steps/list.js");
        const result = await callStep("shards", call.options);
        call.result(result, describeShards(result));
      }),
    );
}
