import {
  type Attributes,
  classPattern,
  isHidden,
  type Markup,
  parseMarkup,
  textOf,
  words,
} from "../model/markup.js";

const BLOCKS = new Set(words("p div br li dd dt tr table ul ol dl center hr h1 h2 h3 h4"));
const CELLS = new Set(["td", "th"]);
const BOILERPLATE = classPattern(
  "noprint reference mw-editsection mw-collapsible-toggle licensetpl language",
);
/** In a Creator box, the element that holds the name. The rest is a biography. */
const CREATOR_ID = "creator";
const LONGEST = 300;

/** What stands around a name, and what it is replaced with. */
const WORDING: [RegExp, string][] = [
  [/^No machine-readable author provided\.\s*(.+?) assumed \(based on copyright claims\)\.?/i, "$1"],
  [/^No machine-readable author provided\.?/i, ""],
  // Who uploaded a file need not have made it.
  [/[(.,;]?\s*\b(?:the )?(?:original uploader was|(?:originally )?uploaded by|uploader:).*/i, ""],
  [/^(?:later version\(s\) were|transferred (?:from|by)).*/i, ""],
  [/\s?\((?:talk|uploads|discussion|diskussion|discusión|contribs|contributions|[ ·|•/]){1,6}\)/gi, ""],
  [/,? \d\d:\d\d, \d\d? \p{L}+\.? \d{4} \((?:UTC|CES?T)\)/gu, ""],
  [/^.{1,240}\.(?:jpe?g|png|gif|tiff?|svg|webp)\s?:\s*/i, ""],
  [/^.*\b(?:credit|attribute|mention) (?:me|it|this \w+) as:? /i, ""],
  [
    /^(?:this \w+ (?:was|is|has been) )?(?:taken|created|made|produced|photographed|a work) by:? (?:me, )?/i,
    "",
  ],
  // Requests to the reader, after the name or in a line of their own.
  [/(?:^|\s?[.!] )(?:feel free|please|if you|you (?:are|may|can)|I'd|I would|when reusing|do not)\b.*/i, ""],
  [/^(?:photo(?:graph(?:er)?)?|foto(?:graf(?:ía|ia)?)?|image|picture|author|autor|auteur)(?: ?:| by) /i, ""],
  [/^(?:own work|self-made)(?: by|[,:;]) /i, ""],
  [/^(?:by |I, )/i, ""],
  [/(?<=^|\s):?(?:\w{1,3}:){0,2}(?:user|benutzer|utilisateur|usuario|utente|creator):/gi, ""],
  [/^[\s,;:*–—-]+|[\s,;:]$/g, ""],
];

/** Whole lines that name nobody. */
const NOBODY = new RegExp(
  `^(?:${[
    "(?:(?:author|photographer|artist) )?(?:is )?unknown(?: (?:author|photographer|artist))?(?: or .*)?",
    "(?:auteur |autore? |urheber )?(?:unbekannt|inconnu|desconocido|sconosciuto|ignoto|onbekend|nieznany)",
    "неизвест(?:ен|но)|不明|anonym(?:ous|e)?|not (?:provided|stated|given|specified)|none|n/a",
    "own(?: work| photo)?|self(?:-made)?|me|myself|eigenes werk|selbst(?: fotografiert)?|travail personnel",
    "trabajo propio|opera propria|see (?:below|above|source|file history|description)|(?:original )?uploader",
    "this file (?:is lacking|lacks|has no) author information.*",
    "derivative work:?|\\P{L}{0,3}",
  ].join("|")})\\.?$`,
  "iu",
);

function isLeftOut(name: string, attributes: Attributes): boolean {
  return isHidden(name, attributes) || BOILERPLATE.test(attributes.class ?? "");
}

/** The lines that a reader sees of a field of Commons' metadata. */
export function visibleLines(html: string): string[] {
  return parseMarkup(html, isLeftOut)
    .map(laidOut)
    .join("")
    .split("\n")
    .map((line) => line.replace(/[\s\p{Cc}\u200e\u200f]+/gu, " ").trim())
    .filter(Boolean);
}

function laidOut(node: Markup): string {
  if (typeof node === "string") return node.replaceAll("\n", " ");
  const creator = node.name === "table" ? creatorIn(node) : undefined;
  const text = creator ? textOf(creator).replaceAll("\n", " ") : node.children.map(laidOut).join("");
  if (CELLS.has(node.name)) return ` ${text} `;
  return BLOCKS.has(node.name) ? `\n${text}\n` : text;
}

function creatorIn(node: Markup): Markup | undefined {
  if (typeof node === "string") return undefined;
  return node.attributes.id === CREATOR_ID ? node : node.children.map(creatorIn).find(Boolean);
}

/** Whom a field such as `Artist` names, as plain text. Empty if it names nobody. */
export function authorIn(html: string): string {
  const names = visibleLines(html)
    .map((line) => WORDING.reduce((rest, rule) => rest.replace(...rule), line.slice(0, 2 * LONGEST)).trim())
    .filter((line) => !NOBODY.test(line));
  return inOneLine(names);
}

/** An `Attribution` is the wording that the author asks for, so it stays as it is if it names anybody. */
export function attributionIn(html: string): string {
  return authorIn(html) && inOneLine(visibleLines(html));
}

function inOneLine(lines: string[]): string {
  const text = [...new Set(lines)].reduce(
    (all, line) => all + (/[:,;]$/.test(all) ? " " : all && "; ") + line,
    "",
  );
  if (text.length <= LONGEST) return text;
  return `${text.slice(0, LONGEST).replace(/\s\S{0,40}$|[\ud800-\udbff]$/, "")}…`;
}
