/** The supported languages, in order of preference. */
export const LANGUAGES = ["en", "de", "fr", "es"] as const;

export type Language = (typeof LANGUAGES)[number];

export function isSupported(language: string): language is Language {
  return (LANGUAGES as readonly string[]).includes(language);
}

/** Wikipedias whose site id is older than their language code. */
const SITE_STEMS = new Map(
  Object.entries({
    "be-tarask": "be_x_old",
    nb: "no",
    yue: "zh_yue",
    nan: "zh_min_nan",
    lzh: "zh_classical",
    gsw: "als",
    sgs: "bat_smg",
    vro: "fiu_vro",
    rup: "roa_rup",
    bho: "bh",
    cbk: "cbk_zam",
    egl: "eml",
  }),
);

/** The key of a Wikipedia among an item's sitelinks. */
export function siteOf(language: string): string {
  return `${SITE_STEMS.get(language) ?? language.replaceAll("-", "_")}wiki`;
}
