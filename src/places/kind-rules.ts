// The OSM tags and Wikidata classes that give a place its kind. kind.ts applies them.
import type { Kind } from "./kind-list.js";

export type Tags = Record<string, string>;

/** What makes a place one of a kind. */
export interface KindRule {
  kind: Kind;
  /** 0 to 1: how much such a place matters before anything else is known of it. */
  weight: number;
  /** Any of these matches. Each is `key=a|b` or `key=*`, or several of them with ` & ` between. */
  tags?: string[];
  /** Tags that tell what it was built as. A present use of another kind comes before these. */
  types?: string[];
  /** Wikidata's classes, by number. */
  classes?: number[];
  /** Its classes say little, so another class counts even if it is a little further up. */
  isBroad?: boolean;
}

/** Their objects lie far apart for good reason. */
export const LONG_KINDS: ReadonlySet<Kind> = new Set(["river", "route", "street", "range"]);

/** These are never just above the sea. */
export const HIGH_KINDS: ReadonlySet<Kind> = new Set(["peak", "range", "pass", "hut"]);

/** What a building may be in use as today, whatever it was built as. */
export const USE_KINDS: ReadonlySet<Kind> = new Set([
  ...(["church", "temple", "museum", "theatre", "station", "hut", "hotel", "school", "sport"] as const),
]);
/** Uses that have no kind of their own. */
export const OTHER_USES = [
  "amenity=hospital|clinic|townhall|library|community_centre|restaurant|cafe|pub|bar|nightclub|bank|marketplace",
  "amenity=courthouse|embassy|police|prison|post_office|fire_station|casino|events_venue|conference_centre",
  "office=*",
  "shop=*",
];
/** The weights by which other rules tell these from other settlements, regions and stations. */
export const CAPITAL_WEIGHT = 0.95;
export const PROVINCE_WEIGHT = 0.75;
export const STOP_WEIGHT = 0.05;

const ADMINISTRATIVE = "boundary=administrative";
const WORSHIP = "amenity=place_of_worship|monastery";

