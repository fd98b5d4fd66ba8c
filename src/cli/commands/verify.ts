import type { Command } from "commander";
import { counted, formatCount } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import { action } from "../call.js";
import { oneLine } from "../display.js";
import { notEmpty, plainCommand } from "../flags.js";

export function addVerify(program: Command): void {
  plainCommand(program, "verify <out>", {
    summary: "Check that a folder of shards is complete and valid",
    operands: ["the folder that wiki shards wrote"],
    example: "wiki verify work/out",
  })
    .option(
      "--keep <file>",
      "the file that was given to wiki shards --keep, to find the shards that were not rewritten",
      notEmpty,
    )
    .action(
      action<unknown, [string]>(async (call, out) => {
        const { verifyShards } = await import("../../inspect/verify/index.js");
        const result = await verifyShards({ ...call.options, out });
        const { shards, facts, assets, faults, fault_count: count } = result;
        const read = `${counted(shards, "shard")} with ${counted(facts, "fact")} and ${counted(assets, "asset")}`;
        if (count === 0) return call.result(result, `${out} is sound: ${read}.`);
        call.findings = result;
        for (const { rule, path, text } of call.options.json ? [] : faults)
          call.write(`${oneLine(`${path}: ${text} [${rule}]`)}\n`);
        const listed = faults.length < count ? `, of which ${formatCount(faults.length)} are listed` : "";
        throw new InputError(
          `${out} has ${counted(count, "fault")}${listed}. If a file was damaged, copy it again or rerun wiki shards.`,
        );
      }),
    );
}
