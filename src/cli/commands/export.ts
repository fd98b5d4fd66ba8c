import type { Command } from "commander";
import { counted, formatBytes, formatCount } from "../../model/units.js";
import type { ExportOptions, ExportResult } from "../../steps/export/index.js";
import { action } from "../call.js";
import { addAccessFlags, addDumpsFlag, box, commaList, decimal, notEmpty, stepCommand } from "../flags.js";
import { percentage } from "./diff.js";

function addGuardFlags(command: Command): Command {
  return command
    .option("--overwrite", "replace an output that is not this job's, or that was edited")
    .option(
      "--max-loss <percent>",
      "keep the old file if a job gives this much fewer places, texts or photos (default: 10)",
      percentage,
    );
}

export function addExportFlags(command: Command): Command {
  command.option("--export <file>", "also write a places file: .gpkg, .pmtiles or .geojsonl", notEmpty);
  return addGuardFlags(command);
}

export function describeExport(result: ExportResult): string {
  const { places, with_text, with_photo, photos_left_out, without_position, outside, failures, bytes, out } =
    result;
  const parts = [
    formatCount(places),
    with_text > 0 && `${formatCount(with_text)} with text`,
    with_photo > 0 && `${formatCount(with_photo)} with a photo`,
    formatBytes(bytes),
  ].filter(Boolean);
  const lacks = [
    outside > 0 && `${counted(outside, "area")} outside the extract`,
    without_position > 0 && `${counted(without_position, "subject")} without a position`,
    photos_left_out > 0 && `${counted(photos_left_out, "photo")} that cannot be credited`,
  ].filter(Boolean);
  const leftOut = lacks.length > 0 ? ` Left out: ${lacks.join(", ")}.` : "";
  const failed = failures > 0 ? ` ${counted(failures, "failure row")} may hide more: see wiki failures.` : "";
  return `Places: ${parts.join(", ")}, in ${out}.${leftOut}${failed}`;
}

export function addExport(program: Command): void {
  const command = stepCommand(program, "export", {
    summary: "Write one file of places, with names, kinds, ranks, texts and photos",
    example:
      "wiki export --work work --out places.gpkg\nwiki export --work a --work b --out p.pmtiles --kinds peak",
  });
  addAccessFlags(addDumpsFlag(command));
  const works: string[] = [];
  for (const option of command.options.filter(({ long }) => long === "--work")) {
    option.description = "a work directory; repeat it to join several";
  }
  command
    .on("option:work", (work: string) => works.push(work))
    .requiredOption("--out <file>", "the file to write: .gpkg, .pmtiles or .geojsonl", notEmpty)
    .option("--languages <codes>", "the languages to put in, the first preferred, such as it,en", commaList)
    .option("--bbox <w,s,e,n>", "only places in this box", box)
    .option("--kinds <list>", "only these kinds, such as peak,castle", commaList)
    .option("--min-rank <rank>", "only places of this rank or more", decimal(0, 1, "a rank from 0 to 1"))
    .option("--qrank <file>", "rank by page views too, from QRank's CSV; latest downloads it", notEmpty)
    .option("--no-photos", "leave the photos out")
    .option("--no-text", "leave the articles' texts out");
  addGuardFlags(command).action(
    action<ExportOptions>(async (call) => {
      const { callStep } = await import("../../steps/list.js");
      const [work, ...also] = works;
      const result = await callStep("export", { ...call.options, work, also });
      call.result(result, describeExport(result));
    }),
  );
}
