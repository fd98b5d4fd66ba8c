// What a job answers about its objects, shards and failures.
import { objectNamed, objectsOfShard, type StoredObject } from "../../catalog/browsing.js";
import { failureGroups } from "../../catalog/failure-report.js";
import { middleOf } from "../../places/sphere.js";
import { InputError } from "../../system/errors.js";
import { type Catalog, readCatalog } from "../../work/catalog.js";
import type { Found, Mark, Outcome, Paged, Place, PlaceRow, Status, StepRow } from "../answers.js";
import type { Route } from "../source.js";
import { objectMeant } from "./card.js";
import { failedObjects, failuresOfReason, objectsBehind } from "./failures.js";
import { objectFacts } from "./object-facts.js";
import { shardSizes, statusOf } from "./overview.js";
import type { PlaceIndex } from "./place-index.js";
import { outcomeOf, Subject } from "./subject.js";

const OBJECTS_A_PAGE = 200;
const MOST_RESULTS = 50;
/** As SQLite's LIMIT takes it. */
const ALL = -1;

type CatalogRoute = (catalog: Catalog, parameter: (name: string) => string) => object;

export function jobRoutes(work: string, index: PlaceIndex, tiles?: string): Map<string, Route> {
  const ofCatalog: Record<string, CatalogRoute> = {
    status: (catalog): Status => ({ work: catalog.work, tiles, ...statusOf(catalog) }),
    shards: shardSizes,
    places: (catalog, the) => objectsIn(catalog, Number(the("shard")), Number(the("after"))),
    place: (catalog, the) => factsOf(catalog, the("osm")),
    search: (catalog, the) => objectsFound(catalog, index, the("text")),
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
  const rows = objects.slice(0, OBJECTS_A_PAGE).map((object) => new Subject(catalog, object).row());
  return { rows, next: objects.length > OBJECTS_A_PAGE ? String(objects[OBJECTS_A_PAGE - 1].id) : undefined };
}

function factsOf(catalog: Catalog, osm: string): Place {
  const object = objectNamed(catalog, osm);
  if (!object) throw new InputError(`${osm} is not among the subjects that were imported.`);
  return objectFacts(catalog, object);
}

/** The object that the text names, then one object of each place that is found. */
function objectsFound(catalog: Catalog, index: PlaceIndex, text: string): Found {
  index.follow(catalog);
  const { atlas, progress = 1 } = index;
  const places = atlas?.search(text, "", MOST_RESULTS + 1) ?? [];
  const objects = [text, ...places.map(({ id }) => id)].flatMap((id) => objectMeant(catalog, id) ?? []);
  const rows = new Map<string, PlaceRow>();
  for (const row of objects.map((object) => new Subject(catalog, object).row()))
    if (!rows.has(row.identity ?? row.osm)) rows.set(row.identity ?? row.osm, row);
  return {
    rows: [...rows.values()].slice(0, MOST_RESULTS),
    has_more: rows.size > MOST_RESULTS,
    searched: progress,
  };
}
