import type { Command } from "commander";
import { counted, formatBytes, formatCount, formatDuration } from "../../model/units.js";
import type { ResultOf, StepName } from "../../steps/list.js";
import type { RunForecast, RunOptions, StepForecast } from "../../steps/run.js";
import { action, type Call } from "../call.js";
import { printable } from "../display.js";
import { addCacheFlag, addLanguagesFlag, stepCommand } from "../flags.js";
import { addArticlesFlags, describeArticles } from "./articles.js";
import { addCommonsFlags, describeCommons } from "./commons.js";
import { addExportFlags, describeExport } from "./export.js";
import { addFetchFlags, describeDownloads, describeFetch } from "./fetch.js";
import { addImportFlags, describeImport } from "./import.js";
import { addShardsFlags, describeShards } from "./shards.js";
import { addSubjectsFlags, describeSubjects } from "./subjects.js";

export const REGION_EXAMPLE =
  "wiki run --work andorra --region andorra --languages ca,en --contact YOUR_EMAIL \\\n" +
  "  --main-photos --export andorra.gpkg";

const FLAG_GROUPS: Record<string, ((command: Command) => unknown)[]> = {
  "Which places:": [addFetchFlags, addSubjectsFlags],
  "Items and articles:": [addImportFlags, addLanguagesFlag, addCacheFlag, addArticlesFlags],
  "Requests and photos:": [addCommonsFlags],
  "What to write:": [addExportFlags, addShardsFlags],
};

function describeStep(result: ResultOf<StepName>): string {
  if (result.step === "fetch") return describeFetch(result);
  if (result.step === "subjects") return describeSubjects(result);
  if (result.step === "import") return describeImport(result);
  if (result.step === "articles") return describeArticles(result);
  if (result.step === "export") return describeExport(result);
  return result.step === "commons" ? describeCommons(result) : describeShards(result);
}

function describeCost({ seconds, disk_bytes: bytes }: Pick<RunForecast, "seconds" | "disk_bytes">): string {
  return `${formatDuration(seconds).padStart(11)}  ${formatBytes(bytes).padStart(8)}`;
}

function describeForecastStep(forecast: StepForecast): string[] {
  const { step, state, reason, tentative, input, reads = [] } = forecast;
  const name = `  ${step.padEnd(9)}`;
  if (state === "changed") return [`${name}  refused: the input "${input}" has changed`];
  if (state !== "to_do") return [`${name}  ${state}${reason ? `: ${reason}` : ""}`];
  const why = reason ?? (tentative ? "It may have nothing to do." : "");
  return [
    `${name}${describeCost(forecast)}  ${why}`.trimEnd(),
    ...describeDownloads(forecast),
    ...reads.map(
      ({ path, bytes, decompressor }) => `    ${formatBytes(bytes)} of ${path}, with ${decompressor}`,
    ),
  ];
}

function describeForecast(forecast: RunForecast): string {
  const tools = Object.entries(forecast.tools).map(
    ([name, path]) => `${name} ${path ? "found" : "not installed"}`,
  );
  return [
    `Tools: ${tools.join(", ")}.`,
    `Rough estimates for about ${counted(forecast.subjects, "subject")}:`,
    `  ${"".padEnd(9)}${"time".padStart(11)}  ${"disk".padStart(8)}`,
    ...forecast.steps.flatMap(describeForecastStep),
    `  ${"in all".padEnd(9)}${describeCost(forecast)}  of ${formatBytes(forecast.free_bytes)} free`,
    ...(forecast.api_requests > 0
      ? [`Wikidata and Wikipedia requests: about ${formatCount(forecast.api_requests)}.`]
      : []),
    `Commons requests: about ${formatCount(forecast.commons_requests)}.`,
    ...(forecast.cache_may_answer ? ["The cache may answer many of these, which is not counted here."] : []),
  ].join("\n");
}

/** Ends as the run would begin: with its refusal, if it has one. */
async function dryRun(call: Call<RunOptions>): Promise<void> {
  const { forecastRun } = await import("../../steps/run.js");
  const { forecast, approve } = await forecastRun(call.options);
  const result = { step: "run", dry_run: true, ...forecast };
  call.findings = result;
  if (!call.options.json) call.write(`${printable(describeForecast(forecast))}\n`);
  approve();
  call.result(result, "The inputs are in order.");
}

export function addRun(program: Command): void {
  const command = stepCommand(program, "run", {
    summary: "Do every step that is not finished",
    example: `${REGION_EXAMPLE}\nwiki run --work work --main-photos --contact YOUR_EMAIL --dry-run`,
  }).option("--dry-run", "check the tools and inputs, estimate time, disk and requests, and stop");
  for (const [heading, adders] of Object.entries(FLAG_GROUPS)) {
    for (const addFlags of adders) addFlags(command.optionsGroup(heading));
  }
  command.action(
    action<RunOptions & { dryRun?: boolean }>(async (call) => {
      if (call.options.dryRun) return dryRun(call);
      const { runSteps } = await import("../../steps/run.js");
      const result = await runSteps(call.options, (finished) => {
        if (call.options.json) call.event({ event: "step", ...finished });
        else call.write(`${printable(describeStep(finished))}\n`);
      });
      call.result(result, "");
    }),
  );
}
