import { metresBetween, metresToBox } from "../../model/distances.js";
import type { Point } from "../../model/subject.js";
import type { Kind } from "../kind-list.js";
import { boxOf, childrenOf, QUADKEY_ZOOM, quadkeysOf, type Tile } from "../quadtree.js";
import { ofKinds, type PlacesFile } from "./file.js";

/** A tile with more places than this is looked at in quarters. */
const FEW_PLACES = 32;
/** For rounding at a tile's edge. */
const SLACK_METRES = 0.5;

export interface Hit {
  fid: number;
  distance?: number;
}

export interface NearQuery {
  point: Point;
  radius: number;
  kinds?: Kind[];
  limit: number;
}

/**
 * Walks down the tree of tiles, the nearest first, and leaves out each that is further than the places at
 * hand. So the work is about the same in a city and in an ocean, and the antimeridian is nothing special.
 */
export function nearest(file: PlacesFile, { point, radius, kinds, limit }: NearQuery): Hit[] {
  const inTile = `FROM places WHERE ${ofKinds(kinds)} AND quadkey BETWEEN ? AND ?`;
  const crowdedSql = `SELECT 1 ${inTile} LIMIT 1 OFFSET ${FEW_PLACES}`;
  const placesSql = `SELECT fid, lon, lat ${inTile}`;
  const hits: (Hit & { distance: number })[] = [];
  let reach = radius;
  const keepNearest = (): void => {
    hits.sort((a, b) => a.distance - b.distance || a.fid - b.fid).splice(limit);
  };

  const visit = (tile: Tile): void => {
    const parameters = [...(kinds ?? []), ...quadkeysOf(tile)];
    if (tile.z < QUADKEY_ZOOM && file.all(crowdedSql, parameters).length > 0) {
      const quarters = childrenOf(tile).map((child) => ({ child, metres: metresToBox(point, boxOf(child)) }));
      for (const { child, metres } of quarters.sort((a, b) => a.metres - b.metres)) {
        if (metres <= reach + SLACK_METRES) visit(child);
      }
      return;
    }
    for (const { fid, lon, lat } of file.all<{ fid: number; lon: number; lat: number }>(
      placesSql,
      parameters,
    )) {
      const distance = metresBetween(point, [lon, lat]);
      if (distance <= reach) hits.push({ fid, distance });
    }
    if (hits.length < limit) return;
    keepNearest();
    reach = hits[limit - 1].distance;
  };

  visit({ z: 0, x: 0, y: 0 });
  keepNearest();
  return hits;
}
