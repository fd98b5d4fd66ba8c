// What a click on the map opens, and the name that shows under the mouse.
import type * as MapLibre from "maplibre-gl";
import type { Point } from "../../answers.js";
import { el } from "../dom.js";
import { kindName } from "../kinds.js";
import { pixelOf } from "./features.js";
import { CLICKABLE } from "./style.js";

/** How far from a place a click may be, in pixels. */
const REACH = matchMedia("(pointer: coarse)").matches ? 14 : 5;
/** These layers draw no names. */
const NAMELESS = ["dots", "marks"];

/** The features at a pixel, the likeliest first. What is right under it wins over what is near it. */
function featuresAt(gl: MapLibre.Map, pixel: MapLibre.Point): MapLibre.MapGeoJSONFeature[] {
  if (!gl.getLayer("places")) return [];
  const { x, y } = pixel;
  const away = ({ geometry }: MapLibre.MapGeoJSONFeature): number =>
    pixelOf(gl, (geometry as GeoJSON.Point).coordinates as Point).dist(pixel);
  return [0, REACH].flatMap((reach) => {
    const box: [Point, Point] = [
      [x - reach, y - reach],
      [x + reach, y + reach],
    ];
    return gl
      .queryRenderedFeatures(box, { layers: CLICKABLE })
      .sort((a, b) => CLICKABLE.indexOf(a.layer.id) - CLICKABLE.indexOf(b.layer.id) || away(a) - away(b));
  });
}

/** `open` is called with the view and the argument that a click leads to. */
export function wirePointer(gl: MapLibre.Map, open: (view: string, argument: string) => void): void {
  const cellAt = (pixel: MapLibre.Point): string | undefined =>
    gl.getLayer("cells") && gl.queryRenderedFeatures(pixel, { layers: ["cells"] })[0]?.properties.name;
  gl.on("click", ({ point, originalEvent }) => {
    const found = featuresAt(gl, point);
    const [first] = found;
    if (!first) {
      const cell = cellAt(point);
      return cell && open("shard", cell);
    }
    if (first.source !== "chosen") return open("place", first.properties.id);
    // A click on the open place goes on to the next one under it, unless it ends a double click.
    const ids = [...new Set<string>(found.map(({ properties }) => properties.id))].sort();
    if (originalEvent.detail < 2) open("place", ids[(ids.indexOf(first.properties.id) + 1) % ids.length]);
  });

  const tip = Object.assign(el("div.tip"), { hidden: true, dir: "auto" });
  gl.getContainer().append(tip);
  gl.on("mousemove", ({ point }) => {
    const [first] = featuresAt(gl, point);
    gl.getCanvas().style.cursor = first || cellAt(point) ? "pointer" : "";
    tip.hidden = !first || !NAMELESS.includes(first.layer.id);
    if (tip.hidden) return;
    const { id, name, kind } = first.properties;
    tip.textContent = name ?? (kind ? kindName(kind) : id);
    const left = Math.min(point.x - tip.offsetWidth / 2, gl.getContainer().clientWidth - tip.offsetWidth);
    tip.style.translate = `${Math.max(0, left)}px ${point.y < 50 ? point.y + 22 : point.y - 36}px`;
  });
  for (const type of ["mouseout", "movestart", "click"] as const)
    gl.on(type, () => tip.toggleAttribute("hidden", true));
}
