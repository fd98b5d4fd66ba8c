// Wikidata's classes, by number, of what is not a place or is one no longer.

/** The classes of items that are no place. */
export const NOT_PLACES: ReadonlySet<number> = new Set([
  ...[5, 16521, 41710], // Human, taxon, ethnic group.
  ...[431289, 507619, 18534542, 1631129], // Brand, and chains of shops, restaurants and hotels.
  ...[35127, 559856], // Website, video platform.
  ...[13406463, 4167410, 4167836], // List, disambiguation page, category.
  ...[34770, 1288568, 33384], // Language, modern language, dialect.
]);

/** They are no places either, although an object may well stand for one, as a battlefield does. */
export const EVENTS: ReadonlySet<number> = new Set([
  ...[1190554, 1656682, 13418847, 132241, 861911], // Occurrence, event, historical event, festival, speech.
  ...[198, 350604, 178561, 188055, 645883], // War, armed conflict, battle, siege, military operation.
  ...[124734, 1323212, 45382, 3199915, 2223653], // Rebellion, insurgency, coup, massacre, terrorist attack.
  ...[3839081, 8065, 7944, 8068, 171558, 7625093], // Disaster, natural one, earthquake, flood, accident, fire.
  ...[40231, 131569, 625994], // Election, treaty, convention.
]);

/** Far enough up the tree these lead to classes of places, which says nothing about them. */
export const ORGANISATIONS: ReadonlySet<number> = new Set([
  ...[43229, 4830453, 163740, 708676], // Organisation, business, nonprofit, charity.
  ...[327333, 31855, 955824, 476028], // Government agency, research institute, learned society, football club.
]);

/** Historical country, former administrative entity, historical administrative division. */
export const FORMER_TERRITORIES = [3024240, 19953632, 19832712];
/** Destroyed building or structure. */
export const DESTROYED = 19860854;
/** Ruins, castle ruin, archaeological site. */
export const RUINS = [109607, 17715832, 839954];
