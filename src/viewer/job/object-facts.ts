import type { StoredObject } from "../../catalog/browsing.js";
import { getFact } from "../../catalog/facts.js";
import type { ArticleFact, CommonsFact, FileFact } from "../../model/fact-types.js";
import { escapedText } from "../../model/markup.js";
import { safeHtml } from "../../model/text/safe-html.js";
import { attributionIn, authorIn, visibleLines } from "../../places/author.js";
import { webAddress } from "../../places/credit.js";
import { proseOf } from "../../sources/wikipedia/prose.js";
import type { Catalog } from "../../work/catalog.js";
import type { Article, Link, Photo, Place, Trace } from "../answers.js";
import { closureOf, Subject, traceOf, traceTag } from "./subject.js";

const linkTo = (text: string, url: unknown): Link => ({ text, url: webAddress(url) || undefined });

/** All that the shards hold for an object, also the photos that its place does without. */
export function objectFacts(catalog: Catalog, object: StoredObject): Place {
  const subject = new Subject(catalog, object);
  const articles = subject.articleKeys.map((key) => traceOf(catalog, "article", key));
  const photos = subject.photoKeys.map((key) => tracePhoto(catalog, key));
  const present = (traces: Trace[]): string[] =>
    traces.filter(({ outcome }) => outcome === "present").map(({ key }) => key);
  // A page may be there under a redirect's title too.
  const pages = present(articles).map((key) => getFact(catalog, "article", key) as ArticleFact);
  return {
    ...subject.row(),
    names: subject.labels,
    ...closureOf(catalog, subject.identity),
    articles: [...new Map(pages.map((page) => [page.identity, page])).values()].map(toArticle),
    photos: present(photos).map((key) => photoOf(catalog, key)),
    tags: object.links.map((link) => traceTag(catalog, link)),
    absent: [...articles, ...photos].filter(({ outcome }) => outcome !== "present"),
  };
}

/** A photo goes no further than its description did. */
function tracePhoto(catalog: Catalog, key: string): Trace {
  const description = traceOf(catalog, "commons", key);
  return description.outcome === "present" ? traceOf(catalog, "file", key) : description;
}

function toArticle({ language, title, url, lead_html, original_notices, license }: ArticleFact): Article {
  return {
    language,
    source: linkTo(title, url),
    lead_html: safeHtml(proseOf(lead_html), language),
    notices_html: visibleLines(original_notices)
      .map((line) => `<div>${escapedText(line)}</div>`)
      .join(""),
    license: linkTo(String(license.identifier ?? license.name ?? "CC BY-SA"), license.url),
  };
}

function photoOf(catalog: Catalog, key: string): Photo {
  const { asset } = getFact(catalog, "file", key) as FileFact;
  const { filename, imageinfo } = getFact(catalog, "commons", key) as CommonsFact;
  const field = (name: string): string => String(imageinfo.extmetadata?.[name]?.value ?? "");
  return {
    sha256: asset.sha256,
    source: linkTo(filename, imageinfo.descriptionurl),
    author_html: escapedText(attributionIn(field("Attribution")) || authorIn(field("Artist"))),
    license: linkTo(field("LicenseShortName") || "Licence not stated", field("LicenseUrl")),
  };
}
