import type { Command } from "commander";
import { counted, formatBytes } from "../../model/units.js";
import { action } from "../call.js";
import { notEmpty, plainCommand } from "../flags.js";

export function addSite(program: Command): void {
  plainCommand(program, "site <file>", {
    summary: "Write a GeoPackage's places as a static website with a map and a search",
    operands: ["a GeoPackage that wiki export wrote"],
    example: 'wiki site andorra.gpkg --out public --title "Sights of Andorra"',
  })
    .requiredOption("--out <dir>", "an empty or new folder, or that of an earlier site", notEmpty)
    .option("--title <text>", "the site's title (default: the file's name)", notEmpty)
    .option("--style <url>", "show this MapLibre style behind the places")
    .action(
      action<{ out: string; title?: string; style?: string }, [string]>(async (call, file) => {
        const { writeSite } = await import("../../viewer/site.js");
        const result = await writeSite({ ...call.options, file });
        const { out, places, photos, files, bytes } = result;
        call.result(
          result,
          `Wrote ${counted(places, "place")} with ${counted(photos, "photo")} to ${out}: ` +
            `${counted(files, "file")}, ${formatBytes(bytes)}. Copy the folder to any web server.`,
        );
      }),
    );
}
