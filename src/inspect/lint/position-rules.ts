// Rules about where an object lies.

import { metresToBox } from "../../model/distances.js";
import { formatCount } from "../../model/units.js";
import { middleOf } from "../../places/sphere.js";
import { type Complaint, type Evidence, mainTag, named, type Tag } from "./evidence.js";
import { isNear, reachFrom } from "./spread.js";

const kilometres = (metres: number): string => `${formatCount(metres / 1000)} km`;

/** What both rules need. An object at the item's coordinate is the right one, and is left in peace. */
function suspect(object: Evidence, about?: Tag) {
  const { box } = object;
  if (!about?.item || !about.spread || !box) return undefined;
  const { item, spread } = about;
  const reach = reachFrom(object, item, spread);
  return isNear(item, box, reach) ? undefined : { about, item, box, reach, outermost: spread.outermost };
}

export function farFromItem(object: Evidence, tag = mainTag(object)): Complaint | undefined {
  const found = suspect(object, tag);
  if (!found || found.item.coordinates.length === 0) return undefined;
  const { about, item, box } = found;
  const [{ point }] = item.coordinates;
  const place = `${point[1].toFixed(4)}, ${point[0].toFixed(4)}`;
  return {
    about,
    message:
      `Wikidata puts ${named(item)} at ${place}, ${kilometres(metresToBox(point, box))} from this object. ` +
      "Either the tag names something else, or that coordinate is wrong.",
  };
}

export function scattered(object: Evidence, tag = mainTag(object)): Complaint | undefined {
  const found = suspect(object, tag);
  if (!found) return undefined;
  const { about, item, box, reach, outermost } = found;
  const [furthest] = outermost
    .map((other) => ({ osm: other.osm, metres: metresToBox(middleOf(box), other.box) }))
    .sort((a, b) => b.metres - a.metres);
  if (!furthest || furthest.metres <= reach) return undefined;
  return {
    about,
    message:
      `${furthest.osm}, ${kilometres(furthest.metres)} away, also leads to ${named(item)}. ` +
      "Keep the tag on the object that the item is about.",
  };
}
