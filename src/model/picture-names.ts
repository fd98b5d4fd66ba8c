// What the name of a file on Commons, or its categories, say that it shows. A map is never a place's photo, and
// an emblem only where there is nothing else.
import { bareName } from "./commons-names.js";
import { words } from "./markup.js";

function anyWord(list: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${words(list).join("|").replaceAll("_", "[ -]?")})(?!\\p{L})`, "iu");
}

const DRAWING = /\.(?:svg|png|gif)$/i;

const MAP =
  anyWord(`(?:location|locator|relief|physical)_map map_of map(?=[\\d\\s]*\\.\\w+$) \\p{L}*karte(?<!(?:post|ansichts)karte)
  carte_d[eu](?!_visite) mapa_d[eoa]l? mappa_d(?:i|el\\p{L}*) kaart_van карта ^map(?:a|pa) locator(?=\\.\\w+$) opentopo doton`);
/** These mean a map or a pin only in the name of a drawing: a photo may show a map room. */
const DRAWN_MAP =
  anyWord(`maps? mapa mappa carte kaart karta kart kartta térkép harta haritası peta χάρτης locator
  location position highlighted orthographic pog pin marker \\p{L}*(?:地図|地图|地圖|位置図|지도)`);
const DRAWN_LOCATION = /^(?:locat|locali[sz]a|lage |EU-|Europe-)| in [^.]{1,80}\.svg$/i;
/** Not "Pages with maps", which has every photo with a coordinate. */
const MAP_CATEGORY = anyWord("maps_(?:of|showing) (?:locator|location|relief)_maps");

const EMBLEM =
  anyWord(`coats?_of_arms ^flag_of ^(?:great_)?seal_?of\\p{L}* logo(?:type|tipo)? \\p{L}*wappen blason
  armoiries stemma escudo_de escut_de? ^(?:bandera|bandeira|drapeau)_d[eou]l? ^bandiera_di ^(?:vlag|wapen)_van
  coa(?=\\.\\w+$) brasão герб флаг`);
/** A photo may show Flag Island or a herb garden. */
const DRAWN_EMBLEM =
  anyWord(`flags? \\p{L}*flagg[ea]? fahne drapeau bandera bandiera bandeira vlag flaga vlajka zastava
  lippu zászló bayrağı прапор banner gonfalone coa arms crest seal siegel emblem[ae]? escudo escut wapen herb znak
  grb \\p{L}*vapen \\p{L}*våpen komm vaakuna vapp címere? \\p{L}*logo wordmark`);

export function isDrawing(file: string): boolean {
  return DRAWING.test(file);
}

/** A flag, a coat of arms, a seal or a logo. */
export function isEmblem(file: string): boolean {
  return EMBLEM.test(file.replace(/^File:/, "")) || (isDrawing(file) && DRAWN_EMBLEM.test(file));
}

export function isMap(file: string, categories: string[] = []): boolean {
  const name = file.replace(/^File:/, "");
  if (MAP.test(name) || categories.some((category) => MAP_CATEGORY.test(bareName(category)))) return true;
  return isDrawing(name) && (DRAWN_MAP.test(name) || (DRAWN_LOCATION.test(name) && !isEmblem(name)));
}

/** The files in their order, but the emblems last and no maps. It reads no further than it must. */
export function* photosFirst(files: Iterable<string>): Generator<string> {
  const emblems: string[] = [];
  const seen = new Set<string>();
  for (const file of files) {
    if (seen.has(file) || isMap(file)) continue;
    seen.add(file);
    if (isEmblem(file)) emblems.push(file);
    else yield file;
  }
  yield* emblems;
}
