// The rule about how a value is written.

import { qidOf } from "../../model/qid.js";
import type { PageTag } from "../../model/tags.js";
import { normalizeTitle, splitKey } from "../../model/titles.js";
import { languageOfSite, siteOf } from "../../model/wikipedias.js";
import type { Complaint, Evidence, KnownItem, Rule, WikipediaTag } from "./evidence.js";
import { valueFor } from "./evidence.js";

/** The first that matches explains a value which differs from its proper form. */
const SLIPS: [RegExp, string][] = [
  [/wiki[dp]\w+\.org\//i, "It is an address"],
  [/%[0-9a-f]{2}/i, "It has percent escapes"],
  [/_/, "It has underscores for spaces"],
  [/^\s|\s$|\s\s|^[\w-]+(?:\s:|:\s)|[^\S ]|\p{Cf}/u, "It has stray spaces or invisible characters"],
  [/^q|^[a-z-]+:(?![a-z-]+:)\p{Ll}/u, "It has a small letter for a capital"],
];

/** These make İ of an i, so the capital of a title that was not found is a guess. */
const DOTTED_I_LANGUAGES = new Set(["az", "crh", "gag", "kaa", "kk", "tr"]);
/** At a title's end it is a part of the last letter, in Malayalam and other scripts. */
const JOINER = "\u200d";

/** Lojban's Wikipedia keeps small first letters, and all show titles such as "eBay" that way. */
const keepsSmallLetter = ({ language, titles }: PageTag): boolean =>
  language === "jbo" || /^\p{Ll}\p{Lu}/u.test(titles[0]);

function explain(value: string, otherwise = "It is not in its proper form"): string {
  return `${SLIPS.find(([pattern]) => pattern.test(value))?.[1] ?? otherwise}.`;
}

/** The slips that no pattern shows. */
function hiddenSlip({ key, value }: WikipediaTag, { prefix }: PageTag): string | undefined {
  if (value !== value.normalize("NFC")) return "It has accents that are typed apart from their letters";
  if (key === "wikipedia" && !value.startsWith(`${prefix}:`)) return `That Wikipedia's code is ${prefix}`;
  return undefined;
}

function malformedItem({ wikidata: about }: Evidence): Complaint | undefined {
  if (!about) return undefined;
  if ("fault" in about.parsed) return { about, message: about.parsed.fault };
  const proper = qidOf(about.parsed.item);
  if (about.value === proper) return undefined;
  return { about, message: explain(about.value), suggestion: proper };
}

/** For a title whose language is absent or wrong: the item's one article of that title. */
function articleTitled(value: string, item?: KnownItem): string | undefined {
  const titles = [value, splitKey(value)[1]].map(normalizeTitle);
  const matches = (item?.sites() ?? []).flatMap((site) => {
    const [language, title] = [languageOfSite(site), item?.titleOn(site)];
    return language && title && titles.includes(title) ? [`${language}:${title}`] : [];
  });
  return matches.length === 1 ? matches[0] : undefined;
}

function unreadablePage(about: WikipediaTag, message: string, item?: KnownItem): Complaint | undefined {
  if (about.key !== "wikipedia") return { about, message };
  // The item knows of a Wikipedia that is newer than our list.
  const [, code, title] = /^([a-z-]+):(.+)$/.exec(about.value) ?? [];
  if (code && item?.titleOn(siteOf(code)) === title) return undefined;
  return { about, message, suggestion: articleTitled(about.value, item) };
}

function malformedPage(object: Evidence): Complaint | undefined {
  const about = object.wikipedia;
  if (!about) return undefined;
  const { parsed, value } = about;
  if ("fault" in parsed) return unreadablePage(about, parsed.fault, object.wikidata?.item);
  const proper = valueFor(about, parsed, about.title);
  if (value === proper || value === proper + JOINER) return undefined;
  if (keepsSmallLetter(parsed) && value === valueFor(about, parsed, parsed.titles[0])) return undefined;
  const isGuess = !about.title && DOTTED_I_LANGUAGES.has(parsed.language) && parsed.titles[0][0] === "i";
  const message = explain(value, hiddenSlip(about, parsed));
  return { about, message, suggestion: isGuess ? undefined : proper };
}

export const malformedTag: Rule = (object) => {
  const [item, page] = [malformedItem(object), malformedPage(object)];
  if (!item || !page) return item ?? page;
  const remedy = page.suggestion ? `Write ${page.suggestion} there.` : page.message;
  return { ...item, message: `${item.message} The ${page.about.key} tag is malformed too. ${remedy}` };
};
