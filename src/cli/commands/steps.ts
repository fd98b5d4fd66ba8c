// The commands of a job's steps, apart from `fetch`, and the line that each step's result gets.
import type { Command } from "commander";
import type { FactCounts } from "../../catalog/facts.js";
import { counted, formatBytes, formatCount } from "../../model/units.js";
import type { ResultOf } from "../../steps/list.js";
import { OPTIONS, type OptionsOf } from "../../steps/options.js";
import type { StepName } from "../../work/steps.js";
import { action } from "../call.js";
import { shownPath } from "../display.js";
import { type CommandHelp, scanningCommand, takeManyJobs } from "../flags.js";
import { addFlags } from "../option-flags.js";

const HELP = {
  subjects: {
    summary: "List the OSM objects that have a wikidata or wikipedia tag",
    example: "wiki subjects --work work --osm malta-latest.osm.pbf",
  },
  import: {
    summary: "Look up the tagged objects in Wikidata, with their classes and the areas that contain them",
    example: "wiki import --work work --cache cache",
  },
  articles: {
    summary: "Get the lead section of each Wikipedia article",
    example: "wiki articles --work work --selected landmarks.json",
  },
  commons: {
    summary: "Download photos and their credits from Wikimedia Commons",
    example: "wiki commons --work work --main-photos --contact YOUR_EMAIL",
  },
  shards: {
    summary: "Write the data as shards, one archive per map cell, with an index",
    example: "wiki shards --work work --out public/wiki",
  },
  export: {
    summary: "Write one file of places, with names, kinds, ranks, texts and photos",
    example: "wiki export --work work --out places.gpkg\nwiki export --work a b --out p.pmtiles --kinds peak",
  },
} satisfies Partial<Record<StepName, CommandHelp>>;

export function addStep(program: Command, name: keyof typeof HELP): void {
  const command = addFlags(scanningCommand(program, name, HELP[name]), OPTIONS[name]);
  if (name === "export") takeManyJobs(command);
  command.action(
    action<OptionsOf<typeof name>>(async (call) => {
      const { callStep } = await import("../../steps/list.js");
      const { jobsAmong } = await import("../../work/job.js");
      const [work, ...also] = jobsAmong(call.options.work);
      const result = await callStep(name, { ...call.options, work, also });
      call.result(result, describeStep(result));
    }),
  );
}

export function describeStep(result: ResultOf<StepName>): string {
  if (result.step === "fetch") return describeFetch(result);
  if (result.step === "subjects") return describeSubjects(result);
  if (result.step === "import") return describeImport(result);
  if (result.step === "articles") return describeArticles(result);
  if (result.step === "export") return describeExport(result);
  return result.step === "commons" ? describeCommons(result) : describeShards(result);
}

/** "12 links (3 more confirmed missing)". */
function describeFacts({ present, missing }: FactCounts, noun: string): string {
  return counted(present, noun) + (missing > 0 ? ` (${formatCount(missing)} more confirmed missing)` : "");
}

/** The end of a step's summary. */
function describeFailures(failures: number): string {
  return failures > 0 ? ` ${counted(failures, "failure")}; see wiki failures.` : "";
}

export function describeTraffic(bytes: number): string {
  return bytes > 0 ? `Downloaded ${formatBytes(bytes)}.` : "Nothing was downloaded.";
}

function describeFetch({ region, languages, files, inputs, downloaded_bytes }: ResultOf<"fetch">): string {
  const held = `${counted(files.length, "file")} for ${region} (${languages.join(", ")})`;
  return `Inputs: ${held}, named in ${shownPath(inputs)}. ${describeTraffic(downloaded_bytes)}`;
}

function describeSubjects({ subjects, without_box: withoutBox, out }: ResultOf<"subjects">): string {
  const unplaced = withoutBox > 0 ? ` (${formatCount(withoutBox)} without geometry)` : "";
  return `Subjects: ${counted(subjects, "OSM object")}${unplaced} in ${shownPath(out)}.`;
}

function describeImport({ links, items, classes, failures, unlinked }: ResultOf<"import">): string {
  const found = `${counted(items, "item")} in ${counted(classes, "class", "classes")}`;
  const more = unlinked ? `, and ${counted(unlinked, "place")} that OSM does not link` : "";
  return `Import: ${found}, from ${describeFacts(links, "tag")}${more}.${describeFailures(failures)}`;
}

function describeArticles({ articles, languages, failures }: ResultOf<"articles">): string {
  const sources = languages.join(", ") || "no snapshot";
  const { present, missing } = articles;
  const others = missing > 0 ? ` (${formatCount(missing)} more in other languages or not found)` : "";
  return `Articles: ${counted(present, "lead")} from ${sources}${others}.${describeFailures(failures)}`;
}

function describeCommons(result: ResultOf<"commons">): string {
  const { photos, descriptions, categories, requests, downloads, failures } = result;
  const held = `${counted(photos, "photo")}, ${describeFacts(descriptions, "description")}`;
  const downloaded = `${counted(downloads, "photo")} (${formatBytes(result.downloaded_bytes)})`;
  const traffic = `Downloaded ${downloaded} in ${counted(requests, "request")}.`;
  return [
    `Commons: ${held} and ${counted(categories, "category", "categories")}.`,
    requests > 0 ? traffic : "No requests were sent.",
    failures > 0 ? `${counted(failures, "failure")} will be retried by the next run; see wiki failures.` : "",
  ]
    .filter(Boolean)
    .join(" ");
}

function describeShards({ shards, facts, bytes, out, counts }: ResultOf<"shards">): string {
  const failures = Object.entries(counts).reduce(
    (sum, [name, count]) => sum + (name.startsWith("unresolved_") ? count : 0),
    0,
  );
  const content = `${counted(shards, "file")} with ${counted(facts, "fact")}`;
  return `Shards: ${content}, ${formatBytes(bytes)}, in ${shownPath(out)}.${describeFailures(failures)}`;
}

function describeExport(result: ResultOf<"export">): string {
  const { places, with_text, with_photo, photos_left_out, without_position, outside, failures, bytes, out } =
    result;
  const parts = [
    formatCount(places),
    with_text > 0 && `${formatCount(with_text)} with text`,
    with_photo > 0 && `${formatCount(with_photo)} with a photo`,
    formatBytes(bytes),
  ].filter(Boolean);
  const lacks = [
    without_position > 0 && `${counted(without_position, "subject")} without a position`,
    outside > 0 && `${counted(outside, "area")} outside the extract`,
    photos_left_out > 0 && `${counted(photos_left_out, "photo")} that cannot be credited`,
  ].filter(Boolean);
  const leftOut = lacks.length > 0 ? ` Left out: ${lacks.join(", ")}.` : "";
  const failed =
    failures > 0 ? ` ${counted(failures, "failure")} may have left data out; see wiki failures.` : "";
  return `Places: ${parts.join(", ")}, in ${shownPath(out)}.${leftOut}${failed}`;
}
