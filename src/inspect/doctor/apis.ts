import { Area } from "../../model/area.js";
import type { CommonsFact } from "../../model/fact-types.js";
import type { Access } from "../../net/access.js";
import { hasKnownForm } from "../../net/access.js";
import { excerpt, Postponed } from "../../net/failures.js";
import { ActionApi } from "../../net/mediawiki/action-api.js";
import type { Session } from "../../sources/downloads/session.js";
import {
  askItemPages,
  askItems,
  askItemsByTitle,
  WIKIDATA_API,
} from "../../sources/wikidata/api-requests.js";
import { askLead, askTitles, type TitledPage, wikipediaApi } from "../../sources/wikipedia/api-requests.js";
import { askArticlesIn, searchBoxes } from "../../sources/wikipedia/geosearch.js";
import { pageOfRendered } from "../../sources/wikipedia/page-record.js";
import { askCategory } from "../../steps/commons/categories.js";
import { askDescriptions, askThumbnail } from "../../steps/commons/descriptions.js";
import { endpointOf } from "../../steps/commons/endpoint.js";
import { Media } from "../../steps/commons/media.js";
import { askMediaInfo, mediaInfoKey } from "../../steps/commons/mediainfo.js";
import { SMALLER_WIDTHS } from "../../steps/commons/pictures.js";
import { type Check, found, present, requireThat, settled } from "./check.js";

const ITEM = "Q228";
/** Valid, and far beyond the ids in use. */
const ABSENT_ITEM = "Q2000000000";
const TITLE = "Andorra";
/** Andorra la Vella. */
const TOWN = new Area({ box: [1.52, 42.5, 1.52, 42.5] });
const FILE = "File:Flag of Andorra.svg";
const CATEGORY = "Category:Andorra";

export function apiChecks(session: Session, access: Access): Check[] {
  const contact: Check = {
    name: "contact",
    assumption: "Wikimedia recognises the contact, and so allows 200 requests a minute",
    run: async () =>
      requireThat(
        access.contact && hasKnownForm(access.contact),
        "The contact is not an e-mail address, a URL or a wiki user name.",
      ),
  };
  return [
    contact,
    ...wikidataChecks(session),
    ...wikipediaChecks(session),
    ...commonsChecks(session, access),
  ];
}

function wikidataChecks({ client }: Session): Check[] {
  const api = new ActionApi(client, new URL(WIKIDATA_API));
  return [
    {
      name: "wikidata items",
      assumption: "wbgetentities gives whole items, and marks an absent id as missing",
      async run() {
        const items = await askItems(api, [ITEM, ABSENT_ITEM]);
        requireThat(settled(items.get(ABSENT_ITEM)) === null, `The API returned an item for ${ABSENT_ITEM}.`);
        present(settled(items.get(ITEM)), `item ${ITEM}`);
      },
    },
    {
      name: "wikidata sitelinks",
      assumption: "wbgetentities finds an item by a site and a title",
      async run() {
        const items = await askItemsByTitle(api, "enwiki", [TITLE]);
        present(settled(items.get(TITLE)), `item for the page ${TITLE}`);
      },
    },
    {
      name: "wikidata pages",
      assumption: "a query confirms that an absent item has no page",
      async run() {
        const page = settled((await askItemPages(api, [ABSENT_ITEM])).get(ABSENT_ITEM));
        requireThat(page.absent === ABSENT_ITEM, `The API returned a page for ${ABSENT_ITEM}.`);
      },
    },
  ];
}

function wikipediaChecks({ client }: Session): Check[] {
  const api = new ActionApi(client, new URL(wikipediaApi("en")));
  let page: TitledPage | null | undefined;
  return [
    {
      name: "wikipedia titles",
      assumption: "a query gives a title's page, item and langlinks",
      async run() {
        page = settled((await askTitles(api, [TITLE], { withLanglinks: true })).get(TITLE));
        const { qid, langlinks } = present(page, `page ${TITLE}`);
        requireThat(qid && langlinks.length > 0, `The page ${TITLE} comes without its item or langlinks.`);
      },
    },
    {
      name: "wikipedia geosearch",
      assumption: "a search takes a box of nearly 400 km², and gives the items of the articles in it",
      async run() {
        const [box] = searchBoxes(TOWN);
        const { items } = await askArticlesIn(api, box);
        present(items[0], "article with an item around Andorra la Vella");
      },
    },
    {
      name: "wikipedia lead",
      assumption: "rest.php gives a page with its revision, licence and HTML",
      async run() {
        const lead = await askLead(api, TITLE);
        if (!lead) found(page, TITLE);
        requireThat(lead, `rest.php has no page ${TITLE}, although api.php lists it.`);
        const { reason, detail } = pageOfRendered(lead, { language: "en", api: api.url.href });
        requireThat(!reason, detail as string);
      },
    },
  ];
}

function commonsChecks({ client }: Session, access: Access): Check[] {
  const endpoint = { ...endpointOf({}, undefined, {}), ...access };
  const api = new ActionApi(client, endpoint.api);
  const media = new Media(client, endpoint);
  let file: CommonsFact | undefined;
  return [
    {
      name: "commons category",
      assumption: "a query lists the files of a category",
      run: async () => settled(await askCategory(api, CATEGORY)),
    },
    {
      name: "commons description",
      assumption: "a query gives a file's revision, credit and thumbnail address",
      async run() {
        const description = settled((await askDescriptions(api, [FILE])).get(FILE));
        file = present(description.status === "present" ? description : undefined, FILE);
      },
    },
    {
      name: "commons mediainfo",
      assumption: "wbgetentities gives a file's structured data",
      async run() {
        const key = mediaInfoKey(found(file, FILE).pageid);
        settled((await askMediaInfo(api, [key])).get(key));
      },
    },
    {
      name: "commons thumbnail",
      assumption: "a thumbnail comes from one of Wikimedia's media hosts",
      async run() {
        const { thumburl } = found(file, FILE).imageinfo;
        requireThat(typeof thumburl === "string", "The description has no thumburl.");
        settled(await media.download({ url: thumburl, input: "thumbnail500" }));
      },
    },
    {
      name: "commons original",
      assumption: "an original is served, or refused with HTTP 429",
      async run() {
        const outcome = await media.download({ url: found(file, FILE).imageinfo.url, input: "original" });
        if (!(outcome instanceof Postponed)) settled(outcome);
      },
    },
    {
      name: "commons smaller thumbnails",
      assumption: `thumbnails of ${SMALLER_WIDTHS.join(", ")} px exist, to replace a refused original`,
      async run() {
        for (const width of SMALLER_WIDTHS) {
          const source = settled(await askThumbnail(api, found(file, FILE).key, width));
          requireThat(
            source.url.includes(`${width}px-`),
            `For ${width} px the API returned ${excerpt(source.url)}.`,
          );
          settled(await media.download(source));
        }
      },
    },
  ];
}
