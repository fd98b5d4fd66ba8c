// Rules about where a tag leads.
import { qidOf } from "../../model/qid.js";
import { siteOf } from "../../model/wikipedias.js";
import { isTargetOwn, named, type Rule, valueFor } from "./evidence.js";
import { articleOfItem, isMisfit, itemOfArticle, topicOf } from "./fit.js";

/** These Wikipedias also find a page by its title in another script, and no source lists those titles. */
const CONVERTING_LANGUAGES = new Set("ban crh gan iu kk ku mni sh shi sr tg tly uz wuu zgh zh".split(" "));

/** Such as Spanish `Anexo:`. The sources hold only articles, so such a page may exist. */
const MAY_HAVE_NAMESPACE = /^[^:]+:\S/;

export const missingItem: Rule = (object) => {
  const about = object.wikidata;
  if (!about?.absentFrom || "fault" in about.parsed) return undefined;
  const other = itemOfArticle(object);
  return {
    about,
    suggestion: other?.id,
    message:
      `${qidOf(about.parsed.item)} is not in ${about.absentFrom}: it is mistyped, deleted or newer.` +
      (other ? ` The article's item is ${named(other)}.` : ""),
  };
};

export const missingArticle: Rule = (object) => {
  const about = object.wikipedia;
  if (!about?.absentFrom || "fault" in about.parsed) return undefined;
  const title = about.parsed.titles.at(-1) as string;
  if (CONVERTING_LANGUAGES.has(about.parsed.language) || MAY_HAVE_NAMESPACE.test(title)) return undefined;
  const item = object.wikidata?.item;
  const suggestion = articleOfItem(object);
  return {
    about,
    suggestion,
    message:
      `No article or redirect "${title}" is in ${about.absentFrom}: it is mistyped, deleted or newer.` +
      (item && suggestion ? ` ${named(item)} has an article there under another title.` : ""),
  };
};

export const redirectedItem: Rule = ({ wikidata: about }) => {
  if (!about?.item || "fault" in about.parsed) return undefined;
  const tagged = qidOf(about.parsed.item);
  if (tagged === about.item.id) return undefined;
  return { about, suggestion: about.item.id, message: `${tagged} was merged into ${named(about.item)}.` };
};

export const redirectedArticle: Rule = (object) => {
  const about = object.wikipedia;
  if (!about?.target || "fault" in about.parsed) return undefined;
  const message = `"${about.title}" redirects to "${about.target}".`;
  if (about.item && topicOf(about.item)) return undefined;
  if (isTargetOwn(object) !== false) {
    return { about, message, suggestion: valueFor(about, about.parsed, about.target) };
  }
  // A redirect to another item's page is no move, and `tags_disagree` has it.
  if (object.wikidata?.item && about.item) return undefined;
  return { about, message: `${message} Write that title only if the article is about this very object.` };
};

export const tagsDisagree: Rule = (object) => {
  const { wikidata, wikipedia: page } = object;
  if (!wikidata?.item || !page?.item || "fault" in page.parsed) return undefined;
  if (wikidata.item.id === page.item.id) return undefined;
  // The page went from one item to the other while the sources were written.
  if (wikidata.item.titleOn(siteOf(page.parsed.language)) === (page.target ?? page.title)) return undefined;
  const way = page.target ? `redirects to "${page.target}", which is about` : "is about";
  const conflict =
    `${wikidata.key} names ${named(wikidata.item)}, ` +
    `but ${page.key}=${page.value} ${way} ${named(page.item)}.`;
  const isPageWrong = isMisfit(object, page);
  if (isPageWrong === isMisfit(object, wikidata)) {
    return { about: wikidata, message: `${conflict} Correct the one that is not about this object.` };
  }
  const message = `${conflict} Only ${named(isPageWrong ? wikidata.item : page.item)} fits this object.`;
  return isPageWrong
    ? { about: page, message, suggestion: articleOfItem(object) }
    : { about: wikidata, message, suggestion: itemOfArticle(object)?.id };
};

export const canAddWikidata: Rule = (object) => {
  const { wikidata, wikipedia } = object;
  const item = wikidata ? undefined : itemOfArticle(object);
  if (!item || !wikipedia) return undefined;
  return {
    about: { key: "wikidata", value: "" },
    suggestion: item.id,
    message: `The item of ${wikipedia.key}=${wikipedia.value} is ${named(item)}.`,
  };
};