/** The first rule that matches wins, among one object's tags and among classes that are equally near. */
export const KIND_RULES: KindRule[] = [
  // Country, sovereign state.
  {
    kind: "country",
    weight: 1,
    tags: ["place=country", `${ADMINISTRATIVE} & admin_level=2 & type=boundary|multipolygon`],
    classes: [6256, 3624078],
  },
  // Capital, national capital.
  {
    kind: "settlement",
    weight: CAPITAL_WEIGHT,
    tags: ["place=* & capital=yes|2"],
    classes: [5119, 108178728],
  },
  // City, big city, city of millions, federal city of Russia.
  { kind: "settlement", weight: 0.85, tags: ["place=city"], classes: [515, 1549591, 1637706, 183342] },
  // Town, city or town, urban municipality of Germany, city of the Philippines, and city in the USA.
  {
    kind: "settlement",
    weight: 0.7,
    tags: ["place=town"],
    classes: [3957, 7930989, 42744322, 104157, 1093829],
  },
  // Village, and the village, town and New England town of the USA.
  { kind: "settlement", weight: 0.55, tags: ["place=village"], classes: [532, 751708, 15127012, 2154459] },
  // Old town, historic district.
  { kind: "attraction", weight: 0.5, classes: [676050, 15243209] },
  // Suburb, neighbourhood, quarter, three sorts of German quarter, city district, borough of Amsterdam.
  {
    kind: "settlement",
    weight: 0.4,
    tags: ["place=borough|suburb|quarter|neighbourhood"],
    classes: [188509, 123705, 2983893, 253019, 15830667, 278976, 4286337, 15079751],
  },
  // Hamlet, and the unincorporated community and census-designated place of the USA.
  {
    kind: "settlement",
    weight: 0.3,
    tags: ["place=hamlet|isolated_dwelling|farm"],
    classes: [5084, 17343829, 498162],
  },
  // Human settlement. Municipalities of France, Italy, Germany, Spain, Catalonia, Switzerland and Austria.
  {
    kind: "settlement",
    weight: 0.5,
    classes: [486972, 484170, 747074, 262166, 2074737, 33146843, 70208, 667509],
  },
  { kind: "region", weight: 1, tags: ["place=continent"], classes: [5107] },
  // Island, archipelago, island group.
  { kind: "island", weight: 0.65, tags: ["place=island|archipelago"], classes: [23442, 33837, 1402592] },
  { kind: "island", weight: 0.35, tags: ["place=islet"], classes: [207524] },
  // First-level division, federated state, province.
  {
    kind: "region",
    weight: PROVINCE_WEIGHT,
    tags: ["place=state|province|region", `${ADMINISTRATIVE} & admin_level=3|4`],
    classes: [10864048, 107390, 34876],
  },
  // Those of the USA, Germany, Italy, France, the Netherlands, India, Indonesia, Russia (two), Chile, Japan.
  {
    kind: "region",
    weight: PROVINCE_WEIGHT,
    classes: [35657, 1221156, 16110, 36784, 134390, 13390680, 5098, 41162, 835714, 590080, 50337],
  },
  // Those of Canada (two, each under two ids), Australia, Mexico, Spain, Switzerland, Poland and Brazil.
  {
    kind: "region",
    weight: PROVINCE_WEIGHT,
    classes: [11828004, 13218404, 9357527, 13218406, 5852411, 15149663, 10742, 23058, 150093, 485258],
  },
  // Dependent territory, two sorts of territory of the USA, country of the United Kingdom, autonomous region of Italy.
  { kind: "region", weight: PROVINCE_WEIGHT, classes: [161243, 783733, 462778, 3336843, 1710033] },

  // Mountain, summit, volcano, stratovolcano, shield volcano, hill.
  {
    kind: "peak",
    weight: 0.5,
    tags: ["natural=peak|volcano|hill"],
    classes: [8502, 207326, 8072, 169358, 212057, 54050],
  },
  // Mountain range, mountain chain, massif, ridge.
  {
    kind: "range",
    weight: 0.6,
    tags: ["natural=mountain_range|massif|ridge|arete", "region:type=mountain_area"],
    classes: [46831, 2624046, 1061151, 740445],
  },
  { kind: "pass", weight: 0.4, tags: ["mountain_pass=yes", "natural=saddle"], classes: [133056] },
  // Valley, canyon.
  { kind: "valley", weight: 0.45, tags: ["natural=valley|gorge|cirque"], classes: [39816, 150784] },
  { kind: "glacier", weight: 0.45, tags: ["natural=glacier"], classes: [35666] },
  { kind: "cave", weight: 0.4, tags: ["natural=cave_entrance|sinkhole"], classes: [35509] },
  { kind: "sea", weight: 0.9, tags: ["place=sea|ocean"], classes: [165, 9430] },
  // Bay, strait, fjord.
  { kind: "sea", weight: 0.45, tags: ["natural=bay|strait"], classes: [39594, 37901, 45776] },
  { kind: "beach", weight: 0.4, tags: ["natural=beach", "leisure=beach_resort"], classes: [40080] },
  { kind: "waterfall", weight: 0.45, tags: ["waterway=waterfall"], classes: [34038] },
  // Spring, hot spring, geyser.
  {
    kind: "spring",
    weight: 0.2,
    tags: ["natural=spring|hot_spring|geyser"],
    classes: [124714, 177380, 83471],
  },
  // River, main stem, canal, ship canal.
  {
    kind: "river",
    weight: 0.55,
    tags: ["waterway=river|canal|riverbank", "water=river|canal"],
    classes: [4022, 573344, 12284, 949819],
  },
  // Watercourse, stream.
  {
    kind: "river",
    weight: 0.25,
    tags: ["waterway=stream|ditch|drain", "type=waterway"],
    classes: [355304, 47521],
  },
  // Lake, glacial lake, reservoir, artificial pond, lagoon.
  {
    kind: "lake",
    weight: 0.45,
    tags: ["natural=water", "landuse=reservoir"],
    classes: [23397, 211302, 131681, 3253281, 187223],
  },
  { kind: "park", weight: 0.7, tags: ["boundary=national_park"], classes: [46169] },

  // Castle, palace, château, fortification, fort, fortress, royal palace, manor house, city gate.
  {
    kind: "castle",
    weight: 0.55,
    types: [
      "historic=castle|fort|palace|manor|citywalls|city_gate|battery|bastion",
      "building=castle|palace",
      "castle_type=*",
      "barrier=city_wall",
    ],
    classes: [23413, 16560, 751876, 57821, 1785071, 57831, 53536964, 879050, 82117],
  },
  // Cathedral, basilica.
  { kind: "church", weight: 0.55, types: ["building=cathedral|basilica"], classes: [2977, 163687] },
  // Mosque, synagogue, temple, Shinto shrine.
  {
    kind: "temple",
    weight: 0.4,
    tags: [`${WORSHIP} & religion=muslim|jewish|buddhist|hindu|shinto|taoist|sikh|jain|bahai|confucian`],
    types: ["building=mosque|synagogue|temple|shrine"],
    classes: [32815, 34627, 44539, 845945],
  },
  // Church, chapel, monastery, abbey.
  {
    kind: "church",
    weight: 0.4,
    tags: [`${WORSHIP} & religion=christian`],
    types: ["building=church|chapel|monastery", "historic=church|monastery"],
    classes: [16970, 108325, 44613, 160742],
  },
  // Archaeological site, ruins, ancient city, dolmen, shipwreck.
  {
    kind: "ruins",
    weight: 0.45,
    tags: ["historic=archaeological_site|ruins|wreck", "building=ruins", "landuse=ruins"],
    classes: [839954, 109607, 15661340, 101659, 852190],
  },
  // Museum, art museum, national museum, history museum.
  {
    kind: "museum",
    weight: 0.5,
    tags: ["tourism=museum|gallery"],
    types: ["building=museum"],
    classes: [33506, 207694, 17431399, 16735822],
  },
  // Amusement park, theme park, zoo, public aquarium.
  {
    kind: "attraction",
    weight: 0.45,
    tags: ["tourism=theme_park|zoo|aquarium", "leisure=water_park", "amenity=planetarium"],
    classes: [194195, 2416723, 43501, 2281788],
  },
  // Theatre, opera house, concert hall, cinema.
  {
    kind: "theatre",
    weight: 0.35,
    tags: ["amenity=theatre|cinema|arts_centre|concert_hall"],
    classes: [24354, 153562, 1060829, 41253],
  },
  // Tower, lighthouse, windmill.
  {
    kind: "tower",
    weight: 0.35,
    types: [
      "man_made=tower|lighthouse|windmill|water_tower",
      "historic=tower",
      "building=tower",
      "building=* & tower=*",
    ],
    classes: [12518, 39715, 38720],
  },
  // Bridge, aqueduct.
  {
    kind: "bridge",
    weight: 0.35,
    tags: ["man_made=bridge", "historic=bridge|aqueduct"],
    classes: [12280, 474],
  },
  // Monument, memorial, sculpture, statue, fountain, war memorial, tomb, mausoleum.
  {
    kind: "monument",
    weight: 0.3,
    tags: [
      "historic=monument|memorial|tomb|wayside_cross|wayside_shrine|boundary_stone|milestone",
      "tourism=artwork",
      "amenity=fountain",
    ],
    classes: [4989906, 5003624, 860861, 179700, 483453, 575759, 381885, 162875],
  },
  // Park, garden, protected area, nature reserve, cemetery, botanical garden.
  {
    kind: "park",
    weight: 0.4,
    tags: [
      "leisure=park|garden|nature_reserve",
      "boundary=protected_area",
      "landuse=cemetery",
      "amenity=grave_yard",
    ],
    classes: [22698, 1107656, 473972, 179049, 39614, 167346],
  },
  // Airport, aerodrome.
  { kind: "airport", weight: 0.55, tags: ["aeroway=aerodrome"], classes: [1248784, 62447, 644371] },
  { kind: "airport", weight: 0.15, tags: ["aeroway=heliport|helipad"], classes: [502074] },
  // Railway station and stop, metro and bus station.
  {
    kind: "station",
    weight: 0.35,
    tags: [
      "railway=station|halt",
      "public_transport=station",
      "amenity=bus_station|ferry_terminal",
      "aerialway=station",
    ],
    types: ["building=train_station", "historic=railway_station|station"],
    classes: [55488, 55678, 928830, 494829],
  },
  // Bus stop, tram stop.
  {
    kind: "station",
    weight: STOP_WEIGHT,
    tags: ["highway=bus_stop", "railway=tram_stop|stop", "public_transport=*"],
    classes: [953806, 2175765],
  },
  {
    kind: "hut",
    weight: 0.3,
    tags: ["tourism=alpine_hut|wilderness_hut", "amenity=shelter"],
    classes: [182676],
  },
  {
    kind: "hotel",
    weight: 0.15,
    tags: ["tourism=hotel|hostel|guest_house|motel"],
    types: ["building=hotel"],
    classes: [27686],
  },
  // University, public and private university, higher education institution, college of Oxford.
  {
    kind: "school",
    weight: 0.4,
    tags: ["amenity=university"],
    classes: [3918, 875538, 902104, 38723, 2581649],
  },
  {
    kind: "school",
    weight: 0.15,
    tags: ["amenity=school|college"],
    types: ["building=school"],
    classes: [3914],
  },
  // Stadium, sports venue, ski resort.
  {
    kind: "sport",
    weight: 0.3,
    tags: ["leisure=stadium|sports_centre|ice_rink|pitch|golf_course|track", "landuse=winter_sports"],
    classes: [483110, 1076486, 130003],
  },
  // Trail, long-distance trail, railway line, metro.
  {
    kind: "route",
    weight: 0.35,
    tags: [
      "type=route|superroute|route_master",
      "railway=rail|narrow_gauge|funicular|subway|light_rail|tram|disused|abandoned|razed",
      "aerialway=cable_car|gondola",
    ],
    classes: [628179, 2143825, 728937, 5503],
  },
  // Street, road, square, avenue.
  {
    kind: "street",
    weight: 0.2,
    tags: ["place=square", "type=street|associatedStreet"],
    classes: [79007, 34442, 174782, 7543083],
  },
  // Forest, cape, peninsula, desert, cliff, plain, mountain pasture, remarkable tree.
  {
    kind: "landscape",
    weight: 0.3,
    tags: ["natural=wood|cape|peninsula|desert|cliff|wetland|heath|rock|stone|arch", "landuse=forest"],
    classes: [4421, 185113, 34763, 8514, 107679, 160091, 2082774, 811534],
  },
  // Administrative entity, municipality, that of Norway, geographic region.
  {
    kind: "region",
    weight: 0.45,
    tags: ["place=county|district|municipality", `${ADMINISTRATIVE} & type=*`],
    classes: [56061, 15284, 755707, 82794],
    isBroad: true,
  },
  // County, ceremonial county, civil parish, French department.
  { kind: "region", weight: 0.45, classes: [28575, 180673, 1115575, 6465] },
  // Historical country.
  { kind: "country", weight: 1, classes: [3024240], isBroad: true },
  // Tourist attraction, historic site, architectural landmark.
  { kind: "attraction", weight: 0.35, classes: [570116, 1081138, 2319498], isBroad: true },
  // Building, house, farmhouse, cottage, building complex, library, national library, hospital, dam.
  {
    kind: "building",
    weight: 0.2,
    classes: [41176, 3947, 489357, 5783996, 1497364, 7075, 22806, 16917, 12323],
    isBroad: true,
  },
];

