import { siteOf } from "../model/wikipedias.js";
import type { Kind } from "./kind-list.js";
import { CAPITAL_WEIGHT, PROVINCE_WEIGHT, USE_KINDS } from "./kind-rules.js";
import type { Heritage, Life } from "./standing.js";

/** At these counts a place is as well known as any. */
const MOST_WIKIPEDIAS = 330;
const MOST_VIEWS = 1e8;
/** The rest of a rank comes from the kind. */
const SHARE_OF_FAME = 0.7;
const DECIMALS = 4;

const sites = (languages: string): Set<string> => new Set(languages.split(" ").map(siteOf));
/** Wikipedias whose articles on places are mostly a bot's, and what such an article counts. */
const FILLED_BY_BOTS = sites(
  "ceb war min arz azb ce tt vo sh nan mg ht new bpy bug uz kk ky ur cy vi ms lld",
);
const BOT_ARTICLE = 0.15;
/** Wikipedias into which bots put every municipality of whole countries. */
const FILLED_WITH_TOWNS = sites(
  "an ar ca eo es eu fa hu hy io it la lmo nl oc pl pms pt ro simple sk sr sv uk vec zh",
);
const TOWN_ARTICLE = 0.4;

/** Up to this weight, a region is a constituency, a time zone, an alliance or the like. */
const ABSTRACT_WEIGHT = 0.15;
/** Smaller places count as having this population. */
const FEWEST_PEOPLE = 100;

/** The share of the way to 1 that each of these takes a rank. */
const HERITAGE_BONUS: Record<Heritage, number> = { world: 0.2, listed: 0.06 };
const WIKIVOYAGE_BONUS = 0.05;
/** What is left of a rank. */
const SHARE_IF_GONE = 0.5;
const SHARE_IF_CLOSED = 0.8;
const SHARE_IF_ABSTRACT = 0.7;
/** Besides the uses of buildings, these matter less once they are closed or abandoned. */
const ALSO_FOR_USE: ReadonlySet<Kind> = new Set(["airport", "route", "settlement"]);

export interface Standing {
  kind: Kind;
  /** That of its kind's rule. */
  weight: number;
  /** The site ids of the Wikipedias that have an article on it. */
  wikipedias: string[];
  hasWikivoyage: boolean;
  population?: number;
  heritage?: Heritage;
  life: Life;
}

function logShare(count: number, most: number): number {
  return Math.min(1, Math.log1p(count) / Math.log1p(most));
}

function articleCount(wikipedias: string[], isTown: boolean): number {
  // One bot wrote both, and most Swedish articles without a Cebuano twin are by people.
  const isByBot = (site: string): boolean =>
    FILLED_BY_BOTS.has(site) || (site === "svwiki" && wikipedias.includes("cebwiki"));
  const worth = (site: string): number =>
    isByBot(site) ? BOT_ARTICLE : isTown && FILLED_WITH_TOWNS.has(site) ? TOWN_ARTICLE : 1;
  return wikipedias.reduce((sum, site) => sum + worth(site), 0);
}

/** Its weight and its count of articles, each held to what a town of its size can earn. */
function earned({ kind, weight, wikipedias, population }: Standing): { weight: number; articles: number } {
  const isTown = kind === "settlement" || (kind === "region" && weight !== PROVINCE_WEIGHT);
  const articles = articleCount(wikipedias, isTown);
  if (!isTown || population === undefined || weight >= CAPITAL_WEIGHT) return { weight, articles };
  const people = Math.max(population, FEWEST_PEOPLE);
  // 2 articles for a hundred people, 14 for ten thousand, 100 for a million.
  const most = 0.3 * people ** 0.42;
  return {
    // That of a village for a thousand, and that of a town for ten thousand.
    weight: Math.min(weight, 0.1 + 0.15 * Math.log10(people)),
    articles: Math.min(articles, most + (articles - most) * BOT_ARTICLE),
  };
}

function shareLeft({ kind, weight, life, heritage }: Standing): number {
  if (life === "gone") return SHARE_IF_GONE;
  if ((kind === "other" && !heritage) || (kind === "region" && weight <= ABSTRACT_WEIGHT))
    return SHARE_IF_ABSTRACT;
  // People go to see a church whether or not it is in use.
  const isForUse = ALSO_FOR_USE.has(kind) || (USE_KINDS.has(kind) && kind !== "church" && kind !== "temple");
  return life === "closed" && isForUse ? SHARE_IF_CLOSED : 1;
}

/**
 * Above 0 and at most 1. No other place has a say in it, so that files of different regions agree. `views` is
 * its QRank, or 0 if the QRank file lacks it.
 */
export function rankOf(standing: Standing, views?: number): number {
  const { weight, articles } = earned(standing);
  const written = logShare(articles, MOST_WIKIPEDIAS);
  const fame = views === undefined ? written : (written + logShare(views, MOST_VIEWS)) / 2;
  const base = SHARE_OF_FAME * fame + (1 - SHARE_OF_FAME) * weight;
  const { heritage, hasWikivoyage } = standing;
  const bonus = (heritage ? HERITAGE_BONUS[heritage] : 0) + (hasWikivoyage ? WIKIVOYAGE_BONUS : 0);
  return Number(((base + (1 - base) * bonus) * shareLeft(standing)).toFixed(DECIMALS));
}

/** Where nothing is known of a place but the count of its articles. */
export function rankOfFame(articles: number): number {
  return Number((SHARE_OF_FAME * logShare(articles, MOST_WIKIPEDIAS)).toFixed(DECIMALS));
}
