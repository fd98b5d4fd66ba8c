// What places need besides the facts. None of it goes into shards.

import { impliedItemContents, upgradeDetails } from "../migrations/wikidata.js";
import type { Article } from "../model/fact-types.js";
import { type Contents, commonContents, type ItemDetails } from "../model/item.js";
import type { Subject } from "../model/subject.js";
import { TEXT_RULES, type Texts, textsOf } from "../model/text/texts.js";
import type { Catalog } from "../work/catalog.js";
import { note } from "../work/notes.js";
import { answers } from "./answers.js";

export type ObjectDetails = Pick<Subject, "point" | "extent" | "area" | "tags">;

/** What an article's fact says besides its long lead. */
export type PageDetails = Pick<
  Article,
  "language" | "pageid" | "revision" | "title" | "qid" | "url" | "license"
>;

export interface PageTexts extends Texts {
  /** Its fact's `original_notices`, where they are at hand without reading that. */
  notices?: string | null;
}

export interface ReadPage extends PageDetails {
  /** Its lead, cut down to the prose. It is kept so that later rules can make the texts again. */
  prose: string;
  texts: PageTexts;
}

const asJson = (value: unknown): string | null => JSON.stringify(value) ?? null;

/** `id` is the object's place in the subjects file, from 1. */
export function putObjectDetails(
  catalog: Catalog,
  id: number,
  { point, extent, area, tags }: ObjectDetails,
): void {
  if (area) catalog.run("REPLACE INTO object_areas VALUES (?, ?)", id, asJson(area));
  if (!(point ?? extent ?? tags)) return;
  const [lon = null, lat = null] = point ?? [];
  catalog.run(
    "REPLACE INTO object_details VALUES (?, ?, ?, ?, ?)",
    id,
    lon,
    lat,
    asJson(extent),
    asJson(tags),
  );
}

export function hasObjectDetails(catalog: Catalog): boolean {
  return catalog.value("SELECT 1 FROM object_details LIMIT 1") !== undefined;
}

/** `details` is an ItemDetails, as JSON. */
export function putItemDetails(catalog: Catalog, id: number, details: string): void {
  catalog.run("REPLACE INTO item_details (id, details) VALUES (?, ?)", id, details);
}

export function itemDetails(catalog: Catalog, id: number): ItemDetails | undefined {
  const json = catalog.value<string>("SELECT details FROM item_details WHERE id = ?", id);
  return json === undefined ? undefined : upgradeDetails(JSON.parse(json));
}

const ITEM_CONTENTS = note<Contents>("import", "item contents");

/** What every item of the job holds. */
export function itemContents(catalog: Catalog): Contents {
  return ITEM_CONTENTS.get(catalog) ?? impliedItemContents(catalog);
}

export function setItemContents(catalog: Catalog, contents: Contents): void {
  ITEM_CONTENTS.set(catalog, contents);
}

/** Comes before items are stored that hold no more than this. */
export function limitItemContents(catalog: Catalog, contents: Contents): void {
  setItemContents(catalog, commonContents(itemContents(catalog), contents));
}

export function putPageDetails(catalog: Catalog, { texts, ...details }: ReadPage): void {
  catalog.run(
    `REPLACE INTO page_details (language, pageid, revision, title, qid, url, license, prose)
     VALUES (:language, :pageid, :revision, :title, :qid, :url, :license, :prose)`,
    { ...details, license: JSON.stringify(details.license) },
  );
  catalog.run(
    "REPLACE INTO page_texts (language, pageid, rules, summary, html, notices) VALUES (?, ?, ?, ?, ?, ?)",
    ...[details.language, details.pageid, TEXT_RULES, texts.summary, texts.html, texts.notices ?? null],
  );
}

/** A page's texts by today's rules. */
export function pageTexts(catalog: Catalog, { language, pageid }: PageKey): PageTexts | undefined {
  const ofPage = "WHERE language = ? AND pageid = ?";
  const stored = catalog.get<PageTexts>(
    `SELECT summary, html, notices FROM page_texts ${ofPage} AND rules = ?`,
    language,
    pageid,
    TEXT_RULES,
  );
  if (stored) return stored;
  const prose = catalog.value<string>(`SELECT prose FROM page_details ${ofPage}`, language, pageid);
  return prose === undefined ? undefined : textsOf(prose, language);
}

/** What `putPageDetails` was given. */
export function storedPage(catalog: Catalog, language: string, pageid: number): ReadPage | undefined {
  const sql = "SELECT * FROM page_details WHERE language = ? AND pageid = ?";
  const row = catalog.get<Omit<ReadPage, "license" | "texts"> & { license: string }>(sql, language, pageid);
  return row && { ...row, license: JSON.parse(row.license), texts: pageTexts(catalog, row) as Texts };
}

/** By `LANGUAGE:PAGEID`. Only a snapshot lists them, and a page that has none has no row. */
const REDIRECTS = answers<string[]>("redirects to page");

type PageKey = Pick<PageDetails, "language" | "pageid">;

export function putRedirectsTo(catalog: Catalog, { language, pageid }: PageKey, titles: string[]): void {
  if (titles.length > 0) REDIRECTS.set(catalog, "articles", `${language}:${pageid}`, titles);
  else REDIRECTS.clear(catalog, `${language}:${pageid}`);
}

export function redirectsTo(catalog: Catalog, { language, pageid }: PageKey): string[] {
  return REDIRECTS.get(catalog, `${language}:${pageid}`) ?? [];
}

/** Those of the present article fact with this key. It does not read the fact's long body. */
export function articleDetails(catalog: Catalog, key: string): PageDetails | undefined {
  const row = catalog.get<Omit<PageDetails, "license"> & { license: string }>(
    `SELECT language, pageid, page.revision, title, qid, url, license
     FROM facts CROSS JOIN page_details page
     ON language = substr(identity, 1, instr(identity, ':') - 1)
       AND pageid = CAST(substr(identity, instr(identity, ':') + 1) AS INTEGER)
     WHERE kind = 'article' AND key = ?`,
    key,
  );
  return row && { ...row, license: JSON.parse(row.license) };
}
