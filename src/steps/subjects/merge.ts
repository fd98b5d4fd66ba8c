import { setImmediate } from "node:timers/promises";
import { uniteBoxes, uniteExtents, widthOf } from "../../model/extents.js";
import type { Box } from "../../model/grid.js";
import type { Area } from "../../model/subject.js";
import type { FoundSubject } from "./found-subject.js";
import { keyOf, openScratch } from "./scratch.js";

const BATCH = 1000;

/** Each object of several extracts once: nodes, ways and relations, by id. */
export async function* merged(
  extracts: AsyncIterable<FoundSubject[]>[],
  scratchPath: string,
  signal: AbortSignal,
): AsyncGenerator<FoundSubject[]> {
  const database = openScratch(scratchPath);
  try {
    database.exec("CREATE TABLE found (key INTEGER PRIMARY KEY, json TEXT)");
    const select = database.prepare("SELECT json FROM found WHERE key = ?").pluck();
    const put = database.prepare("INSERT OR REPLACE INTO found VALUES (?, ?)");
    for (const extract of extracts) {
      for await (const batch of extract) {
        for (const found of batch) {
          const key = keyOf(found.subject.osm);
          const earlier = select.get(key) as string | undefined;
          put.run(key, JSON.stringify(earlier === undefined ? found : winner(JSON.parse(earlier), found)));
        }
      }
    }
    let batch: FoundSubject[] = [];
    for (const json of database.prepare("SELECT json FROM found ORDER BY key").pluck().iterate()) {
      if (batch.push(JSON.parse(json as string)) < BATCH) continue;
      yield batch;
      batch = [];
      await setImmediate(undefined, { signal });
    }
    yield batch;
  } finally {
    database.close();
  }
}

function winner(a: FoundSubject, b: FoundSubject): FoundSubject {
  if (a.version !== b.version) return a.version > b.version ? a : b;
  const fuller = amountHeld(b) > amountHeld(a) ? b : a;
  return {
    ...a,
    box: united(a.box, b.box, uniteBoxes),
    extent: united(a.extent ?? a.box, b.extent ?? b.box, uniteExtents),
    label: a.label ?? b.label,
    point: fuller.point,
    area:
      a.area?.cut && b.area?.cut
        ? bothFragments(a.area, b.area)
        : (a.area?.cut ? b : b.area?.cut ? a : fuller).area,
  };
}

function bothFragments(a: Area, b: Area): Area {
  return {
    cut: true,
    centre: a.centre ?? b.centre,
    extract: a.extract && b.extract && [...a.extract, ...b.extract],
  };
}

function united(a: Box | undefined, b: Box | undefined, unite: (a: Box, b: Box) => Box): Box | undefined {
  return a && b ? unite(a, b) : (a ?? b);
}

/** A measure of how much of the object an extract holds. */
function amountHeld({ box, extent }: FoundSubject): number {
  if (box) return Infinity;
  return extent ? widthOf(extent) + extent[3] - extent[1] : -1;
}
