export const FRACTION = "{1} {term:2}/{term:3}|{term:1}/{term:2}|1/{term:1}";
export const QUOTATION = "\n{text/Text/quote/1}\n";
export const GLOSSED = "{1}< ({listed:2,3,4})>< {5}>|{3}< ({listed:2,4})>|{2}";
/** The power of ten of a quantity. */
export const POWER = "<×10{sup:e}>";

/** Templates that wikis borrow from the English one, and whose patterns hold no word of any language. */
export const COMMON: Record<string, string> = {
  // Wrappers
  "nowrap, nobr, nobreak, nobold, noitalic, no italic, normal, small, smaller, midsize, big, larger": "{1}",
  "large, huge, em, strong, u, underline, sc, smallcaps, small caps, smallcaps2, sc2, nocaps": "{1}",
  "center, serif, abbr, abbrlink, tooltip, hover title, math, mvar, var, code, mono, kbd, samp": "{1}",
  "unicode, polytonic, iast, nq, nastaliq, vanchor, visible anchor, not a typo, typo, as written, text":
    "{1}",
  "proper name, keypress, key press, ctrl, dfn, nowraplinks, allow wrap, avoid wrap, bdi, tt": "{1}",
  "plainlist, plain list, flatlist, lcfirst, ucfirst, railgauge, rail gauge, track gauge": "{1}",
  "overline, overbar, italics correction, noitalics, chem name, sname, snamei, taxlink, whyte, iso 15919":
    "{1}",
  "glossary link, gli, cuegloss, chessgloss, url": "{2/1}",
  "citation needed span, cn span, cns, fact span, clarify span, failed verification span": "{text/1}",
  "color, colour, font color, resize": "{-1}",
  lc: "{lower:1}",
  uc: "{upper:1}",
  sup: "{sup:1}",
  sub: "{sub:1}",
  su: "<{sub:b}><{sup:p}>",
  subsup: "{1}<{sub:2}><{sup:3}>",
  "abs, mabs": "\\|{1}\\|",
  "sic, linktext": "{joined:*}",
  "ubl, ublist, unbulleted list, hlist, bulleted list, collapsible list": "{lines:*}",
  "quote, blockquote, quotation, cquote, bquote, poem quote": QUOTATION,
  "qi, quote inline, inline quote": '"{text/1}"',
  "angbr, vr, angle bracket, angbr ipa": "⟨{1}⟩",

  // Dates
  "birth date, birthdate, dob, death date, deathdate, birth date and age, birthdate and age, bda":
    "{date:3/day,2/month,1/year}",
  "death date and age, dda, start date, startdate, end date, enddate, start date and age, dts, film date":
    "{date:3/day,2/month,1/year}",
  "birth-date, death-date, start-date, end-date, birth-date and age, death-date and age": "{2/1}",
  "birth year and age, death year and age": "{1}",
  "date, #formatdate, #dateformat, formatdate": "{date:1}",

  // Numbers and units
  "formatnum, formnum, format price, nts, number table sorting": "{number:1}",
  "convert, cvt": "{cvt:*}",
  val: `<{p}>{number:1}<{2=(*}{2}| ± {2}>${POWER}<{s}>< {units:u/ul}></{up/upl}>`,
  "frac, sfrac, fraction": FRACTION,
  "{number}/{number}": "{#}",
  half: "1/2",
  gaps: `{spaced:*}${POWER}< {units:u}>`,
  "plusminus, ±": "±<{1}>",
  utc: "UTC<{1}>",
  "e, x10^": "×10{sup:1}",
  "10^": "10{sup:1}",
  "sqrt, radic": "<{sup:2}>√{1}",
  "roman, rn": "{roman:1}",
  "chem, chem2": "{chemical:*}",
  co2: "CO₂",
  h2o: "H₂O",
  "us$, usd": "US$<{number:1}>",
  "gbp, £": "£<{number:1}>",
  "eur, €, euro": "€<{number:1}>",
  "jpy, ¥, yen": "¥<{number:1}>",
  "inr, indian rupee, ₹": "₹<{number:1}>",
  "isbn, isbnt": "ISBN {1}",
  issn: "ISSN {1}",

  // Names and places
  "flag, flagcountry, flag country, flagu": "{name/1}",
  "ill, ill2, illm, interlanguage link, interlanguage link multi": "{lt/label}|{code:1?}{2}|{1}",
  "w, wikt": "{2/1}",
  "harvtxt, harvard citation text": "{spaced:*}",
  sortname: "{spaced:1,2}",
  coord: "{display=t,title}|{coordinates:*}",
  "marker, listing, see, do, eat, drink, sleep, buy, go": "{name}",

  // Languages and sounds
  "lang, rtl-lang, native name, native phrase, script, lang2, llang, audio, audio-nohelp": "{text/2}",
  "wikt-lang, wiktlang, wt": "{3/2}",
  "transl, translit, transliteration, tlit": "{-1}",
  langx: "{language:1}: {text/2}|{text/2}",
  "lang-{code}": "{language:0}: {text/1}|{text/1}",
  "script/{word}, en, de, fr, es, it, la, el, pt, ru, ar, ko": "{1}",
  "nihongo, ruby": GLOSSED,
  "zh, lang-zh": "{c/s/t/1}",
  ipa: "{code:1?}{2=/*,[*}{2}|{code:1?}[{2}]|{code:1?}{2=}|{1}",
  "ipa2, ipachar, ipaslink, ipalink, ipa link, api, afi": "{1}",
  "ipa-{code}, ipablink": "[{1}]",
  "audio-ipa": "{2}",
  "ipac-en": "/{sounds:*}/",
  "ipac-{code}": "[{joined:*}]",
  respell: "{hyphenated:*}",

  // Wiktionary
  "m, l, mention, link, cog, noncog": "{3/2}",
  "inh, der, bor, inherited, derived, borrowed": "{4/3}",
  "suffix, prefix, affix, af, compound, confix": "{code:1?}{added:2*}|{added:*}",
  "gloss, qualifier, q": "({listed:*})",

  // Signs
  "nbsp, nbs, spaces, space, thinsp, thin space, hsp, hair space, nnbsp, sp": " ",
  "ndash, en dash, endash, --": "–",
  "mdash, mdashb, em dash, emdash": "—",
  "snd, snds, spnd, sndash, dash, spaced ndash, spaced en dash": " – ",
  "nbhyph, nbh, hyphen": "-",
  "·, dot, middot, •": " · ",
  "', `": "'",
  "'s, =": "{#}",
  "' \"": "'\"",
  "\" '": "\"'",
  '-"': '"',
  "!, pipe": "\\|",
  "okina, ʻokina": "ʻ",
  ayin: "ʿ",
  hamza: "ʾ",
  "deg, °": "°",
  prime: "<{1}>′",
  times: "×",
  minus: "−",
  eqm: "⇌",
  pi: "π",
  music: "{1=flat,b}♭|{1=sharp,#}♯|{1=natural}♮|{1=time}{2}/{3}|{1}",
  "br, break, -, clear": "\n",
};
