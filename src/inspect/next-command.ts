import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ExportOptions } from "../steps/options.js";
import { shellWord } from "../system/shell.js";
import type { Holder } from "../work/lock.js";
import { spelled } from "../work/options.js";
import { STEP_NAMES } from "../work/steps.js";
import { commandOn } from "./work.js";

export interface Next {
  /** Null when there is nothing to run, or when only the operator knows the arguments. */
  command: string | null;
  reason: string;
}

/** As much of a step's status as the advice needs. */
interface Standing {
  step: string;
  state: string;
  failures: number;
  plan?: string;
  reason?: string;
  error?: string;
  result?: unknown;
}

/** `lastExport` are the options of the last export. */
export function nextOf(
  status: { work: string; steps: Standing[]; holder: Holder | null; busy: boolean },
  lastExport: Partial<ExportOptions> = {},
): Next {
  const { work, steps } = status;
  if (status.holder) return { command: null, reason: "Wait for the running command to end." };
  const ofJob = steps.filter(({ step }) => (STEP_NAMES as string[]).includes(step));
  const others = steps.filter((step) => !ofJob.includes(step));
  const hasBegun = ofJob.some(({ state }) => state !== "not_started" && state !== "skipped");
  if (!hasBegun && others.length === 0) {
    const first = existsSync(join(work, "inputs.json"))
      ? ""
      : " First list the dumps in inputs.json there, or add --inputs or --region.";
    return { command: commandOn(work, "run"), reason: `No step has run yet.${first}` };
  }
  const unplanned = ofJob.find(({ state, plan }) => state === "stale" && !plan);
  if (unplanned)
    return { command: commandOn(work, "run"), reason: `First correct this: ${unplanned.reason}` };
  const commons = ofJob.find(({ step }) => step === "commons") as Standing;
  // A step that is refused comes first: running the one before it would not help.
  const inOrder = [...ofJob.filter(({ plan }) => plan === "changed"), ...ofJob];
  for (const step of hasBegun ? inOrder : []) {
    const advice = adviceFor(step, commons, status.busy);
    // Only a dry run can tell whether another extract has other subjects.
    const isRunsChange =
      step.plan === "changed" && ofJob.some(({ step, state }) => step === "subjects" && state === "stale");
    if (!advice) continue;
    if (step.reason?.includes("--max-age") && existsSync(join(work, "job.json")))
      return { command: commandOn(work, "update"), reason: advice.reason };
    const isExport = advice.command === "export";
    // An export without a call of its own is one of the job's settings.
    const own = isExport && !lastExport.out ? "run" : advice.command;
    const command = commandOn(work, isRunsChange ? "run --dry-run" : own);
    const flags = own === "export" ? exportFlags(lastExport) : [];
    return { command: [command, ...flags].join(" "), reason: advice.reason };
  }
  const stopped = others.find(({ state }) => state === "stopped");
  if (stopped) {
    return {
      command: null,
      reason: `"${stopped.step}" stopped before it finished. Run the same command again to continue it.`,
    };
  }
  const index = others.find(({ step }) => step === "index make")?.result as { complete: boolean } | undefined;
  if (index?.complete === false) {
    return { command: commandOn(work, "index make"), reason: "The index covers only a part of the store." };
  }
  const retry = commons.failures > 0 ? " Run wiki commons again to retry its failures." : "";
  return { command: null, reason: `Everything is finished.${retry}` };
}

/** All of them, since `--out` alone would put other places into the same file. */
function exportFlags({ also = [], photos, text, ...valued }: Partial<ExportOptions>): string[] {
  const flagOf = (name: string): string => `--${spelled(name, "-")}`;
  const given = Object.entries(valued).filter(([, value]) => String(value) !== "");
  return [
    ...also.map((work) => `--work ${shellWord(work)}`),
    ...given.map(([name, value]) => `${flagOf(name)} ${shellWord(String(value))}`),
    ...(photos === false ? ["--no-photos"] : []),
    ...(text === false ? ["--no-text"] : []),
  ];
}

function adviceFor(
  standing: Standing,
  commons: Standing,
  isBusy: boolean,
): { command: string; reason: string } | undefined {
  const { step: command, state, plan, error, reason = "" } = standing;
  if (plan === "changed") return { command: `${command} --restart`, reason };
  if (standing === commons && isBusy) {
    return {
      command,
      reason: "Wikimedia was busy. Progress is kept: run the step again later, with the same options.",
    };
  }
  if (state === "stopped") {
    const hasFailed = error && !error.startsWith("Stopped by");
    if (command === "export") {
      const first = hasFailed ? " First fix the error shown above." : "";
      return {
        command,
        reason: `The export stopped before it finished, and will start from the beginning.${first}`,
      };
    }
    const first = hasFailed ? "Fix the error shown above, then run" : "Run";
    return {
      command,
      reason:
        `The ${command} step stopped before it finished. ` +
        `${first} it again with the same options, without --restart.`,
    };
  }
  if (state === "stale") return { command, reason: `The ${command} step is out of date. ${reason}`.trim() };
  if (state !== "not_started" || plan === "skipped") return undefined;
  const lacksPhotos = command === "shards" && commons.state === "not_started";
  const photos = lacksPhotos ? " For photos, first run commons with --main-photos." : "";
  return { command, reason: `The ${command} step has not run.${photos}` };
}
