import { IDENTITY, tidyIdentity } from "../../model/identity.js";
import { qidOf } from "../../model/qid.js";
import { foldForSearch } from "../../model/search-folding.js";
import { parseWikidataTag, parseWikipediaTag } from "../../model/tags.js";
import { InputError } from "../../system/errors.js";
import type { PlacesFile } from "./file.js";
import type { Hit } from "./near.js";

/** In a browser, the address of an object's page goes on with the map's position. */
const OSM_PAGE = /^(?:https?:\/\/)?(?:www\.)?(?:openstreetmap|osm)\.org\/(\w+\/\d+)(?:[/?#].*)?$/i;
const OSM_OBJECT = /^(n|w|r|node|way|relation)[/ ]?(\d+)$/i;

/** A title as it is written wins over one that differs in case or accents. */
function withTitle(file: PlacesFile, language: string, titles: string[]): Hit[] {
  const rows = titles.flatMap((title) =>
    file.all<Hit & { name: string }>(
      `SELECT places.fid, names.name FROM names CROSS JOIN places ON places.id = names.place
       WHERE folded = ? AND language = ? AND is_title ORDER BY names.fid`,
      [foldForSearch(title), language],
    ),
  );
  return [...rows.filter(({ name }) => titles.includes(name)), ...rows];
}

/** The place of an identity, an OSM object or an article. Of an object's two places, the better ranked. */
export function lookUp(file: PlacesFile, typed: string): Hit | undefined {
  const item = parseWikidataTag(typed);
  const id = "item" in item ? qidOf(item.item) : tidyIdentity(typed);
  if (IDENTITY.test(id)) return file.all<Hit>("SELECT fid FROM places WHERE id = ?", id)[0];
  const object = OSM_OBJECT.exec(id.replace(OSM_PAGE, "$1"));
  if (object) {
    const sql = "SELECT places.fid FROM objects JOIN places ON places.id = place WHERE osm = ? ORDER BY 1";
    return file.all<Hit>(sql, object[1][0].toLowerCase() + object[2])[0];
  }
  const page = parseWikipediaTag(id);
  if ("titles" in page) return withTitle(file, page.language, page.titles)[0];
  throw new InputError(
    `"${typed}" is not the id of a place. ` +
      "Give an item (Q42), an OSM object (n123) or an article (de:Title), " +
      "or look for a name with wiki places search.",
  );
}
