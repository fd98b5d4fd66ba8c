import type { Command } from "commander";
import type { JobSummary } from "../../inspect/jobs.js";
import type { UpdatedJob } from "../../library/update.js";
import { aligned, counted, formatBytes, formatCount } from "../../model/units.js";
import { UPDATE_OPTIONS, type UpdateOptions } from "../../steps/options.js";
import { InputError, TryLaterError, WikiError } from "../../system/errors.js";
import { action } from "../call.js";
import { oneLine } from "../display.js";
import { decompressorOption, readingCommand, reserveOption, takeManyJobs, threadsOption } from "../flags.js";
import { addFlags } from "../option-flags.js";

const COUNTED = ["places", "texts", "photos"] as const;

/** "2026-12-01 06:30 UTC". */
export function formatTime(iso: string): string {
  return `${iso.slice(0, 16).replace("T", " ")} UTC`;
}

function cellsOf(job: JobSummary | UpdatedJob): string[] {
  const { work, state, date = "-", change, failures, updating_since: since, error } = job;
  const counts = COUNTED.flatMap((what) => {
    const by = change?.[what];
    return [formatCount(job[what]), by ? `${by > 0 ? "+" : "-"}${formatCount(Math.abs(by))}` : ""];
  });
  const remarks = [
    since && `Updating since ${formatTime(since)}.`,
    "download_bytes" in job && job.download_bytes && `${formatBytes(job.download_bytes)} to download.`,
    failures > 0 && `${counted(failures, "failure")}.`,
    error?.split("\n")[0],
  ];
  return [work, state.replace("_", " "), date, ...counts, remarks.filter(Boolean).join(" ")].map(oneLine);
}

/** A line for each job, under a heading. */
export function describeJobs(jobs: (JobSummary | UpdatedJob)[]): string {
  const rows = [["job", "state", "date", ...COUNTED.flatMap((what) => [what, ""]), ""], ...jobs.map(cellsOf)];
  const isCount = (at: number): boolean => (COUNTED as readonly string[]).includes(rows[0][at]);
  return aligned(rows, isCount).join("\n");
}

/** It exits with 75 if calling again could finish a job, else with the highest code of the others. */
function errorOf(jobs: UpdatedJob[]): WikiError | undefined {
  const left = jobs.filter(({ code }) => code);
  if (left.length === 0) return undefined;
  const which = `${formatCount(left.length)} of ${counted(jobs.length, "job")} could not be updated.`;
  const stopped = left.filter(({ state }) => state === "stopped");
  if (stopped.length > 0) {
    const waits = stopped.flatMap((job) => job.retry_after ?? []);
    const retryAfter = waits.length > 0 ? Math.min(...waits) : undefined;
    return new TryLaterError(stopped[0].reason ?? "busy", `${which} Run the same command again later.`, {
      retryAfter,
    });
  }
  const message = `${which} Fix the error shown for each job, and run the same command again.`;
  return left.some(({ code }) => code === "input")
    ? new InputError(message)
    : new WikiError("failed", message);
}

export function addUpdate(program: Command): void {
  const command = readingCommand(program, "update", {
    summary: "Bring jobs up to date, downloading only what is new or changed",
    example: "wiki update --work work/* --contact YOUR_EMAIL",
  });
  addFlags(takeManyJobs(command), UPDATE_OPTIONS)
    .addOption(threadsOption())
    .addOption(reserveOption())
    .addOption(decompressorOption())
    .action(
      action<UpdateOptions>(async (call) => {
        const { updateJobs } = await import("../../library/update.js");
        const result = await updateJobs(call.options);
        const error = errorOf(result.jobs);
        if (!error) return call.result(result, describeJobs(result.jobs));
        call.findings = result;
        if (!call.options.json) call.write(`${describeJobs(result.jobs)}\n`);
        throw error;
      }),
    );
}
