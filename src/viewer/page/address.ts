// What a link must carry is in the address: `#/VIEW/ARGUMENT?language=de&kinds=sights,water&at=ZOOM/LAT/LON`.
import { GROUPS, type Group } from "../../places/kind-list.js";
import type { Point } from "../answers.js";

export interface Camera {
  zoom: number;
  center: Point;
}

/** What the reader has chosen. It holds from one view to the next. */
export interface Choices {
  language?: string;
  /** The groups of kinds to show. None stands for all kinds. */
  kinds: Group[];
}

export interface Address extends Choices {
  view: string;
  /** As it stands in the address, with its escapes. */
  argument: string;
  /** A link has none, and leaves it to the view where the map goes. */
  camera?: Camera;
}

function cameraOf(text: string | null): Camera | undefined {
  const [zoom, lat, lon] = (text ?? "").split("/").map(Number);
  return zoom >= -1 && Math.abs(lat) <= 90 && Number.isFinite(lon) ? { zoom, center: [lon, lat] } : undefined;
}

export function readAddress(): Address {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [view, argument = ""] = path.split("/");
  const parameters = new URLSearchParams(query);
  return {
    view,
    argument,
    language: parameters.get("language") ?? undefined,
    kinds: GROUPS.filter((group) => parameters.get("kinds")?.split(",").includes(group)),
    camera: cameraOf(parameters.get("at")),
  };
}

/** The present address, with some changes. */
export function hashWith(changes: Partial<Address>): string {
  const { view, argument, language, kinds, camera } = { ...readAddress(), ...changes };
  const at = camera && [camera.zoom.toFixed(2), ...camera.center.toReversed().map((each) => each.toFixed(5))];
  const query = [
    language && `language=${encodeURIComponent(language)}`,
    kinds.length > 0 && `kinds=${kinds.join()}`,
    at && `at=${at.join("/")}`,
  ].filter(Boolean);
  return `#/${[view, argument].filter(Boolean).join("/")}${query.length > 0 ? `?${query.join("&")}` : ""}`;
}

/** For a link. It carries the reader's choices, so that they hold in a new tab. */
export function hashOf(view: string, argument = ""): string {
  return hashWith({ view, argument: encodeURIComponent(argument), camera: undefined });
}

/** Changes the address without a new step in the history. */
export function amendAddress(changes: Partial<Address>): void {
  const hash = hashWith(changes);
  if (hash !== location.hash) history.replaceState(history.state, "", hash);
}
