import type { TemplateRules } from "../locale.js";
import { GLOSSED, POWER } from "./common.js";

const BEFORE_ERA = " av. J.-C.";
const DATE = "{date:1/jour,2/mois,3/année}";
const RANGE =
  "< à {number:à}>< et {number:et}>< ou {number:ou}><–{number:–}>< × {number:×/x}>< ± {number:±}>";

const nth = (parameter: number): string => `{roman:${parameter}}<{${parameter}=I,1}er|e>`;

/** In their older form these templates take each ordinal's ending as a parameter. */
const TWO_CENTURIES = `${nth(1)} et <{2=e,er}${nth(3)}|${nth(2)}> siècles`;
const CENTURY_RANGE = `${nth(1)}<{2=e,er} {3} ${nth(4)}| {2} ${nth(3)}> siècle<{6=s}s|{4=s}s>`;

/** A foreign term with its language, from the parameter `text` on. */
const foreign = (code: string, text: number): string =>
  `en {language:${code}}< : {texte/${text}}><, {trans/${text + 1}}><, « {trad/${text + 2}} »>|{texte/${text}}`;

export const fr: TemplateRules = {
  first_day: "1er",
  group_mark: " ",
  decimal_mark: ",",
  languages: { grc: "grec ancien" },
  patterns: {
    // Wrappers
    "lnobr, lien sans retour": "{2/1}",
    "petites capitales, pc, petit, grand, souligner, souligné, gras, italique, formule, nobr rom": "{1}",
    "abréviation, abréviation discrète, abrd, abrév, infobulle, sic, terme défini, dfn, surligner": "{1}",
    "référence nécessaire, refnec, réfnéc, refnéc, ref nec, réf nécessaire, citation nécessaire": "{1}",
    "référence souhaitée, refsou, référence à confirmer, refconf, référence insuffisante, refins": "{1}",
    "référence incomplète, refinc, référence non conforme, source insuffisante, source secondaire": "{1}",
    "passage évasif, évasif, non neutre, passage non neutre, pas clair, douteux, passage promotionnel": "{1}",
    "passage à actualiser, interprétation personnelle, précision nécessaire, précnéc, style, pertinence détail":
      "{1}",
    "quand, qui, quoi, où, combien, comment, pourquoi, lequel, laquelle, lesquels, lesquelles, depuis quand":
      "{1}",
    "citation, cita, guil, guillemets, citation étrangère": "« {1} »",
    "citation bloc": "\n« {1} »\n",
    incise: "— {1}<{2?}| —>",
    exp: "{sup:1}",
    ind: "{sub:1}",

    // Dates
    "date, date-, date de naissance, date de naissance-, date de décès, date de décès-, date sport": DATE,
    "date triable, dts, date rapide, date naissance, date décès, date de mort, date début, date fin": DATE,
    "date républicaine": "{1} {2} an {roman:3}|{spaced:1,2,3}",
    année: "{1}",
    "1er janvier, 1er février, 1er mars, 1er avril, 1er mai, 1er juin, 1er juillet, 1er août": "{#}",
    "1er septembre, 1er octobre, 1er novembre, 1er décembre": "{#}",
    "heure, heures, durée": "<{1} h><{1?}<{3?} {2} min| {2}>|{2} min>< {3} s< {4}>>",
    "av jc, avjc, av. j.-c., av j.-c.": `<{1}>${BEFORE_ERA}`,
    "ap jc, apjc, ap. j.-c., apr. j.-c., apr jc": "<{1}> apr. J.-C.",
    "vers, circa": "v.< {1}>",

    // Ordinals and centuries
    "{number}e, {number}er, {number}re, {number}d, {number}de, {number}es, {number}ers, {number}res":
      "{#}< {1}>",
    "{roman}e, {roman}er, {roman}re, {roman}es": "{#}< {1}>",
    "{number}ème, {number}è": "{0}e< {1}>",
    "1ère": "1re< {1}>",
    "e, ème, è": "×10{sup:1}|e",
    "er, re, ère": "{lower:#}",
    "{roman}e siècle, {roman}er siècle, {roman}e siècle av. j.-c., {roman}er siècle av. j.-c.": "{#}",
    "{roman}e millénaire, {roman}er millénaire, {roman}e millénaire av. j.-c., {roman}er millénaire av. j.-c.":
      "{#}",
    "{roman}e république, {roman}re république, {roman}e dynastie, {roman}re dynastie": "{#}",
    "{roman}e s, {roman}e s., {roman}ème siècle": "{0}e siècle",
    "{roman}e siècle-, {roman}er siècle-": `${nth(0)} siècle`,
    "s, s-, siècle": `${nth(1)} siècle`,
    "-s, -s-, sav, sav-": `${nth(1)} siècle${BEFORE_ERA}`,
    "sap, sap-": `${nth(1)} siècle apr. J.-C.`,
    "s mini, s mini-, -s mini, -s mini-, mini s, mini s-": nth(1),
    "s2, s2-": TWO_CENTURIES,
    "-s2, -s2-": TWO_CENTURIES + BEFORE_ERA,
    "sp, sp-": CENTURY_RANGE,
    "-sp, -sp-": CENTURY_RANGE + BEFORE_ERA,
    "millénaire, mi, mi-, m, m-": `${nth(1)} millénaire`,
    "-millénaire, -mi, -mi-, -m, -m-": `${nth(1)} millénaire${BEFORE_ERA}`,
    "rom, rom-maj, romain, nombre en romain": "{roman:1}",
    "{roman}": "{#}",

    // Numbers and units
    "unité, nombre, nb, num, nau, tmp, température": `<{number:1}>${RANGE}${POWER}< {units:2*}>`,
    "unité/2": `{à/et/ou/–?}{number:1}${RANGE}< {units:2*}>|{2=à,et,ou,-,–}{number:1} {2} {number:3}< {units:4*}>|{number:1} à {number:2}< {units:3*}>`,
    dunité: "{number:1} × {number:2}< {units:3*}>",
    tunité: "{number:1} × {number:2} × {number:3}< {units:4*}>",
    conversion: "{cvt:*}",
    "euro, euros, €": "<{number:1} >€",
    "dollar, dollars": "<{number:1} >$",
    "%": "<{number:1} >%",
    altitude: "{number:1} m",
    "°c, °f": "<{number:1} >{upper:#}",
    degré: "<{1}>°",
    "2, 3, 4, -1, -2": "{sup:#}",
    "km2, m2, cm2, m3, km3, cm3": "<{number:1} >{units lower:#}",
    x10: "×10{sup:1}",
    racine: "<{sup:2}>√{1}",
    "fchim, formule chimique": "{chemical:*}",
    "n°, no, numéro": "no< {1}>",
    "numéro avec majuscule": "No< {1}>",
    "nos, numéros": "nos< {1}>",
    "p., pp., vol., chap., t., art., cf., éd., coll.": "{lower:#}< {1}>",
    "etc., etc": ", etc.",
    "c.-à-d., cad, càd": "c.-à-d.",

    // Names and places
    "{word} {roman}, {word} Ier, {word} Ire": "{#}",
    "souverain, souverain-, souverain2, souverain3, noble, noble-": "{title:1}<{#=noble*} {2}>",
    monarque: "{1} {2}<{2=I}er>< {3}>",
    "m., mm., mme, mmes, mlle, mlles, dr, pr, me, mgr, st, ste, cie": "{#}< {1}>",
    lien: "{texte}|{title:fr/1/trad}",
    "pays, ville": "{1}",

    // Languages and sounds
    "langue, lang": "{texte}|{1=rtl,ltr}{3}|{2}< ({trans})>",
    "en langue, en lang": foreign("1", 2),
    "lang-{code}, en {language}": foreign("0", 1),
    "grec ancien, grec moderne": "{1}< / {2}><, « {3} »>",
    "arabe, hébreu": "{1}",
    japonais: GLOSSED,
    "chinois, lang-zh":
      "{~}<chinois simplifié : {s} ; chinois traditionnel : {t}|chinois : {c/s/t/1}>< ; pinyin : {p}>" +
      "< ; litt. « {l} »>|{c/s/t/1}",
    coréen: "{hangeul/1}< ; {hanja}>< ; {rr}>",
    "msapi, prononciation api, sampa": "{1}",
    "apib, api-{code}": "[{1}]",
    phonologie: "/{1}/",
    graphie: "‹ {1} ›",
    "littéralement, litt., litt": "litt.< « {1} »>",
  },
};
