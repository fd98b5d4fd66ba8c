import { type Command, InvalidArgumentError, Option } from "commander";
import { type Finding, RULE_NAMES, type RuleName } from "../../inspect/lint/finding.js";
import { counted, formatCount } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import { Reporter } from "../../system/progress.js";
import type { Catalog } from "../../work/catalog.js";
import { action, type Call } from "../call.js";
import { oneLine, printable } from "../display.js";
import { commaList, readingCommand } from "../flags.js";

interface LintFlags {
  format: "text" | "csv" | "geojson";
  rules?: RuleName[];
}

interface LintResult {
  findings: number;
  objects: number;
  rules: Record<string, number>;
  unchecked_tags: number;
  without_position: number;
}

function ruleList(text: string, earlier?: string[]): RuleName[] {
  const names = commaList(text.toLowerCase().replaceAll("-", "_"), earlier);
  const unknown = names.find((name) => !RULE_NAMES.includes(name as RuleName));
  if (unknown === undefined) return RULE_NAMES.filter((name) => names.includes(name));
  throw new InvalidArgumentError(`There is no rule "${unknown}". The rules are: ${RULE_NAMES.join(", ")}.`);
}

function describeObject(findings: Finding[]): string {
  const [{ osm, url }] = findings;
  const lines = findings.flatMap(({ rule, tag, value, suggestion, message }) => [
    `  ${rule}: ${value ? `${tag}=${value}` : tag}`,
    `    ${message}`,
    ...(suggestion === null ? [] : [`    Write ${tag}=${suggestion}`]),
  ]);
  return `${[url ? `${osm}  ${url}` : osm, ...lines].map(oneLine).join("\n")}\n\n`;
}

function describeResult({ findings, objects, rules }: LintResult): string {
  if (findings === 0) return "No findings.";
  const counts = Object.entries(rules).filter(([, count]) => count > 0);
  return [
    `${counted(findings, "finding")} on ${counted(objects, "object")}:`,
    ...counts.map(([rule, count]) => `${formatCount(count).padStart(9)}  ${rule}`),
  ].join("\n");
}

async function printFindings(call: Call<LintFlags>, catalog: Catalog): Promise<void> {
  const { objectsWithFindings } = await import("../../inspect/lint/index.js");
  const { FILE_FORMATS } = await import("../../inspect/lint/formats.js");
  const { countUncheckedTags } = await import("../../catalog/tagged-objects.js");
  const { format, json, signal, onProgress, rules = RULE_NAMES } = call.options;
  const report = new Reporter("lint", onProgress);
  const file = format === "text" ? undefined : FILE_FORMATS[format];
  const write = (text: string): void =>
    call.write(call.isTerminal ? printable(text.replaceAll("\r\n", "\n")) : text);
  const result: LintResult = {
    findings: 0,
    objects: 0,
    rules: Object.fromEntries(rules.map((rule) => [rule, 0])),
    unchecked_tags: countUncheckedTags(catalog),
    without_position: 0,
  };
  let entries = 0;
  if (file) write(file.head);
  for await (const { findings, point } of objectsWithFindings(catalog, { rules, signal, report })) {
    if (!file && !json) write(describeObject(findings));
    for (const finding of findings) {
      if (file && (point || !file.needsPoint)) write(file.entry(finding, point, entries++ === 0));
      if (!point) result.without_position++;
      call.event({ event: "finding", ...finding });
      result.findings++;
      result.rules[finding.rule]++;
    }
    result.objects++;
    await call.drained();
  }
  if (file) write(file.tail);
  else call.result(result, describeResult(result));
  if (file?.needsPoint && result.without_position > 0) {
    const left = counted(result.without_position, "finding");
    report.warn(`The GeoJSON leaves out ${left} without a position. The other formats list all findings.`);
  }
  if (result.unchecked_tags > 0 && !json) {
    const tags = counted(result.unchecked_tags, "tag");
    report.info(
      `Only the syntax of ${tags} was checked, ` +
        "because a lookup failed or the job has not read that Wikipedia.",
    );
  }
}

export function addLint(program: Command): void {
  readingCommand(program, "lint", {
    summary: "List wrong wikidata and wikipedia tags in OSM, with suggested fixes",
    example: "wiki lint --work work --rules redirected_item --format geojson > merged.geojson",
  })
    .addOption(
      new Option(
        "--format <name>",
        "the output format: text, csv for a spreadsheet, or geojson for JOSM and MapRoulette",
      )
        .choices(["text", "csv", "geojson"])
        .default("text"),
    )
    .option("--rules <names>", `check only these rules: ${RULE_NAMES.join(", ")} (default: all)`, ruleList)
    .action(
      action<LintFlags>(async (call) => {
        const { work, json, format } = call.options;
        if (json && format !== "text") throw new InputError(`Give either --json or --format ${format}.`);
        const { requireFolder } = await import("../../inspect/work.js");
        const { readImported } = await import("../../work/job.js");
        requireFolder(work);
        await readImported(work, (catalog) => printFindings(call, catalog));
      }),
    );
}
