import { existsSync, statSync } from "node:fs";
import { lastObjectId } from "../../catalog/browsing.js";
import { putObjectDetails } from "../../catalog/details.js";
import {
  compareSubjects,
  HAS_OBJECTS,
  IMPORTED_PATH,
  IS_ENRICHING,
  matchObjects,
} from "../../catalog/imported-subjects.js";
import { AFTER_OBJECTS, clearObjects, putObject } from "../../catalog/links.js";
import { AREA, type GivenArea, jobArea } from "../../catalog/selection.js";
import { whyMissed } from "../../inputs/area-file.js";
import { requireFile } from "../../inputs/file-identity.js";
import { identify } from "../../inputs/pins.js";
import { readSubjects, touches } from "../../inputs/subjects-file.js";
import { Area } from "../../model/area.js";
import { uniteExtents } from "../../model/extents.js";
import type { Box } from "../../model/grid.js";
import { countSubjects, MAX_API_SUBJECTS } from "../../sources/api-plans.js";
import { sha256OfFile } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { portablePath } from "../../system/files.js";
import { shellWord } from "../../system/shell.js";
import type { StepContext } from "../../work/context.js";
import type { StepOptions } from "../../work/options.js";
import { getPin, identifying, savePin } from "../../work/pin-store.js";
import type { Changed, JobView, Sizes } from "../../work/step.js";

const LINE_BYTES_A_SUBJECT = 400;

/** How the subjects file, as it will be at import's turn, relates to the one that import began with. */
export async function planSubjects(
  job: JobView,
  path: string,
  { restart }: StepOptions,
): Promise<"same" | "enriched" | Changed> {
  const hasObjects = HAS_OBJECTS.get(job.catalog);
  const writing = job.waitsFor.get("subjects");
  if (writing?.state === "to_do" && writing.preview?.path === path) {
    const { sha256, read } = writing.preview;
    if (!hasObjects || (sha256 && sha256 === getPin(job.catalog, job.step, "subjects")?.sha256))
      return "same";
    if (job.isGlance)
      return writing.reason
        ? changed("the extract or --bbox may now give different subjects from those that")
        : "same";
    const likeness = await read((preview) => compareSubjects(job, preview));
    return likeness === "changed"
      ? changed("the extract or --bbox now gives different subjects from those that")
      : likeness;
  }
  if (existsSync(path)) requireFile({ path });
  else if (!hasObjects)
    throw new InputError(`${path} does not exist. First run: wiki subjects --work ${shellWord(job.work)}`);
  // A mistake in the file must show before the earlier work is dropped.
  if (restart) for await (const _ of readSubjects(path, job.report)) job.signal.throwIfAborted();
  const likeness = await compareSubjects(job, path);
  return likeness === "changed" ? changed(`${path} is not the file that`) : likeness;
}

function changed(how: string): Changed {
  return {
    state: "changed",
    input: "subjects",
    problem: `The input "subjects" has changed: ${how} import began with.`,
    remedy:
      "Add --restart to import the new subjects. The Wikidata index and all downloads from Commons are kept.",
  };
}

export function hasOtherArea({ catalog }: JobView, area?: GivenArea): boolean {
  return HAS_OBJECTS.get(catalog) === true && AREA.get(catalog)?.digest !== area?.digest;
}

/** Counts the subjects that import will take, once. Undefined while their file is yet to be written. */
export type Counter = () => Promise<number | undefined>;

export function counterOf(job: JobView, path: string, area?: GivenArea): Counter {
  const isLoaded = HAS_OBJECTS.get(job.catalog) && !hasOtherArea(job, area);
  let count: ReturnType<Counter> | undefined;
  const isPlain = isLoaded || (!area && !HAS_OBJECTS.get(job.catalog));
  return () => (count ??= isPlain ? countSubjects(job, path) : countInArea(job, path, area));
}

