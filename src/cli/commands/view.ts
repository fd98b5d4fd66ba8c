import { once } from "node:events";
import type { Command } from "commander";
import { InputError } from "../../system/errors.js";
import { action } from "../call.js";
import { notEmpty, plainCommand, wholeNumber } from "../flags.js";

export function addView(program: Command): void {
  plainCommand(program, "view [file]", {
    summary: "Serve a local map of the places of a job or a GeoPackage",
    operands: ["a GeoPackage that wiki export wrote"],
    example: "wiki view --work work --port 8080\nwiki view places.gpkg",
  })
    .option("--work <dir>", "the work directory, in place of a file", notEmpty)
    .option("--port <n>", "the port on 127.0.0.1 (default: a free one)", wholeNumber(0, 65535))
    .option(
      "--tiles <url>",
      "load online map tiles from this template, such as https://tiles.example.org/{z}/{x}/{y}.png",
    )
    .option("--style <url>", "show this MapLibre style behind the places")
    .action(
      action<{ port?: number; tiles?: string; style?: string }, [string | undefined]>(async (call, file) => {
        const { work, port, tiles, style, quiet, signal } = call.options;
        if (Boolean(file) === Boolean(work))
          throw new InputError("Give either --work DIR or a places file, as in: wiki view places.gpkg");
        const path = file || work;
        const { startView } = await import("../../viewer/server.js");
        const { url, close } = await startView({ path, isWork: !file, port, tiles, style });
        call.result({ url }, url);
        if (!quiet) call.display.say(`Open that address in a browser to see ${path}. Ctrl-C ends it.`);
        if (!signal.aborted) await once(signal, "abort");
        await close();
      }),
    );
}
