import { type Attributes, classPattern, type Element, isHidden, textOf, words } from "../../model/markup.js";

const TAGS = new Set(words("table figure figcaption aside nav form button input img map link meta hr pre"));

const BOXES = `infobox* sinottico* infocaixa* taxobox* sidebar navbox* vertical-navbox toc* thumb gallery
  floatright floatleft float-right float-left tright tleft side-box sistersitebox quotebox mw-kartographer-map
  mw-kartographer-container mw-indicator*`;
const NOTICES = `hatnote dablink rellink homonymie bandeau* nota-disambigua avviso* noprint metadata ambox
  mbox* shortdescription error mw-ext-cite-error mw-editsection`;
const FOOTNOTES = `mw-ref reference references reflist mw-references-wrap cite_virgule need_ref_tag
  Inline-Template Template-Fact fussnoten-marke chiarimento-apice ts-fix-template ext-phonos-attribution`;
const COORDINATES = "coordinates geo-nondefault geo-multi-punct";
/** Hidden by a style sheet, or by the `style` that a stored lead may lack. */
const HIDDEN = `lang-comment sortkey sr-only visualhide Z3988 printonly hiddenStructure
  cachelinks indicateur-langue mw-collapsible-toggle t_nihongo_help`;

const CLASSES = classPattern([BOXES, NOTICES, FOOTNOTES, COORDINATES, HIDDEN].join(" "));
const IDS = /^(?:coordinates|coordinatespan|coordenadas|toc$|sous_titre_h1|Vorlage_|disambig)/i;
const ROLES = new Set(words("note navigation figure complementary"));
const TYPES = /mw:(?:File|Image|Audio|Video|Extension\/(?:ref|references|indicator|mapframe))\b/;

/** A formula's MathML is hidden only because a picture of it is shown. */
const FORMULA = classPattern("mwe-math-mathml-*");

/** Whether an element stands around or among a lead's words without being a part of them. */
export function isBoilerplate(name: string, attributes: Attributes): boolean {
  const { class: classes = "", id = "", role = "", typeof: type = "" } = attributes;
  if (isHidden(name, attributes)) return !FORMULA.test(classes);
  if (TAGS.has(name) || ROLES.has(role)) return true;
  // The classes of a page's root tell of its skin.
  if (name === "html" || name === "body") return false;
  return CLASSES.test(classes) || IDS.test(id) || TYPES.test(type);
}

/** Values for machines, which templates put into a hidden `span` with some punctuation. */
const MICROFORMATS = classPattern("geo bday dday dtstart dtend vcard");
const SHAPES: Record<string, RegExp | undefined> = {
  sup: /^\s*\[[^\]]*\]\s*$/,
  span: /^\d{19}♠$/,
  // The German Wikipedia files its articles for maintenance by hidden links to templates.
  a: /^Vorlage:/,
};

/** Boilerplate that only its content tells: marks without a class, and hidden text without its `style`. */
export function looksLikeBoilerplate(element: Element): boolean {
  const { name, attributes, children } = element;
  if (Object.hasOwn(SHAPES, name) && children.length <= 3 && SHAPES[name]?.test(textOf(element))) return true;
  if (name !== "span" || attributes.class) return false;
  const [before, value] = children;
  const isWrapped = typeof before === "string" && /^\s*[(/]\s*$/.test(before);
  return isWrapped && typeof value === "object" && MICROFORMATS.test(value.attributes.class ?? "");
}
