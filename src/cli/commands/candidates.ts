import type { Command } from "commander";
import type { CandidatesOptions } from "../../inspect/candidates.js";
import { counted } from "../../model/units.js";
import { action } from "../call.js";
import { notEmpty, readingCommand } from "../flags.js";

export function addCandidates(program: Command): void {
  readingCommand(program, "candidates", {
    summary: "List a job's classes, items and peaks, so that a program can select among them",
    example: "wiki candidates --work work --out candidates.ndjson",
  })
    .requiredOption("--out <file>", "the JSON Lines file to write", notEmpty)
    .action(
      action<CandidatesOptions>(async (call) => {
        const { writeCandidates } = await import("../../inspect/candidates.js");
        const result = await writeCandidates(call.options);
        const { classes, subjects, peaks, out } = result;
        const found = `${counted(classes, "class", "classes")}, ${counted(subjects, "subject")} and ${counted(peaks, "peak")}`;
        call.result(result, `Candidates: ${found} in ${out}.`);
      }),
    );
}
