import { type Command, Option } from "commander";
import type { FailureGroup, FailureRow } from "../../catalog/failure-report.js";
import { counted, formatCount } from "../../model/units.js";
import type { Catalog } from "../../work/catalog.js";
import { action, type Call } from "../call.js";
import { oneLine, printable } from "../display.js";
import { limitOption, notEmpty, readingCommand } from "../flags.js";

const ROWS_OF_A_REASON = 10;
const OBJECTS_OF_A_ROW = { text: 5, json: 100 };

interface FailuresFlags {
  reason?: string;
  limit?: number;
  format?: "text" | "csv";
}

function describeRow(
  { kind, key, detail, objects, object_count: count }: FailureRow,
  urlOf: (osm: string) => string | undefined,
): string {
  const lines = [detail, ...objects.map(({ osm }) => `${osm}  ${urlOf(osm) ?? ""}`)];
  if (count > objects.length) lines.push(`and ${counted(count - objects.length, "more object")}`);
  return [`  ${kind} ${key}`, ...lines.map((line) => `    ${line}`)]
    .map((line) => `${oneLine(line)}\n`)
    .join("");
}

/** Prints the rows, and returns the groups that they belong to. */
async function printFailures(call: Call<FailuresFlags>, catalog: Catalog): Promise<FailureGroup[]> {
  const { failureGroups, failureRows } = await import("../../catalog/failure-report.js");
  const { CSV_HEAD, failureCsvLines, osmUrl } = await import("../../inspect/failures.js");
  const csv = call.options.format === "csv";
  const { reason, json, limit = json || csv ? undefined : ROWS_OF_A_REASON } = call.options;
  const all = failureGroups(catalog);
  const groups = all.filter((group) => reason === undefined || group.reason === reason);
  if (groups.length === 0 && all.length > 0) {
    call.warn(
      "failures",
      `No failure has the reason "${reason}". The reasons are ${all.map((group) => group.reason).join(", ")}.`,
    );
  }
  if (csv) {
    call.write(CSV_HEAD);
    for (const line of failureCsvLines(catalog, { reason, limit })) {
      call.write(call.isTerminal ? `${printable(line.trimEnd())}\n` : line);
      await call.drained();
    }
    return groups;
  }
  let heading: string | undefined;
  for (const row of failureRows(catalog, { reason, limit }, OBJECTS_OF_A_ROW[json ? "json" : "text"])) {
    if (json)
      call.event({
        event: "failure",
        ...{ ...row, objects: row.objects.map((each) => ({ ...each, url: osmUrl(each.osm) })) },
      });
    else {
      const count = groups.find((group) => group.reason === row.reason)?.count ?? 0;
      const part = limit !== undefined && count > limit ? `the first ${formatCount(limit)} of ` : "";
      if (heading !== row.reason)
        call.write(`${heading ? "\n" : ""}${row.reason}: ${part}${counted(count, "failure")}\n`);
      heading = row.reason;
      call.write(describeRow(row, osmUrl));
    }
    await call.drained();
  }
  return groups;
}

export function addFailures(program: Command): void {
  const format = new Option(
    "--format <name>",
    "the output format: text, or csv with a row for each OSM object (default: text)",
  );
  readingCommand(program, "failures", {
    summary: "List the lookups and downloads that failed, with the OSM objects they affect",
    example: "wiki failures --work work --reason malformed_tag --format csv > failures.csv",
  })
    .option("--reason <word>", "list only the failures with this reason, such as malformed_tag", notEmpty)
    .addOption(
      limitOption(
        `how many failures to list per reason (default: ${ROWS_OF_A_REASON}, or all with --json or CSV)`,
      ),
    )
    .addOption(format.choices(["text", "csv"]).conflicts("json"))
    .addOption(new Option("--csv", "the same as --format csv").conflicts("json").implies({ format: "csv" }))
    .action(
      action<FailuresFlags>(async (call) => {
        const { readIfBegun } = await import("../../inspect/work.js");
        const { CSV_HEAD } = await import("../../inspect/failures.js");
        const reasons = await readIfBegun(call.options.work, (catalog) => printFailures(call, catalog));
        if (call.options.format === "csv") return reasons ? undefined : call.write(CSV_HEAD);
        const failures = (reasons ?? []).reduce((sum, { count }) => sum + count, 0);
        const none = reasons ? "No failures." : "No failures: no step has run yet.";
        call.result(
          { failures, reasons: reasons ?? [] },
          failures ? `\n${counted(failures, "failure")} in all. Add --csv to list every one.` : none,
        );
      }),
    );
}