/** Throws if the area misses them all. */
async function countInArea(job: JobView, path: string, given?: GivenArea): ReturnType<Counter> {
  if (job.waitsFor.size > 0) return undefined;
  if (!existsSync(path))
    throw new InputError(
      `Changing --area needs ${path}, which is gone. First run: wiki subjects --work ${shellWord(job.work)}`,
    );
  const area = given && new Area(given.shape);
  let count = 0;
  let bounds: Box | undefined;
  for await (const subjects of readSubjects(path, job.report)) {
    job.signal.throwIfAborted();
    for (const subject of subjects) {
      if (!area || touches(subject, area)) count++;
      const own: Box | undefined = subject.point ? [...subject.point, ...subject.point] : subject.box;
      if (own && count === 0) bounds = uniteExtents(bounds ?? own, own);
    }
  }
  const miss = count === 0 && given && bounds && whyMissed(given.shape, given.name, bounds, "the extract");
  if (miss) throw new InputError(miss);
  return count;
}

/** Each subject costs a request to an API, so for those the file is counted. */
export async function expectedSubjects(
  job: JobView,
  path: string,
  sizes: Sizes,
  counter?: Counter,
): Promise<number> {
  const count = await counter?.();
  if (count !== undefined && count <= MAX_API_SUBJECTS) return count;
  const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  return lastObjectId(job.catalog) || (sizes.subjects ?? Math.ceil(bytes / LINE_BYTES_A_SUBJECT));
}

/** Reads the subjects into the catalog, or the details that an earlier file of the same objects lacked. */
export async function loadSubjects(context: StepContext, path: string): Promise<void> {
  const { catalog } = context;
  notePath(context, path);
  if (!HAS_OBJECTS.get(catalog)) {
    await withPinnedFile(context, path, () => loadObjects(context, path));
    HAS_OBJECTS.set(catalog, true);
  } else if ((await compareSubjects(context, path)) === "enriched") {
    IS_ENRICHING.set(catalog, true);
    await withPinnedFile(context, path, async () => {
      await matchObjects(context, path, (matches) =>
        context.forEach(matches, ([id, subject]) => putObjectDetails(catalog, id, subject)),
      );
    });
    IS_ENRICHING.clear(catalog);
  } else await repinSubjects(context, path);
}

/** Notes where the same file now is, so that it is not hashed again. */
export async function repinSubjects(context: StepContext, path: string): Promise<void> {
  const { catalog, step } = context;
  notePath(context, path);
  if (!existsSync(path)) return;
  const earlier = getPin(catalog, step, "subjects");
  const pin = await identify(identifying(context), "subjects", { path }, earlier);
  if (pin.sha256 === earlier?.sha256) savePin(catalog, step, pin);
}

function notePath({ catalog, work }: StepContext, path: string): void {
  IMPORTED_PATH.set(catalog, portablePath(work, path));
}

async function withPinnedFile(context: StepContext, path: string, read: () => Promise<void>): Promise<void> {
  const current = (): ReturnType<typeof identify> => identify(identifying(context), "subjects", { path });
  const pin = await current();
  const sha256 = await sha256OfFile(path, context.signal);
  await read();
  if ((await current()).fingerprint !== pin.fingerprint) {
    throw new InputError(
      `${path} changed while it was being read. When it is complete, run the same command again.`,
    );
  }
  savePin(context.catalog, context.step, { ...pin, sha256 });
}

async function loadObjects(context: StepContext, path: string): Promise<void> {
  const { catalog, report } = context;
  clearObjects(catalog);
  const area = jobArea(catalog);
  let id = 0;
  for await (const subjects of readSubjects(path, report, area)) {
    await context.forEach(subjects, (subject) => putObject(catalog, ++id, subject));
    await context.yield();
  }
  await context.forEach(AFTER_OBJECTS, (sql) => catalog.exec(sql));
  if (id === 0)
    report.warn(`${path} has no subjects${area ? " in --area" : ""}, so the shards will be empty.`);
}
