import { bareName } from "../../model/commons-names.js";
import type { FactOf } from "../../model/fact-types.js";
import { byCodePoint } from "../../model/titles.js";
import { excerpt, type Outcome, outcomeOf, RetryableFailure, shaped } from "../../net/failures.js";
import type { ActionApi } from "../../net/mediawiki/action-api.js";
import { askSplitting, type Outcomes } from "../../net/mediawiki/batches.js";
import { FilePages, imageInfoSchema } from "./file-pages.js";
import { nameFault } from "./names.js";
import { type Source, sourceOf } from "./pictures.js";

const FILE_NAMESPACE = 6;

export type Description = FactOf<"commons">;

/** What the wiki says now about each of up to 50 files. */
export async function askDescriptions(
  api: ActionApi,
  keys: string[],
  hasFailedBefore: (key: string) => boolean = () => false,
): Promise<Outcomes<Description>> {
  const outcomes = await askSplitting<Description>(
    keys.filter((key) => !nameFault(key)),
    async (some) => {
      const pages = await FilePages.ask(api, some, { hasFailedBefore: some.some(hasFailedBefore) });
      return new Map(some.map((key) => [key, describe(key, pages, api.url.href)]));
    },
  );
  return new Map(keys.map((key) => [key, outcomes.get(key) ?? (nameFault(key) as RetryableFailure)]));
}

/** A file's thumbnail of another width. Only the API knows its address. */
export async function askThumbnail(api: ActionApi, key: string, width: number): Promise<Outcome<Source>> {
  const pages = await outcomeOf(FilePages.ask(api, [key], {}, width));
  const description = pages instanceof RetryableFailure ? pages : describe(key, pages, api.url.href);
  if (description instanceof RetryableFailure) return description;
  if (description.status === "present") return sourceOf(description.imageinfo, width);
  return new RetryableFailure("changed", "The file was deleted during the download.");
}

function describe(key: string, pages: FilePages, api: string): Outcome<Description> {
  const { page, aliases } = pages.resolve(key);
  if (!page)
    return new RetryableFailure(
      "no_page",
      "The API returned no page for it: its redirects loop or leave the wiki, or it has just moved.",
    );
  const { title, pageid, imagerepository, revisions, categories } = page;
  if (page.invalidreason)
    return new RetryableFailure("bad_name", `No page can have this name: ${excerpt(page.invalidreason)}`);
  if (page.ns !== FILE_NAMESPACE)
    return new RetryableFailure("not_a_file", `It leads to ${title}, which is not a file.`);
  const [newest] = page.imageinfo ?? [];
  const hasNoPage = page.missing !== undefined;
  // An empty repository is how the API says that there is no file, whether or not a page describes one.
  if (!newest && (imagerepository === "" || (hasNoPage && imagerepository === undefined))) {
    const answer = { title, pageid, missing: page.missing, imagerepository };
    return { kind: "commons", key, status: "missing", proof: { api, requested: key, aliases, answer } };
  }
  if (hasNoPage)
    return new RetryableFailure(
      "no_description",
      "The file has no description page on this wiki, so its credit is unknown.",
    );
  if (newest && "filehidden" in newest)
    return new RetryableFailure("file_hidden", "The file's newest upload is hidden.");
  if (!newest || !revisions?.length || pageid === undefined)
    return new RetryableFailure("bad_answer", "The API's response for it is incomplete.");
  const imageinfo = shaped(newest, imageInfoSchema);
  if (imageinfo instanceof RetryableFailure) return imageinfo;
  return {
    kind: "commons",
    key,
    status: "present",
    identity: `commons:${pageid}`,
    revision: revisions[0].revid,
    filename: bareName(title),
    pageid,
    aliases,
    imageinfo,
    categories: [...new Set(categories.map((category) => category.title))].sort(byCodePoint),
    file_revision: { sha1: imageinfo.sha1, timestamp: imageinfo.timestamp },
  };
}
