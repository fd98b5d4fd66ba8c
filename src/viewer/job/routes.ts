// What a job answers about its objects, shards, failures and findings.
import { setImmediate } from "node:timers/promises";
import { lastObjectId, objectNamed, objectsOfShard, type StoredObject } from "../../catalog/browsing.js";
import { listShards } from "../../catalog/contents.js";
import { failureGroups, failureRows, failuresByObject } from "../../catalog/failure-report.js";
import { writtenShards } from "../../catalog/written-shards.js";
import type { Box } from "../../model/grid.js";
import { splitKey } from "../../model/titles.js";
import { middleOf } from "../../places/sphere.js";
import { shardPath } from "../../shards/format.js";
import { InputError } from "../../system/errors.js";
import { type Catalog, readCatalog } from "../../work/catalog.js";
import type { Paged } from "../answers.js";
import type { FailureRow, FindingRow, Mark, Outcome, PlaceRow, ShardSize, Steps } from "../job-answers.js";
import type { Route } from "../source.js";
import type { FindingList } from "./finding-list.js";
import { ObjectReader } from "./subject.js";

const OBJECTS_A_PAGE = 200;

type CatalogRoute = (catalog: Catalog, parameter: (name: string) => string) => object;

export function jobRoutes(work: string, findings: FindingList): Map<string, Route> {
  const ofCatalog: Record<string, CatalogRoute> = {
    shards: shardSizes,
    subjects: (catalog) => ({ count: lastObjectId(catalog) }),
    places: (catalog, the) => objectsIn(catalog, Number(the("shard")), Number(the("after")), the("language")),
    reasons: failureGroups,
    failures: (catalog, the) => failuresOfReason(catalog, the("reason"), the("after"), the("language")),
    "failure-objects": (catalog, the) =>
      new ObjectReader(catalog, the("language")).named(objectsBehind(catalog, the("kind"), the("key"))),
    "shard-marks": (catalog, the) => marksOfShard(catalog, Number(the("shard"))),
    "failure-marks": (catalog, the) =>
      failedObjects(catalog, the("reason")).flatMap((osm) => markOf(objectNamed(catalog, osm), "failed")),
  };
  const routes = new Map<string, Route>([
    ["/api/steps", () => stepsOf(work)],
    ["/api/finding-rules", () => findings.summary()],
    [
      "/api/findings",
      async (the) =>
        withNames(work, (await findings.counted()).rows(the("rule"), Number(the("after"))), the("language")),
    ],
    ["/api/finding-marks", async (the) => (await findings.counted()).marks(the("rule"), boxIn(the("box")))],
  ]);
  for (const [name, answer] of Object.entries(ofCatalog))
    routes.set(`/api/${name}`, (parameter) => readCatalog(work, (catalog) => answer(catalog, parameter)));
  return routes;
}

/** As `wiki status` has them. That loads every step, which the viewer's start is spared. */
async function stepsOf(work: string): Promise<Steps> {
  const { readStatus } = await import("../../inspect/status.js");
  const { steps, next } = await readStatus(work);
  const rows = steps.map(({ step, state, failures, reason, error }) => ({
    step,
    state,
    failures,
    reason: (state === "stopped" && error?.split("\n")[0]) || reason,
  }));
  return { steps: rows, next };
}

function withNames(
  work: string,
  { rows, next }: Paged<FindingRow>,
  language: string,
): Promise<Paged<FindingRow>> {
  return readCatalog(work, (catalog) => {
    const reader = new ObjectReader(catalog, language);
    return { rows: rows.map((row) => ({ ...row, name: reader.name(row.osm) })), next };
  });
}

function boxIn(text: string): Box {
  const sides = text.split(",").map(Number);
  if (sides.length === 4 && sides.every(Number.isFinite)) return sides as Box;
  throw new InputError(`"${text}" is no box. Give west,south,east,north.`);
}

/** A city's cell takes seconds, so other requests are answered meanwhile. */
async function marksOfShard(catalog: Catalog, shard: number): Promise<Mark[]> {
  const reader = new ObjectReader(catalog);
  const marks: Mark[] = [];
  for (let after = 0; ; await setImmediate()) {
    const objects = objectsOfShard(catalog, shard, after, OBJECTS_A_PAGE);
    if (objects.length === 0) return marks;
    for (const object of objects) if (object.box) marks.push(...markOf(object, reader.outcome(object)));
    after = objects[objects.length - 1].id;
  }
}

function markOf(object: StoredObject | undefined, outcome: Outcome): Mark[] {
  return object?.box ? [[object.osm, outcome, ...middleOf(object.box)]] : [];
}

function objectsIn(catalog: Catalog, shard: number, after: number, language: string): Paged<PlaceRow> {
  const objects = objectsOfShard(catalog, shard, after, OBJECTS_A_PAGE + 1);
  const reader = new ObjectReader(catalog, language);
  const rows = objects.slice(0, OBJECTS_A_PAGE).map((object) => reader.row(object));
  return { rows, next: objects.length > OBJECTS_A_PAGE ? String(objects[OBJECTS_A_PAGE - 1].id) : undefined };
}

const FAILURES_A_PAGE = 100;
const MOST_OBJECTS = 12;

/** `after` is `KIND:KEY`, or empty for the first page. */
function failuresOfReason(
  catalog: Catalog,
  reason: string,
  after: string,
  language: string,
): Paged<FailureRow> {
  const reader = new ObjectReader(catalog, language);
  const [kind, key] = splitKey(after);
  const found = [
    ...failureRows(catalog, { reason, limit: FAILURES_A_PAGE + 1, after: { kind, key } }, MOST_OBJECTS),
  ];
  const rows = found
    .slice(0, FAILURES_A_PAGE)
    .map((row) => ({ ...row, ...reader.named(row.objects.map(({ osm }) => osm)) }));
  const last = rows[rows.length - 1];
  return { rows, next: found.length > rows.length ? `${last.kind}:${last.key}` : undefined };
}

/** Every object behind one failure. */
function objectsBehind(catalog: Catalog, kind: string, key: string): string[] {
  return [...failuresByObject(catalog, { key })].flatMap((row) => (row.kind === kind && row.osm) || []);
}

/** Every object behind the failures of a reason. */
function failedObjects(catalog: Catalog, reason: string): string[] {
  const objects = new Set<string>();
  for (const { osm } of failuresByObject(catalog, { reason })) if (osm) objects.add(osm);
  return [...objects];
}

function shardSizes(catalog: Catalog): ShardSize[] {
  const bytes = new Map(writtenShards(catalog).map(({ path, bytes }) => [path, bytes]));
  return listShards(catalog).map((size) => ({ ...size, bytes: bytes.get(shardPath(size.shard)) }));
}
