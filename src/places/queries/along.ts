import type { Passing, Route } from "../../model/route.js";
import type { Kind } from "../kind-list.js";
import { boxOf, childrenOf, QUADKEY_ZOOM, quadkeysOf, type Tile } from "../quadtree.js";
import { ofKinds, type PlacesFile } from "./file.js";
import type { Hit } from "./near.js";

/** A tile with more places than this is looked at in quarters. */
const FEW_PLACES = 64;

export interface AlongQuery {
  route: Route;
  within: number;
  kinds?: Kind[];
  top: number;
}

/** Walks down the tiles that the route comes near, so the work does not grow with the rest of the file. */
export function along(file: PlacesFile, { route, within, kinds, top }: AlongQuery): (Hit & Passing)[] {
  const inTile = `FROM places WHERE ${ofKinds(kinds)} AND quadkey BETWEEN ? AND ?`;
  const hits: (Hit & Passing)[] = [];
  const visit = (tile: Tile): void => {
    if (!route.comesNear(boxOf(tile), within)) return;
    const parameters = [...(kinds ?? []), ...quadkeysOf(tile)];
    if (tile.z < QUADKEY_ZOOM && file.all(`SELECT 1 ${inTile} LIMIT 1 OFFSET ${FEW_PLACES}`, parameters)[0]) {
      childrenOf(tile).forEach(visit);
      return;
    }
    const rows = file.all<Hit & { lon: number; lat: number }>(`SELECT fid, lon, lat ${inTile}`, parameters);
    for (const { fid, lon, lat } of rows) {
      const passing = route.nearest([lon, lat], within);
      if (passing) hits.push({ fid, ...passing });
    }
  };
  visit({ z: 0, x: 0, y: 0 });
  // Places are numbered by rank.
  const best = hits.sort((a, b) => a.fid - b.fid).slice(0, top);
  return best.sort((a, b) => a.along - b.along);
}
