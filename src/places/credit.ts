import { bareName } from "../model/commons-names.js";
import { isObject } from "../model/facts.js";
import { wikipediaHost } from "../model/wikipedias.js";
import { attributionIn, authorIn, visibleLines } from "./author.js";
import { needsAuthor, type Refusal, usableLicence } from "./licence.js";

export interface PhotoCredit {
  title: string;
  /** Empty if the licence needs no author and none is named. */
  author: string;
  licence: string;
  /** Empty if the licence has no address, as with the public domain. */
  licence_url: string;
  source_url: string;
  credit: string;
}

export interface Unusable {
  unusable: Refusal | "no_author";
}

/** The fields of a present `commons` fact that a credit is made of. */
export interface DescribedFile {
  filename: string;
  imageinfo: unknown;
  categories?: string[];
}

const LONGEST_TITLE = 150;

/** The credit of an article's text, from the fields of its fact. `notices` is the markup of its own attributions. */
export function textCredit(
  article: { title: string; language: string; url: string; license: unknown },
  notices = "",
): string {
  const { identifier, name, url } = isObject(article.license)
    ? article.license
    : ({} as Record<string, unknown>);
  const address = webAddress(url);
  const version = /[ /-](\d\.\d)\b/.exec(`${identifier} ${address} ${name}`)?.[1];
  const licence = withAddress(version ? `CC BY-SA ${version}` : "CC BY-SA", address);
  const added = notices && [...new Set(visibleLines(notices))].join(" ");
  const source = `Wikipedia (${wikipediaHost(article.language)})`;
  return `“${article.title}” from ${source}, ${licence}, ${article.url}${added ? ` — ${added}` : ""}`;
}

/** The licence and the notices that a `textCredit` names. */
export function licenceIn(credit: string): { name: string; url?: string; notices?: string } {
  const parts = /\), (CC BY-SA[ \d.]*?)(?: \((\S+)\))?, \S+(?: — (.*))?$/.exec(credit);
  const [, name = "CC BY-SA", url, notices] = parts ?? [];
  return { name, url, notices };
}

/** How a file must be credited, or why it cannot be used. */
export function photoCredit({ filename, imageinfo, categories = [] }: DescribedFile): PhotoCredit | Unusable {
  const { extmetadata, descriptionurl } = isObject(imageinfo) ? imageinfo : ({} as Record<string, unknown>);
  const field = (name: string): string => {
    const entry = isObject(extmetadata) ? extmetadata[name] : undefined;
    return isObject(entry) ? inEnglish(entry.value) : "";
  };
  const text = (name: string): string => visibleLines(field(name)).join(" ");
  if (/^(?:true|1|yes)$/i.test(text("NonFree"))) return { unusable: "non_free" };
  const stated = {
    name: text("LicenseShortName") || text("UsageTerms"),
    url: webAddress(text("LicenseUrl")),
  };
  const licence = usableLicence(stated, [...categories.map(bareName), text("License")]);
  if (typeof licence === "string") return { unusable: licence };

  const author = attributionIn(field("Attribution")) || authorIn(field("Artist"));
  const isWaived = licence.name === stated.name && text("AttributionRequired") === "false";
  if (!author && !isWaived && needsAuthor(licence)) return { unusable: "no_author" };

  const title = titleOf(field("ObjectName"), filename);
  const source_url = webAddress(descriptionurl) || pageOf(filename);
  const work = author ? `“${title}” by ${author}` : `“${title}”`;
  const credit = `${work}, ${withAddress(licence.name, licence.url)}, via Wikimedia Commons (${source_url})`;
  return { title, author, licence: licence.name, licence_url: licence.url, source_url, credit };
}

/** A value may come in several languages, as an object with their codes for keys. */
function inEnglish(value: unknown): string {
  if (!isObject(value)) return String(value ?? "");
  const { _type, ...texts } = value;
  return String(texts.en ?? Object.values(texts)[0] ?? "");
}

function titleOf(objectName: string, filename: string): string {
  const [title] = visibleLines(objectName);
  return title && title.length <= LONGEST_TITLE ? title : filename.replace(/\.\w{3,4}$/, "");
}

function pageOf(filename: string): string {
  return `https://commons.wikimedia.org/wiki/File:${encodeURIComponent(filename.replaceAll(" ", "_"))}`;
}

/** Empty unless the value is the address of a web page. */
export function webAddress(value: unknown): string {
  const url = typeof value === "string" ? URL.parse(value.replace(/^\/\//, "https://")) : null;
  return url && /^https?:$/.test(url.protocol) ? url.href : "";
}

function withAddress(name: string, url: string): string {
  return url ? `${name} (${url})` : name;
}

/** Why a `commons` fact does not allow its photo to be shown, whatever shape another writer gave it. */
export function whyUnusable(commons: object): Unusable["unusable"] | undefined {
  const { filename, imageinfo, categories } = commons as Record<string, unknown>;
  const names = Array.isArray(categories) ? categories.map(String) : [];
  const credit = photoCredit({ filename: String(filename), imageinfo, categories: names });
  return "unusable" in credit ? credit.unusable : undefined;
}
