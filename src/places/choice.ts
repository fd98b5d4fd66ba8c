// The rules that choose among places. A job's selection and an export apply the same ones.
import { Area, type AreaShape } from "../model/area.js";
import { type Box, boxesMeet } from "../model/grid.js";
import { counted } from "../model/units.js";
import { checkedKinds } from "./kind.js";
import type { Kind } from "./kind-list.js";
import type { Outline } from "./place.js";

export interface Choice {
  bbox?: Box;
  area?: AreaShape;
  kinds?: Kind[];
  minRank?: number;
  /** Applies after the others. */
  top?: number;
}

/** How far the places got through the rules. */
export interface Passed {
  places: number;
  inArea: number;
  ofKind: number;
  /** Among those of the right kind. */
  bestRank: number;
}

export const nonePassed = (): Passed => ({ places: 0, inArea: 0, ofKind: 0, bestRank: 0 });

/** The rules that need no area, as a user typed them. */
export function checkedRules(typed: { kinds?: string[]; minRank?: number; top?: number }): Choice {
  const { kinds, minRank, top } = typed;
  return { kinds: kinds?.length ? checkedKinds(kinds) : undefined, minRank, top };
}

/** Gives a test for all rules but `top`, which counts in `passed` what it sees. */
export function chooser({ bbox, area, kinds, minRank = 0 }: Choice) {
  const indexed = area && new Area(area);
  return ({ kind, rank, lon, lat }: Outline, passed: Passed): boolean => {
    passed.places++;
    if ((bbox && !boxesMeet(bbox, [lon, lat, lon, lat])) || indexed?.contains([lon, lat]) === false)
      return false;
    passed.inArea++;
    if (kinds && !kinds.includes(kind)) return false;
    passed.ofKind++;
    passed.bestRank = Math.max(passed.bestRank, rank);
    return rank >= minRank;
  };
}

/** Names the rule that left nothing. */
export function whyNone({ places, inArea, ofKind, bestRank }: Passed, choice: Choice): string {
  const flags = [choice.bbox && "--bbox", choice.area && "--area"].filter(Boolean).join(" and ");
  const there = flags && ` in ${flags}`;
  if (places === 0) return `The job has no place${there}.`;
  if (inArea === 0) return `The job has ${counted(places, "place")}, and none lies${there}.`;
  if (ofKind === 0)
    return (
      `The job has ${counted(inArea, "place")}${there}, ` +
      `and none matches --kinds ${choice.kinds?.join()}.`
    );
  return (
    `--min-rank is ${choice.minRank}, ` +
    `but the highest rank among the ${counted(ofKind, "remaining place")} is ${bestRank}.`
  );
}
