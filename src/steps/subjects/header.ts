import { text } from "node:stream/consumers";
import { extractRegion, sourceDate } from "../../catalog/sources.js";
import { EXTRACT_BOX } from "../../catalog/unlinked.js";
import type { Box } from "../../model/grid.js";
import { Osmium } from "../../sources/osm/osmium.js";
import type { StepContext } from "../../work/context.js";
import type { Extract } from "./read-extract.js";

/** Geofabrik's address of updates, such as …/north-america/us/georgia-updates, without the continent. */
const REGION_OF_UPDATES = /^https?:\/\/[^/]+\/(?:[^/]+\/)?(.+)-updates\/?$/;

/** Remembers the date, the region and the box that each extract's header gives, since the file may be deleted later. */
export async function noteHeaders(context: StepContext, extracts: Extract[]): Promise<void> {
  const { catalog, step, work } = context;
  for (const [at, { path, format }] of extracts.entries()) {
    const info = await text(new Osmium(context, path, work).run(["fileinfo", "--json", "-F", format, path]));
    const { option: options, boxes }: { option: Record<string, string | undefined>; boxes: Box[] } =
      JSON.parse(info).header;
    if (extracts.length === 1 && boxes.length === 1) EXTRACT_BOX.set(catalog, boxes[0]);
    else EXTRACT_BOX.clear(catalog);
    const role = at === 0 ? "osm" : `osm.${at + 1}`;
    const date = /^\d{4}-\d\d-\d\d/.exec(
      options.osmosis_replication_timestamp ?? options.timestamp ?? "",
    )?.[0];
    const region = REGION_OF_UPDATES.exec(options.osmosis_replication_base_url ?? "")?.[1];
    for (const [note, value] of [
      [sourceDate(step, role), date],
      [extractRegion(role), region],
    ] as const) {
      if (value) note.set(catalog, value);
      else note.clear(catalog);
    }
  }
}
