import type { Command } from "commander";
import { formatBytes } from "../../model/units.js";
import { shownFacts } from "../../places/fields.js";
import type { FoundPlace, FullPlace, Places } from "../../places/queries/open.js";
import { InputError } from "../../system/errors.js";
import type { AlongFlags } from "../along.js";
import { action, type Call } from "../call.js";
import { oneLine } from "../display.js";
import {
  type CommandHelp,
  commaList,
  decimal,
  limitOption,
  notEmpty,
  plainCommand,
  takeDashedWords,
  wholeNumber,
} from "../flags.js";

interface QueryFlags {
  language?: string;
  lat: number;
  lon: number;
  radius?: number;
  kinds?: string[];
  limit?: number;
}

const latitude = decimal(-90, 90, "a latitude in degrees from -90 to 90, such as 35.9");
const longitude = decimal(-180, 180, "a longitude in degrees from -180 to 180, such as 14.5");
const metres = decimal(0, Number.POSITIVE_INFINITY, "a number of metres, such as 2500");

function formatDistance(distance: number): string {
  return distance < 1000 ? `${Math.round(distance)} m` : `${(distance / 1000).toFixed(1)} km`;
}

function heading({ id, name, kind, rank, distance, along }: FoundPlace & { along?: number }): string {
  const start = along === undefined ? "" : `km ${(along / 1000).toFixed(1)}  `;
  const facts = [kind, `rank ${rank.toFixed(2)}`, distance !== undefined && formatDistance(distance), id];
  return oneLine(`${start}${name ?? "(no name)"}  (${facts.filter(Boolean).join(", ")})`);
}

function describeList(places: FoundPlace[]): string {
  const entry = (place: FoundPlace): string => {
    const characters = [...oneLine(place.summary ?? place.description ?? "")];
    const text = characters.length > 100 ? `${characters.slice(0, 99).join("")}…` : characters.join("");
    return text ? `${heading(place)}\n  ${text}` : heading(place);
  };
  return places.map(entry).join("\n") || "No place was found.";
}

function describePlace(place: FullPlace): string {
  const { lat, lon, osm, description, summary, credit, photo } = place;
  const lines = [
    description,
    `lat ${lat}, lon ${lon}; ${osm.length > 0 ? `OSM ${osm.join(" ")}` : "no OSM object links it"}`,
    ...shownFacts(place).map(({ label, text }) => `${label}: ${text}`),
    summary,
    credit && `Text: ${credit}`,
    photo && `Photo (${photo.width} × ${photo.height}, ${formatBytes(photo.data.length)}): ${photo.credit}`,
  ];
  return [heading(place), ...lines.flatMap((line) => (line ? `  ${oneLine(line)}` : []))].join("\n");
}

async function query<Result>(file: string, ask: (places: Places) => Result): Promise<Result> {
  const { openPlaces } = await import("../../places/queries/open.js");
  const { closing } = await import("../../system/files.js");
  return closing(openPlaces(file), ask);
}

async function list(
  call: Call<QueryFlags>,
  file: string,
  ask: (places: Places) => FoundPlace[],
): Promise<void> {
  const places = await query(file, ask);
  call.result({ places }, describeList(places));
}

export function addPlaces(program: Command): void {
  const parent = program.command("places").description("Look up places in an exported GeoPackage");
  const queryCommand = (usage: string, help: CommandHelp): Command =>
    plainCommand(parent, usage, {
      ...help,
      operands: ["a GeoPackage that wiki export wrote", ...(help.operands ?? [])],
    }).option(
      "--language <codes>",
      "the preferred languages of names and texts, such as de, pt-BR or fr,en (default: " +
        "the file's languages)",
      (codes: string, earlier?: string) => (earlier ? `${earlier},${codes}` : codes),
    );
  const kindsCommand = (usage: string, help: CommandHelp): Command =>
    queryCommand(usage, help).option(
      "--kinds <list>",
      "list only these kinds or groups of kinds, such as peak,sights",
      commaList,
    );
  const listCommand = (usage: string, help: CommandHelp): Command =>
    kindsCommand(usage, help).addOption(limitOption("how many places to list (default: 20)"));

  queryCommand("get <file> <id...>", {
    summary: "Show one place, with its text, facts and credits",
    operands: ["a Wikidata item (Q42), an OSM object (n123) or an article (de:Title)"],
    example: "wiki places get malta.gpkg Q23800\nwiki places get malta.gpkg en:Valletta",
  }).action(
    action<QueryFlags, [string, string[]]>(async (call, file, words) => {
      const id = words.join(" ");
      const place = await query(file, (places) => places.get(id, call.options));
      if (!place)
        throw new InputError(`${file} has no place ${id}. Look for its name with wiki places search.`);
      const photo = place.photo && { ...place.photo, data: undefined, bytes: place.photo.data.length };
      call.result({ places: [{ ...place, photo }] }, describePlace(place));
    }),
  );

  listCommand("near <file>", {
    summary: "List the places nearest to a position",
    example: "wiki places near malta.gpkg --lat 35.9 --lon 14.51 --radius 2000 --kinds church,castle",
  })
    .requiredOption("--lat <degrees>", "the latitude of the position", latitude)
    .requiredOption("--lon <degrees>", "the longitude of the position", longitude)
    .option("--radius <metres>", "the maximum distance from the position (default: no limit)", metres)
    .action(
      action<QueryFlags, [string]>((call, file) => list(call, file, (places) => places.near(call.options))),
    );

  kindsCommand("along <file> <track>", {
    summary: "List the places along a route",
    operands: ["a GPX or GeoJSON file with the route"],
    example: "wiki places along tour.gpkg tour.gpx --kinds sights --top 30 --out tour-sights.gpx",
  })
    .option("--within <metres>", "the maximum distance from the route (default: 500)", metres)
    .option("--top <n>", "list only the n highest-ranked places (default: all)", wholeNumber(1))
    .option("--out <file>", "also write the route and its places to a .gpx or .kml file", notEmpty)
    .option("--overwrite", "replace the --out file even if another program wrote or edited it")
    .action(
      action<AlongFlags, [string, string]>(async (call, file, track) => {
        const { listAlong } = await import("../along.js");
        const { places, warning } = await listAlong(file, track, call.options);
        const { out } = call.options;
        if (warning) call.warn("places", warning);
        call.result({ places, out }, describeList(places) + (out ? `\nWrote ${oneLine(out)}.` : ""));
      }),
    );

  const search = listCommand("search <file> <text...>", {
    summary: "Search for places by name",
    operands: ["a name, or the beginning of one"],
    example: "wiki places search malta.gpkg fort st elmo",
  });
  takeDashedWords(search)
    .option("--lat <degrees>", "prefer places near this latitude; use with --lon", latitude)
    .option("--lon <degrees>", "prefer places near this longitude; use with --lat", longitude)
    .action(
      action<QueryFlags, [string, string[]]>((call, file, words) =>
        list(call, file, (places) => places.search(words.join(" "), call.options)),
      ),
    );
}
