// The kinds of places and their groups. The browser page loads this module, so it imports nothing.

export const GROUPS = ["inhabited", "land", "water", "sights", "travel"] as const;
export type Group = (typeof GROUPS)[number];

/** Each kind, with its group if it has one. A new kind goes to the end, since files keep their numbers. */
export const GROUP_OF_KIND = {
  country: "inhabited",
  region: "inhabited",
  settlement: "inhabited",
  island: "inhabited",
  peak: "land",
  range: "land",
  pass: "land",
  valley: "land",
  glacier: "land",
  cave: "land",
  landscape: "land",
  park: "land",
  sea: "water",
  beach: "water",
  lake: "water",
  river: "water",
  waterfall: "water",
  spring: "water",
  castle: "sights",
  church: "sights",
  temple: "sights",
  ruins: "sights",
  monument: "sights",
  museum: "sights",
  theatre: "sights",
  tower: "sights",
  bridge: "sights",
  station: "travel",
  airport: "travel",
  street: "travel",
  route: "travel",
  hut: "travel",
  hotel: "travel",
  school: undefined,
  sport: undefined,
  attraction: "sights",
  building: undefined,
  other: undefined,
} as const satisfies Record<string, Group | undefined>;

export type Kind = keyof typeof GROUP_OF_KIND;
export const KINDS = Object.keys(GROUP_OF_KIND) as readonly Kind[];
