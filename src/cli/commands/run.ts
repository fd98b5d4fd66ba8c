import type { Command } from "commander";
import { counted, formatBytes, formatCount, formatDuration } from "../../model/units.js";
import { OPTIONS, RUN_OPTIONS, type RunOptions, SELECTION_OPTIONS } from "../../steps/options.js";
import type { RunEstimate, StepEstimate } from "../../steps/run.js";
import { action, type Call } from "../call.js";
import { printable } from "../display.js";
import { scanningCommand } from "../flags.js";
import { REGION_EXAMPLE } from "../help.js";
import { addFlags } from "../option-flags.js";
import { describeDownloads } from "./fetch.js";
import { describeStep } from "./steps.js";

const { inputs, unset, contact, via, osm, bbox } = RUN_OPTIONS;

/** A flag is listed under the first heading that has it. */
const FLAG_GROUPS = {
  "Options:": { inputs, unset, contact, via },
  "Choosing places:": { ...OPTIONS.fetch, osm, bbox, ...SELECTION_OPTIONS },
  "Wikidata and Wikipedia:": { ...OPTIONS.import, ...OPTIONS.articles },
  "Photos from Commons:": OPTIONS.commons,
  "Output files:": RUN_OPTIONS,
};

function describeCost({ seconds, disk_bytes: bytes }: Pick<RunEstimate, "seconds" | "disk_bytes">): string {
  return `${formatDuration(seconds).padStart(11)}  ${formatBytes(bytes).padStart(8)}`;
}

function describeEstimateStep(estimate: StepEstimate): string[] {
  const { step, state, reason, tentative, input, reads = [] } = estimate;
  const name = `  ${step.padEnd(9)}`;
  if (state === "changed") return [`${name}  refused: the input "${input}" has changed`];
  if (state !== "to_do") return [`${name}  ${state}${reason ? `: ${reason}` : ""}`];
  const why = reason ?? (tentative ? "It may have nothing to do." : "");
  return [
    `${name}${describeCost(estimate)}  ${why}`.trimEnd(),
    ...describeDownloads(estimate),
    ...reads.map(
      ({ path, bytes, decompressor }) => `    ${formatBytes(bytes)} of ${path}, with ${decompressor}`,
    ),
  ];
}

function describeEstimate(estimate: RunEstimate): string {
  const tools = Object.entries(estimate.tools).map(
    ([name, path]) => `${name} ${path ? "found" : "not installed"}`,
  );
  const selected =
    estimate.selected === undefined ? "" : `, with ${counted(estimate.selected, "place")} selected`;
  return [
    `Tools: ${tools.join(", ")}.`,
    `Rough estimates for about ${counted(estimate.subjects, "subject")}${selected}:`,
    `  ${"".padEnd(9)}${"time".padStart(11)}  ${"disk".padStart(8)}`,
    ...estimate.steps.flatMap(describeEstimateStep),
    `  ${"total".padEnd(9)}${describeCost(estimate)}  of ${formatBytes(estimate.free_bytes)} free`,
    ...(estimate.api_requests > 0
      ? [`Wikidata and Wikipedia requests: about ${formatCount(estimate.api_requests)}.`]
      : []),
    `Commons requests: about ${formatCount(estimate.commons_requests)}.`,
    ...(estimate.upper_bound
      ? ["These figures are an upper bound: the selection is known only after the import."]
      : []),
    ...(estimate.cache_may_answer
      ? ["These figures ignore the cache, which may save many of the requests."]
      : []),
  ].join("\n");
}

/** Ends as the run would begin: with its refusal, if it has one. */
async function dryRun(call: Call<RunOptions>): Promise<void> {
  const { withDueRestart } = await import("../../steps/continuing.js");
  const { estimateRun } = await import("../../steps/run.js");
  const { estimate, approve } = await estimateRun(await withDueRestart("run", call.options));
  const result = { step: "run", dry_run: true, ...estimate };
  call.findings = result;
  if (!call.options.json) call.write(`${printable(describeEstimate(estimate))}\n`);
  approve();
  call.result(result, "The inputs are in order.");
}

export function addRun(program: Command): void {
  const command = scanningCommand(program, "run", {
    summary: "Run all the steps of a job, or resume where it stopped",
    example: `${REGION_EXAMPLE}\nwiki run --work work --main-photos --contact YOUR_EMAIL --dry-run`,
  }).option("--dry-run", "only check the tools and inputs, and estimate the time, disk space and requests");
  for (const [heading, options] of Object.entries(FLAG_GROUPS))
    addFlags(command.optionsGroup(heading), options);
  command.action(
    action<RunOptions & { dryRun?: boolean }>(async (call) => {
      if (call.options.dryRun) return dryRun(call);
      const { runJob } = await import("../../steps/continuing.js");
      const result = await runJob(call.options, (finished) => {
        if (call.options.json) call.event({ event: "step", ...finished });
        else call.write(`${printable(describeStep(finished))}\n`);
      });
      call.result(result, "");
    }),
  );
}
