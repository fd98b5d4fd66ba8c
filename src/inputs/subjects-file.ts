import { createReadStream, statSync } from "node:fs";
import { z } from "zod";
import { RecordError, wholeLines } from "../dumps/records.js";
import type { Area } from "../model/area.js";
import { isObject } from "../model/facts.js";
import type { Subject } from "../model/subject.js";
import { InputError, messageOf } from "../system/errors.js";
import type { Reporter } from "../system/progress.js";
import { checked, typedText } from "../system/typed-files.js";

const SHAPE =
  '{"osm":"w10","wikidata":"Q1","wikipedia":"de:Burg X","box":[west,south,east,north]}, one on each line';

const longitude = z.number().min(-180).max(180);
const latitude = z.number().min(-90).max(90);
const bounds = z
  .tuple([longitude, latitude, longitude, latitude])
  .refine(([, south, , north]) => south <= north, "south is greater than north");
const point = z.tuple([longitude, latitude]);
const area = z.object({
  cut: z.boolean().optional(),
  centre: point.optional(),
  extract: z.array(bounds).optional(),
  parts: z
    .array(z.object({ extent: bounds, point }))
    .min(1)
    .optional(),
});
const subjectSchema = z
  .object({
    osm: z.string().regex(/^[nwr]-?\d+$/, "expected n, w or r and an id"),
    wikidata: z.string().nullish(),
    wikipedia: z.string().nullish(),
    peak: z.boolean().nullish(),
    box: bounds.nullish(),
    extent: bounds.nullish(),
    point: point.nullish(),
    area: area.nullish(),
    // Not z.record, which would copy the tags of four million objects.
    tags: z.custom<Record<string, string>>(isTags, "expected an object of strings").nullish(),
  })
  .refine(
    ({ wikidata, wikipedia }) => (wikidata ?? wikipedia ?? null) !== null,
    'it has neither "wikidata" nor "wikipedia"',
  );

function isTags(value: unknown): boolean {
  return isObject(value) && Object.values(value).every((each) => typeof each === "string");
}

/** An area that the extract cuts may have its centre outside what the extract holds of it. */
export function touches({ box, extent = box, point, area: own }: Subject, area: Area): boolean {
  return (extent && area.touches(extent)) || [point, own?.centre].some((each) => each && area.contains(each));
}

/** The subjects of a file, some thousands at a time. With an area, only those that touch it. */
export async function* readSubjects(path: string, report: Reporter, only?: Area): AsyncGenerator<Subject[]> {
  const stage = report.stage("reading subjects", { total: statSync(path).size, unit: "bytes" });
  let lineNumber = 0;
  try {
    for await (const run of wholeLines(createReadStream(path, { highWaterMark: 2 ** 20 }))) {
      const lines = typedText(run, path, lineNumber + 1).split("\n");
      if (lines.at(-1) === "") lines.pop();
      const subjects = lines.flatMap((line) => parseSubject(line, `${path}, line ${++lineNumber}`) ?? []);
      yield only ? subjects.filter((subject) => touches(subject, only)) : subjects;
      stage.advance(run.length);
    }
  } catch (error) {
    throw error instanceof RecordError
      ? new InputError(`${path}, line ${lineNumber + 1}: ${error.message}.`)
      : error;
  }
}

function parseSubject(line: string, place: string): Subject | undefined {
  if (line.trim() === "") return undefined;
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    throw new InputError(`${place}: not JSON in UTF-8 (${messageOf(error)}). It should look like ${SHAPE}`);
  }
  const { osm, wikidata, wikipedia, peak, box, extent, point, area, tags } = checked(
    value,
    subjectSchema,
    place,
    SHAPE,
  );
  return {
    osm,
    wikidata: wikidata ?? undefined,
    wikipedia: wikipedia ?? undefined,
    peak: peak ?? undefined,
    box: box ?? undefined,
    extent: extent ?? undefined,
    point: point ?? undefined,
    area: area ?? undefined,
    tags: tags ?? undefined,
  };
}
