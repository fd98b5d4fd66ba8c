// What a job answers about its objects, shards and failures.
import { lastObjectId, objectNamed, objectsOfShard, type StoredObject } from "../../catalog/browsing.js";
import { listShards } from "../../catalog/contents.js";
import { failureGroups, failureRows, failuresByObject } from "../../catalog/failure-report.js";
import { writtenShards } from "../../catalog/written-shards.js";
import { splitKey } from "../../model/titles.js";
import { middleOf } from "../../places/sphere.js";
import { shardPath } from "../../shards/format.js";
import { type Catalog, readCatalog } from "../../work/catalog.js";
import type { Paged } from "../answers.js";
import type { FailureRow, Mark, Outcome, PlaceRow, ShardSize, StepRow } from "../job-answers.js";
import type { Route } from "../source.js";
import { objectRows, outcomeOf } from "./subject.js";

const OBJECTS_A_PAGE = 200;
/** As SQLite's LIMIT takes it. */
const ALL = -1;

type CatalogRoute = (catalog: Catalog, parameter: (name: string) => string) => object;

export function jobRoutes(work: string): Map<string, Route> {
  const ofCatalog: Record<string, CatalogRoute> = {
    shards: shardSizes,
    subjects: (catalog) => ({ count: lastObjectId(catalog) }),
    places: (catalog, the) => objectsIn(catalog, Number(the("shard")), Number(the("after"))),
    reasons: failureGroups,
    failures: (catalog, the) => failuresOfReason(catalog, the("reason"), the("after")),
    "failure-objects": (catalog, the) => objectsBehind(catalog, the("kind"), the("key")),
    "shard-marks": (catalog, the) =>
      objectsOfShard(catalog, Number(the("shard")), 0, ALL).flatMap((object) =>
        markOf(object, outcomeOf(catalog, object)),
      ),
    "failure-marks": (catalog, the) =>
      failedObjects(catalog, the("reason")).flatMap((osm) => markOf(objectNamed(catalog, osm), "failed")),
  };
  const routes = new Map<string, Route>([["/api/steps", () => stepsOf(work)]]);
  for (const [name, answer] of Object.entries(ofCatalog))
    routes.set(`/api/${name}`, (parameter) => readCatalog(work, (catalog) => answer(catalog, parameter)));
  return routes;
}

/** As `wiki status` has them. That loads every step, which the viewer's start is spared. */
async function stepsOf(work: string): Promise<StepRow[]> {
  const { readStatus } = await import("../../inspect/status.js");
  return (await readStatus(work)).steps.map(({ step, state, reason }) => ({ step, state, reason }));
}

function markOf(object: StoredObject | undefined, outcome: Outcome): Mark[] {
  return object?.box ? [[object.osm, outcome, ...middleOf(object.box)]] : [];
}

function objectsIn(catalog: Catalog, shard: number, after: number): Paged<PlaceRow> {
  const objects = objectsOfShard(catalog, shard, after, OBJECTS_A_PAGE + 1);
  const rows = objectRows(catalog, objects.slice(0, OBJECTS_A_PAGE));
  return { rows, next: objects.length > OBJECTS_A_PAGE ? String(objects[OBJECTS_A_PAGE - 1].id) : undefined };
}

const FAILURES_A_PAGE = 100;
const MOST_OBJECTS = 12;

/** `after` is `KIND:KEY`, or empty for the first page. */
function failuresOfReason(catalog: Catalog, reason: string, after: string): Paged<FailureRow> {
  const [kind, key] = splitKey(after);
  const found = [
    ...failureRows(catalog, { reason, limit: FAILURES_A_PAGE + 1, after: { kind, key } }, MOST_OBJECTS),
  ];
  const rows = found
    .slice(0, FAILURES_A_PAGE)
    .map((row) => ({ ...row, objects: row.objects.map(({ osm }) => osm) }));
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
