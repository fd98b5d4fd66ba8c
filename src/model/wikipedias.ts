import { isOneSlipApart, sharedStart } from "./slips.js";

/** The language code of every Wikipedia, open or closed. */
export const WIKIPEDIAS: ReadonlySet<string> = new Set(
  `
  aa ab ace ady af ak alt am ami an ang ann anp ar arc ary arz as ast atj av avk awa ay az azb ba ban bar
  bbc bcl bdr be be-tarask bew bg bho bi bjn blk bm bn bo bol bpy br bs btm bug bxr ca cbk cdo ce ceb ch cho
  chr chy ckb co cr crh cs csb cu cv cy da dag de dga din diq dsb dtp dty dv dz ee egl el en eo es et eu ext
  fa fat ff fi fj fo fon fr frp frr fur fy ga gag gan gcr gd gl glk gn gom gor got gpe gsw gu guc gur guw gv
  ha hak haw he hi hif ho hr hsb ht hu hy hyw hz ia iba id ie ig igl ii ik ilo inh io is isv it iu ja jam
  jbo jv ka kaa kab kai kaj kbd kbp kcg kg kge ki kj kk kl km kn knc ko koi kr krc ks ksh ku kus kv kw ky la
  lad lb lbe lez lfn lg li lij lld lmo ln lo lrc lt ltg lv lzh mad mag mai map-bms mdf mg mh mhr mi min mk
  ml mn mni mnw mo mos mr mrj ms mt mus mwl my myv mzn na nah nan nap nb nds nds-nl ne new ng nia nl nn nov
  nqo nr nrm nso nup nv ny oc olo om or os pa pag pam pap pcd pcm pdc pfl pi pih pl pms pnb pnt ppl ps pt
  pwn qu rki rm rmy rn ro roa-tara rsk ru rue rup rw sa sah sat sc scn sco sd se sg sgs sh shi shn si simple
  sk skr sl sm smn sn so sq sr srn ss st stq su sv sw syl szl szy ta tay tcy tdd te tet tg th ti tig tk tl
  tly tn to tok tpi tr trv ts tt tum tw ty tyv udm ug uk ur uz ve vec vep vi vls vo vro wa war wo wuu xal xh
  xmf yi yo yue za zea zgh zh zu
  `
    .trim()
    .split(/\s+/),
);

/** Wikipedias that were named before their language had its code. Site ids and hosts keep the old name. */
const OLD_NAMES = new Map(
  Object.entries({
    "be-tarask": "be-x-old",
    nb: "no",
    yue: "zh-yue",
    nan: "zh-min-nan",
    lzh: "zh-classical",
    gsw: "als",
    sgs: "bat-smg",
    vro: "fiu-vro",
    rup: "roa-rup",
    bho: "bh",
    cbk: "cbk-zam",
    egl: "eml",
  }),
);
const CODES_BY_OLD_NAME = new Map([...OLD_NAMES].map(([code, name]) => [name, code]));

/** The one host that took its new name. */
const RENAMED_HOST = "be-tarask";
const SITE_OF_A_LANGUAGE = /^[a-z]{2,3}(?:_[a-z]+)*wiki$/;
/** Other wikis, whose ids only look like a language's. */
const LOOKALIKE_SITES = new Set(["fdcwiki", "tenwiki", "wg_enwiki"]);
const MOST_SUGGESTIONS = 5;

function tidyCode(typed: string): string {
  return typed.trim().toLowerCase().replaceAll("_", "-");
}

/** The one code under which we keep a Wikipedia, whichever of its names is typed. */
export function wikipediaLanguage(typed: string): string | undefined {
  const code = tidyCode(typed);
  return WIKIPEDIAS.has(code) ? code : CODES_BY_OLD_NAME.get(code);
}

/** The code that a language had when its Wikipedia was named, such as `no` for `nb`. OSM and Wikidata still have it. */
export function olderCode(language: string): string {
  return OLD_NAMES.get(language) ?? language;
}

/** The key of a Wikipedia among an item's sitelinks. */
export function siteOf(language: string): string {
  return `${olderCode(language).replaceAll("-", "_")}wiki`;
}

/** True also for a Wikipedia that is newer than our list. */
export function isWikipediaSite(site: string): boolean {
  return site === "simplewiki" || (SITE_OF_A_LANGUAGE.test(site) && !LOOKALIKE_SITES.has(site));
}

/** The language of a sitelink's key, or undefined if the site is no Wikipedia. */
export function languageOfSite(site: string): string | undefined {
  if (!isWikipediaSite(site)) return undefined;
  const name = tidyCode(site.slice(0, -"wiki".length));
  return CODES_BY_OLD_NAME.get(name) ?? name;
}

export function wikipediaHost(language: string): string {
  const name = language === RENAMED_HOST ? language : olderCode(language);
  return `${name}.wikipedia.org`;
}

/** What someone may have meant by a mistyped code, a country's code or a language's name, best first. */
export function nearestLanguages(typed: string): string[] {
  const text = tidyCode(typed);
  const meant = [text, text.replace(/wiki$/, ""), ...localeLanguages(text), ...languagesNamed(text)].flatMap(
    (code) => wikipediaLanguage(code) ?? [],
  );
  if (meant.length > 0) return [...new Set(meant)].slice(0, MOST_SUGGESTIONS);
  const near = [...WIKIPEDIAS].filter((code) => isOneSlipApart(code, text));
  return near.sort(byLikeness(text)).slice(0, MOST_SUGGESTIONS);
}

/** The language of a locale such as `pt-BR` or `deu`, and the main one of a country such as `jp`. */
function localeLanguages(text: string): string[] {
  try {
    const countries = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
    const isCountry = /^[a-z]{2}$/.test(text) && countries.of(text.toUpperCase()) !== undefined;
    const ofCountry = isCountry ? [new Intl.Locale(`und-${text}`).maximize().language] : [];
    return [new Intl.Locale(text).language, ...ofCountry];
  } catch {
    return []; // It has not the form of a locale.
  }
}

function languagesNamed(text: string): string[] {
  if (text.length <= 3) return [];
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  return [...WIKIPEDIAS].filter((code) => {
    const name = code.length <= 3 ? names.of(code)?.toLowerCase() : undefined;
    return name !== undefined && (name.startsWith(text) || isOneSlipApart(name, text));
  });
}

/** The same letters in another order come first, then the codes that begin alike, then the short ones. */
function byLikeness(text: string): (a: string, b: string) => number {
  const letters = (word: string): string => [...word].sort().join("");
  const likeness = (code: string): number =>
    letters(code) === letters(text) ? text.length + 1 : sharedStart(code, text);
  return (a, b) => likeness(b) - likeness(a) || a.length - b.length;
}