/** Tags that say little. They decide only where no class does. */
export const VAGUE_RULES: KindRule[] = [
  { kind: "temple", weight: 0.4, tags: [WORSHIP] },
  { kind: "ruins", weight: 0.4, tags: ["ruins=*"] },
  { kind: "bridge", weight: 0.3, tags: ["bridge=yes|viaduct|aqueduct & highway=*"] },
  { kind: "street", weight: 0.15, tags: ["highway=*", "type=tunnel"] },
  { kind: "region", weight: 0.15, tags: ["boundary=*", "type=boundary|treaty|land_area|group"] },
  { kind: "building", weight: 0.2, tags: ["building=*", "waterway=dam", "power=plant"] },
  { kind: "building", weight: 0.15, tags: OTHER_USES },
  { kind: "settlement", weight: 0.3, tags: ["landuse=residential"] },
  { kind: "landscape", weight: 0.2, tags: ["natural=*", "place=locality"] },
];

/** These make a sight of what is else no more than a building, a piece of landscape or nothing known. */
export const SIGHT_RULES: KindRule[] = [
  {
    kind: "attraction",
    weight: 0.35,
    tags: ["tourism=attraction|viewpoint", "historic=building|house|farm", "historic=* & building=*"],
  },
  { kind: "monument", weight: 0.3, tags: ["historic=*"] },
];

export const OTHER: KindRule = { kind: "other", weight: 0.1 };
