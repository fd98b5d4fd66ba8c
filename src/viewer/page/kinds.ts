// How each kind of place looks, on the map and in lists.
import type { Kind } from "../../places/kind-list.js";

const COLOURS = {
  people: "#3d4856",
  area: "#7d6a9c",
  rock: "#96662f",
  green: "#3b8746",
  water: "#2479b8",
  heritage: "#b0453a",
  culture: "#9445a0",
  travel: "#3f5fc4",
  stay: "#c4661a",
  plain: "#6b7684",
};

/** Lines in a square of 24. */
const GLYPHS = {
  houses: "M3 20V11l5-4 5 4v9zM13 20h8V5h-8v6",
  flag: "M6 21V4h13l-3 4.5 3 4.5H6",
  area: "M4 7l7-3 9 3-2 12-8 1-6-4z",
  island: "M3 19q9-7 18 0M12 15V7M5 8q4-4 7-1 3-3 7 1",
  peak: "M3 19 12 4l9 15z",
  range: "M2 19 9 6l5 9 3-5 5 9z",
  pass: "M3 5q9 8 18 0M3 19q9-8 18 0",
  valley: "M2 6h4l6 13 6-13h4",
  snow: "M12 3v18M4 7.5l16 9M20 7.5l-16 9",
  cave: "M3 20Q3 5 12 5t9 15h-6q0-7-3-7t-3 7z",
  tree: "M12 21v-4M5 17l7-14 7 14z",
  waves: "M3 9q3-4 6 0t6 0 6 0M3 16q3-4 6 0t6 0 6 0",
  parasol: "M3 12a9 8 0 0 1 18 0zM12 12v9",
  river: "M8 3q-5 5 0 9t0 9M16 3q-5 5 0 9t0 9",
  fall: "M3 5h4q3 0 3 4v11M11 5q4 0 4 4v11M16 5q4 0 4 4v11",
  drop: "M12 3q7 9 6 12a6 6 0 0 1-12 0q-1-3 6-12z",
  castle: "M4 20V5h4v4h2V5h4v4h2V5h4v15z",
  cross: "M12 3v18M6 9h12",
  dome: "M4 20v-5q0-6 8-9 8 3 8 9v5zM12 6V2",
  ruins: "M3 20h18M6 20V6l4 3v11M15 20v-8l4 2v6",
  obelisk: "M5 21h14M9 21l1-15 2-3 2 3 1 15",
  columns: "M3 9l9-5 9 5zM6 10v9M12 10v9M18 10v9M3 20h18",
  mask: "M5 5h14v7a7 8 0 0 1-14 0zM9 10h.1M15 10h.1M10 15q2 2 4 0",
  tower: "M8 21l1-12-2-1V4h10v4l-2 1 1 12z",
  bridge: "M2 8h20M3 8v11h3q0-7 6-7t6 7h3V8",
  train: "M6 4h12v13H6zM6 11h12M9 17l-2 4M15 17l2 4",
  plane: "M12 3v17M3 15l9-6 9 6M8 21l4-2 4 2",
  road: "M8 4 5 20M16 4l3 16M12 6v3M12 14v4",
  signpost: "M11 21v-8M11 6V3M5 6h12l3 3.5-3 3.5H5z",
  house: "M5 20v-9l7-7 7 7v9z",
  bed: "M3 6v13M3 15h18v4-9H10v5",
  cap: "M2 9l10-5 10 5-10 5zM6 12v5q6 4 12 0v-5",
  ball: "M4 12a8 8 0 1 0 16 0 8 8 0 1 0-16 0M4 12h16M12 4q-5 8 0 16",
  star: "M12 3l3 6 6 1-4.5 4.5 1 6.5-5.5-3-5.5 3 1-6.5L3 10l6-1z",
  block: "M6 20V4h12v16zM10 9h4M10 14h4",
  dot: "M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
};

const LOOKS: Record<Kind, [keyof typeof COLOURS, keyof typeof GLYPHS]> = {
  country: ["area", "flag"],
  region: ["area", "area"],
  settlement: ["people", "houses"],
  island: ["green", "island"],
  peak: ["rock", "peak"],
  range: ["rock", "range"],
  pass: ["rock", "pass"],
  valley: ["green", "valley"],
  glacier: ["water", "snow"],
  cave: ["rock", "cave"],
  landscape: ["green", "range"],
  park: ["green", "tree"],
  sea: ["water", "waves"],
  beach: ["water", "parasol"],
  lake: ["water", "waves"],
  river: ["water", "river"],
  waterfall: ["water", "fall"],
  spring: ["water", "drop"],
  castle: ["heritage", "castle"],
  church: ["heritage", "cross"],
  temple: ["heritage", "dome"],
  ruins: ["heritage", "ruins"],
  monument: ["heritage", "obelisk"],
  museum: ["culture", "columns"],
  theatre: ["culture", "mask"],
  tower: ["heritage", "tower"],
  bridge: ["travel", "bridge"],
  station: ["travel", "train"],
  airport: ["travel", "plane"],
  street: ["plain", "road"],
  route: ["travel", "signpost"],
  hut: ["stay", "house"],
  hotel: ["stay", "bed"],
  school: ["plain", "cap"],
  sport: ["green", "ball"],
  attraction: ["culture", "star"],
  building: ["plain", "block"],
  other: ["plain", "dot"],
};

export const KINDS = Object.keys(LOOKS);

/** A file may have kinds that this page does not know. */
export function lookOf(kind: string): { colour: string; glyph: string } {
  const [colour, glyph] = LOOKS[KINDS.includes(kind) ? (kind as Kind) : "other"];
  return { colour: COLOURS[colour], glyph: GLYPHS[glyph] };
}

export function kindName(kind: string): string {
  return kind === "other" ? "Place" : kind[0].toUpperCase() + kind.slice(1);
}
