import { attribute, type Element, escapedText, words } from "../markup.js";
import { wikipediaHost } from "../wikipedias.js";
import { type Block, blocksOf, isLine } from "./blocks.js";
import type { Line } from "./line.js";

/** The inline tags that stay, and what each is written as. */
const INLINE_TAGS = new Map(
  Object.entries({ b: "b", strong: "b", i: "i", em: "i", sub: "sub", sup: "sup", bdi: "bdi" }),
);
const RIGHT_TO_LEFT = new Set(
  words("ar ary arz arc azb ckb dv fa glk he ks lrc mzn nqo pnb ps sd skr ug ur yi"),
);
/** The Wikipedias whose code is no language tag, or that of another language. */
const LANGUAGE_TAGS = new Map(
  Object.entries({ simple: "en", "map-bms": "jv", nrm: "nrf", "roa-tara": "nap" }),
);
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,4}$/i;
/** A link to an article that needs no parser to be told safe. Nearly all are such. */
const PLAIN_ARTICLE_LINK = /^(?:\.|\/wiki)\/([^\s\p{Cc}?\\"<>./][^\s\p{Cc}?\\"<>]*)$/u;

interface Wiki {
  language: string;
  /** The address of an article, but for its title. */
  base: string;
}

/** An article's prose as HTML that can go into any page. */
export function safeHtml(prose: string, language: string): string {
  return htmlOfBlocks(blocksOf(prose, language), language);
}

export function htmlOfBlocks(blocks: Block[], language: string): string {
  const wiki: Wiki = {
    language: LANGUAGE_TAGS.get(language) ?? language,
    base: `https://${wikipediaHost(language)}/wiki/`,
  };
  const outer =
    attribute("lang", wiki.language) + attribute("dir", RIGHT_TO_LEFT.has(language) ? "rtl" : "ltr");
  return blocks.map((block) => blockHtml(block, wiki, outer)).join("");
}

function blockHtml({ tag, content }: Block, wiki: Wiki, attributes = ""): string {
  const parts = content.map((part) => (isLine(part) ? lineHtml(part, wiki) : blockHtml(part, wiki)));
  return `<${tag}${attributes}>${parts.join("")}</${tag}>`;
}

function lineHtml({ text, marks }: Line, wiki: Wiki): string {
  const open: { tag: string; end: number }[] = [];
  let html = "";
  let at = 0;
  const writeText = (end: number): void => {
    html += escapedText(text.slice(at, end)).replaceAll("\n", "<br>");
    at = end;
  };
  const writeUpTo = (position: number): void => {
    for (let last = open.at(-1); last && last.end <= position; last = open.at(-1)) {
      writeText(last.end);
      html += `</${last.tag}>`;
      open.pop();
    }
    writeText(position);
  };
  for (const { element, start, end } of marks) {
    writeUpTo(start);
    const href =
      element.name === "a" && !open.some(({ tag }) => tag === "a") ? linkOf(element, wiki) : undefined;
    const attributes = attribute("href", href) + foreignAttributes(element, wiki);
    const tag = href ? "a" : (INLINE_TAGS.get(element.name) ?? (attributes && "span"));
    if (!tag) continue;
    html += `<${tag}${attributes}>`;
    open.push({ tag, end });
  }
  writeUpTo(text.length);
  return html;
}

function foreignAttributes({ attributes: { lang, dir } }: Element, wiki: Wiki): string {
  const isForeign = lang !== undefined && lang !== wiki.language && LANGUAGE_TAG.test(lang);
  return attribute("lang", isForeign ? lang : undefined) + attribute("dir", dir?.match(/^(?:rtl|ltr)$/)?.[0]);
}

/** Nothing for a link to a page that does not exist, to a part of this page, or to anything but `https`. */
function linkOf({ attributes: { href, class: classes = "" } }: Element, { base }: Wiki): string | undefined {
  if (!href || /^#|[?&]redlink=1/.test(href)) return undefined;
  if (/(?:^|\s)(?:new|mw-selflink)(?:\s|$)/.test(classes)) return undefined;
  const title = PLAIN_ARTICLE_LINK.exec(href)?.[1];
  if (title) return base + title;
  const url = URL.parse(href, base);
  return url?.protocol === "https:" ? url.href : undefined;
}
