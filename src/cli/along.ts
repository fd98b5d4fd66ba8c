// The work of `wiki places along`, beyond the query: the file that it writes, and why it found nothing.
import { basename, extname } from "node:path";
import { readRouteFile, whyMissed } from "../inputs/area-file.js";
import type { Shapes } from "../inputs/shapes.js";
import { swapped } from "../model/area.js";
import type { Box } from "../model/grid.js";
import { DEFAULT_WITHIN } from "../model/route.js";
import { formatCount } from "../model/units.js";
import { isSealed } from "../places/formats/seal.js";
import { type OpenWaypoints, openGpx, openKml } from "../places/formats/waypoints.js";
import { PlacesFile } from "../places/queries/file.js";
import { type AlongOptions, type PlaceOnRoute, placesAlong, queriesOn } from "../places/queries/open.js";
import { refuseOverwriting } from "../steps/export/overwrite-guard.js";
import { explained, InputError } from "../system/errors.js";
import { replaceFile } from "../system/files.js";
import { checkedOutputFile } from "../system/output-file.js";

export interface AlongFlags extends AlongOptions {
  out?: string;
  overwrite?: boolean;
}

const WRITERS: Record<string, OpenWaypoints | undefined> = { ".gpx": openGpx, ".kml": openKml };
const BOUNDS = "SELECT min_x, min_y, max_x, max_y FROM gpkg_contents WHERE table_name = 'places'";

/** Throws if the route is nowhere near the file's places. */
function whyNone(file: PlacesFile, track: string, { lines }: Shapes, flags: AlongFlags): string {
  const { within = DEFAULT_WITHIN, kinds } = flags;
  const bounds = Object.values(file.all<object>(BOUNDS)[0]) as Box;
  const missed = whyMissed({ lines, within }, track, bounds, file.path);
  if (missed) throw new InputError(missed);
  const hasPlaces = (others?: Shapes["lines"]): boolean =>
    others !== undefined && placesAlong(file, others, { within, top: 1 }).length > 0;
  const none = `within ${formatCount(within)} m of ${track}`;
  if (kinds && hasPlaces(lines))
    return `No place ${none} matches --kinds. Try other --kinds, or a larger --within.`;
  return hasPlaces(swapped({ lines })?.lines)
    ? `No place is ${none}. The route's longitudes and latitudes may be swapped, so check their order.`
    : `No place is ${none}. Try a larger --within.`;
}

async function writeRoute(
  file: PlacesFile,
  track: string,
  route: Shapes,
  places: PlaceOnRoute[],
  { out: typed = "", overwrite, language }: AlongFlags,
): Promise<void> {
  const open = WRITERS[extname(typed).toLowerCase()];
  if (!open)
    throw new InputError(`Cannot tell the format of ${typed} from its name. End the name in .gpx or .kml.`);
  const out = checkedOutputFile("--out", typed, file.path, [file.path, track]);
  await refuseOverwriting({ out, overwrite, format: { isUntouched: isSealed } });
  const { get } = queriesOn(file);
  await replaceFile(out, async (partial) => {
    const writer = open(partial, file.about, { ...route, name: basename(track, extname(track)) });
    try {
      for (const place of places) writer.add({ ...get(place.id, { language }), ...place, texts: [place] });
      for await (const _ of writer.finish());
    } finally {
      writer.close();
    }
  });
}

export async function listAlong(
  path: string,
  track: string,
  flags: AlongFlags,
): Promise<{ places: PlaceOnRoute[]; warning?: string }> {
  const file = new PlacesFile(path);
  try {
    const route = readRouteFile(track);
    const places = placesAlong(file, route.lines, flags);
    const warning = places.length === 0 ? whyNone(file, track, route, flags) : undefined;
    if (flags.out !== undefined) await writeRoute(file, track, route, places, flags);
    return { places, warning };
  } catch (error) {
    throw explained(error, flags.out ?? path);
  } finally {
    file.close();
  }
}
