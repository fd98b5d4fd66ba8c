// A job is generated input for the five steps: `{dir, world, subjects, …}`, where `dir` has inputs.json and
// subjects.ndjson.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fullEntity, leanEntity, repeatedEntity, tinyEntity } from "./generators/entities.js";
import { writeSnapshot } from "./generators/snapshot.js";
import { closureOf, subjectsOf, writeSubjects } from "./generators/subjects.js";
import { dumpOrder, writeEntities, writeTablesAndInputs } from "./generators/wikidata.js";
import { realShares, World } from "./generators/world.js";

const VERSION = 2;
const RENDERERS = { full: fullEntity, repeated: repeatedEntity, lean: leanEntity, tiny: tinyEntity };

/**
 * Generates a job, or finds it in the cache.
 *
 * - `counts` and `area` make the World.
 * - `detail` names how much each entity has, and `format` and `level` how the dump is compressed.
 * - `times` makes the dumps that many times as long, with the same subjects.
 * - `onlyNeeded` leaves out of the JSON dump what the subjects do not need.
 * - `snapshot`, `{meanParagraphs, onlySubjects}`, adds an English snapshot, and tags that name its redirects.
 */
export async function generateJob(bench, name, parameters) {
  const {
    counts,
    area,
    detail,
    format = "gz",
    level = 6,
    times = 1,
    onlyNeeded = false,
    snapshot,
  } = parameters;
  const world = new World(counts, area);
  const subjects = () => subjectsOf(world, { formerTitles: snapshot !== undefined });
  const wikidata = `wikidata.json.${format}`;
  const data = await bench.data(name, { version: VERSION, ...parameters }, async (dir) => {
    const last = times * world.size;
    const all = dumpOrder(world, last);
    const needed = onlyNeeded && closureOf(world, subjects());
    const ids = needed ? all.filter((id) => needed.has(id)) : all;
    const sizes = {
      dump: await writeEntities(join(dir, wikidata), world, { ids, render: RENDERERS[detail], level }),
    };
    if (snapshot) {
      const pages = snapshot.onlySubjects ? ids.filter((id) => world.item(id).kind === "subject") : all;
      sizes.snapshot = await writeSnapshot(join(dir, "enwiki.json.tar.gz"), pages, snapshot);
    }
    await writeTablesAndInputs(dir, world, {
      wikidata,
      last,
      level,
      ...(snapshot && { wikipedia: { en: "enwiki.json.tar.gz" } }),
    });
    await writeSubjects(join(dir, "subjects.ndjson"), subjects());
    return sizes;
  });
  return {
    ...data,
    world,
    subjects,
    wikidata: join(data.dir, wikidata),
    subjectsFile: join(data.dir, "subjects.ndjson"),
  };
}

/** 100,000 subjects with their articles, and in the dumps nothing else. */
export function shardsJob(bench) {
  const subjects = bench.scaled(100000);
  const counts = {
    ...realShares(40 * subjects),
    place: 0,
    paper: 0,
    other: 0,
    redirect: Math.ceil(subjects / 10),
  };
  const snapshot = { meanParagraphs: 0, onlySubjects: true };
  return generateJob(bench, "shards", { counts, detail: "lean", level: 1, onlyNeeded: true, snapshot });
}

/** A new work directory with the job's subjects. */
export function newWork(bench, job) {
  const work = bench.scratch();
  copyFileSync(job.subjectsFile, join(work, "subjects.ndjson"));
  return work;
}

/** The arguments of a step on this job. */
export function stepArguments(step, job, work) {
  return [step, "--work", work, "--inputs", join(job.dir, "inputs.json")];
}

export function describeSizes(name, { rawBytes, bytes }) {
  console.log(
    `  ${name}: ${Math.round(rawBytes / 1e6)} MB raw, ${Math.round(bytes / 1e6)} MB compressed (${(rawBytes / bytes).toFixed(1)}:1)`,
  );
}
