import { type Command, Option } from "commander";
import { counted, formatBytes, formatDuration } from "../../model/units.js";
import type { CorpusOptions, CorpusResult } from "../../steps/fetch/corpus.js";
import { type FetchOptions, OPTIONS } from "../../steps/options.js";
import { InputError } from "../../system/errors.js";
import { shellWord } from "../../system/shell.js";
import type { Estimate } from "../../work/step.js";
import { action, type Call } from "../call.js";
import { shownPath } from "../display.js";
import { scanningCommand } from "../flags.js";
import { addFlags } from "../option-flags.js";
import { describeStep, describeTraffic } from "./steps.js";

type Flags = FetchOptions & { wiki?: string; dryRun?: boolean };

export function describeDownloads({ downloads = [] }: Pick<Estimate, "downloads">): string[] {
  return downloads.map(({ name, bytes, lacking_bytes: lacking }) => {
    if (bytes === null) return `    ${name}, of unknown size`;
    const rest = lacking === 0 ? "already there" : `${formatBytes(lacking)} left to download`;
    return `    ${name}, ${formatBytes(bytes)}${lacking === bytes ? "" : `, ${rest}`}`;
  });
}

function showEstimate(call: Call<Flags>, estimate: Estimate): void {
  const { seconds, disk_bytes: bytes } = estimate;
  const files = describeDownloads(estimate);
  const total = `In total ${formatBytes(bytes)} to download, which takes roughly ${formatDuration(seconds)}.`;
  const text = files.length > 0 ? ["Files:", ...files, total].join("\n") : "There is nothing to download.";
  call.result({ step: "fetch", dry_run: true, ...estimate, seconds: Math.ceil(seconds) }, text);
}

function nextCommands({ wiki, text, tables }: CorpusResult, work = wiki): string[] {
  const on = `--work ${shellWord(work)}`;
  const parts = text.map(({ path }) => shellWord(shownPath(path))).join(" ");
  const { page_props: _, ...linkTables } = tables;
  const flags = Object.entries(linkTables).map(
    ([table, { path }]) => `--${table} ${shellWord(shownPath(path))}`,
  );
  return [
    `wiki store make ${on} ${parts}`,
    `wiki index make ${on}`,
    `wiki graph make ${on} ${flags.join(" ")}`,
  ];
}

async function fetchWiki(call: Call<Flags>): Promise<void> {
  if (call.options.dumps === undefined) throw new InputError("--wiki needs a folder. Add --dumps DIR.");
  const options = call.options as CorpusOptions;
  const { fetchCorpus, estimateCorpus } = await import("../../steps/fetch/corpus.js");
  if (call.options.dryRun) return showEstimate(call, await estimateCorpus(options));
  const result = await fetchCorpus(options);
  const next = nextCommands(result, call.options.work);
  const held = `The text of ${result.wiki}, in ${counted(result.text.length, "file")}, and its link tables`;
  const summary = `${held} are in ${options.dumps}. ${describeTraffic(result.downloaded_bytes)}`;
  call.result({ ...result, next }, [summary, "Next:", ...next.map((line) => `  ${line}`)].join("\n"));
}

async function fetchRegion(call: Call<Flags>): Promise<void> {
  const { options } = call;
  if (options.work === undefined) {
    throw new InputError("Give --work DIR and --region NAME, or --wiki DB and --dumps DIR.");
  }
  const { estimateStep } = await import("../../steps/list.js");
  const { fetchJob, withDueRestart } = await import("../../steps/continuing.js");
  if (options.dryRun)
    return showEstimate(call, await estimateStep("fetch", await withDueRestart("fetch", options)));
  const result = await fetchJob(options);
  call.result(result, `${describeStep(result)}\nNext: wiki run --work ${shellWord(options.work)}`);
}

export function addFetch(program: Command): void {
  const command = scanningCommand(program, "fetch", {
    summary: "Download the input files for a region, or the text and links of a wiki",
    example: [
      "wiki fetch --work andorra --region andorra --languages ca,en --contact YOUR_EMAIL",
      "wiki fetch --wiki simplewiki --dumps dumps --contact YOUR_EMAIL",
    ].join("\n"),
  });
  for (const option of command.options) {
    if (option.long === "--work") option.makeOptionMandatory(false);
    if (option.long === "--restart") option.description = "check for newer files, and download them";
  }
  const wiki = new Option(
    "--wiki <db>",
    "download the text and link tables of this wiki, such as enwiki, into --dumps",
  );
  addFlags(command, OPTIONS.fetch)
    .addOption(wiki.conflicts(["region", "source", "languages", "inputs", "unset"]))
    .option("--dry-run", "only list the files and their sizes")
    .action(action<Flags>((call) => (call.options.wiki === undefined ? fetchRegion(call) : fetchWiki(call))));
}
