import type { Command } from "commander";
import type { JobSummary } from "../../inspect/jobs.js";
import type { Status, StepStatus } from "../../inspect/status.js";
import { counted, formatDuration } from "../../model/units.js";
import { DAY_MS } from "../../system/clock.js";
import { action } from "../call.js";
import { progressLine } from "../display.js";
import { readingCommand, takeManyJobs } from "../flags.js";
import { describeJobs, formatTime } from "./update.js";

/** A monthly update has been missed by then. */
const OLD_AFTER_DAYS = 45;

function describeStep(
  { step, state, seconds, failures, progress, error, reason }: StepStatus,
  width: number,
): string[] {
  const time = seconds === undefined ? "" : formatDuration(seconds);
  const columns = [
    step.padEnd(width),
    state.replace("_", " ").padEnd(11),
    time.padStart(11),
    failures ? counted(failures, "failure") : "",
  ];
  // The pace of a step that has stopped says nothing about when it will end.
  const stage =
    progress && (state === "running" ? progress : { ...progress, rate: undefined, seconds_left: undefined });
  const why = state === "stopped" ? (error ?? "It was killed, or the machine went down.") : undefined;
  const details = [
    stage && progressLine(stage).slice(`${stage.step}: `.length),
    why?.split("\n")[0],
    state === "stale" && reason,
  ];
  return [columns.join("  ").trimEnd(), ...details.filter(Boolean).map((line) => `  ${line}`)];
}

function describeAge({ date, updating_since: since, error }: JobSummary): string[] {
  const days = Math.floor((Date.now() - Date.parse(date ?? "")) / DAY_MS);
  const lines =
    days > OLD_AFTER_DAYS ? [`The data is ${days} days old. Run wiki update to bring it up to date.`] : [];
  if (since) lines.push(`The job has been updating since ${formatTime(since)}.`);
  if (error) lines.push(`The last attempt ended with this error: ${error.split("\n")[0]}`);
  return lines;
}

function describeStatus({ work, steps, sources, holder, next }: Status, job: JobSummary): string {
  const width = Math.max(...steps.map(({ step }) => step.length));
  const lines = [...steps.flatMap((step) => describeStep(step, width)), ""];
  const dated = sources.filter(({ date }) => date);
  const nameWidth = Math.max(width, ...dated.map(({ name }) => name.length));
  if (dated.length > 0)
    lines.push(...dated.map(({ name, date }) => `${name.padEnd(nameWidth)}  ${date}`), "");
  lines.push(...describeAge(job));
  if (holder) lines.push(`${holder.pid ? `Process ${holder.pid}` : "A process"} is using ${work}.`);
  if (steps.some(({ failures }) => failures > 0)) lines.push("Run wiki failures to list the failures.");
  lines.push(next.reason);
  if (next.command) lines.push(`Next: ${next.command}`);
  return lines.join("\n");
}

export function addStatus(program: Command): void {
  const command = readingCommand(program, "status", {
    summary: "Show the progress of each step, and what to run next",
    example: "wiki status --work work\nwiki status --work work/*",
  });
  takeManyJobs(command).action(
    action(async (call) => {
      const { readStatus } = await import("../../inspect/status.js");
      const { summarizeJob } = await import("../../inspect/jobs.js");
      const { jobsAmong } = await import("../../work/job.js");
      const works = jobsAmong(call.options.work);
      if (works.length > 1) {
        const jobs: JobSummary[] = [];
        for (const work of works) jobs.push(await summarizeJob(work));
        return call.result({ jobs }, describeJobs(jobs));
      }
      const status = await readStatus(works[0]);
      const job = await summarizeJob(works[0], status);
      call.result({ ...status, job }, describeStatus(status, job));
    }),
  );
}
