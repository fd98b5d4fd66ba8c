import { z } from "zod";
import { type ActionApi, type AskOptions, continuationSchema } from "../../net/mediawiki/action-api.js";
import { type Alias, aliasesSchema, followAliases } from "../../net/mediawiki/aliases.js";

export const THUMBNAIL_WIDTH = 500;

const QUERY = {
  action: "query",
  prop: "imageinfo|revisions|categories",
  formatversion: "2",
  redirects: "1",
  rvprop: "ids|timestamp",
  iiprop: "url|timestamp|sha1|extmetadata|mime|size",
  iilimit: "1",
  cllimit: "max",
  uselang: "en",
};

export const imageInfoSchema = z.looseObject({
  timestamp: z.string(),
  sha1: z.string(),
  url: z.string(),
  thumburl: z.string().optional(),
  width: z.number().optional(),
  mime: z.string().optional(),
});

const pageSchema = z.object({
  title: z.string(),
  ns: z.int().optional(),
  pageid: z.int().optional(),
  missing: z.unknown().optional(),
  invalidreason: z.string().optional(),
  imagerepository: z.string().optional(),
  imageinfo: z.array(z.record(z.string(), z.unknown())).optional(),
  revisions: z.array(z.object({ revid: z.int() })).optional(),
  categories: z.array(z.object({ title: z.string() })).default([]),
});
const answerSchema = z.object({
  continue: continuationSchema,
  query: z.object({
    normalized: aliasesSchema,
    redirects: aliasesSchema,
    pages: z.array(pageSchema).refine(hasKnownShape, "no file has a known imageinfo").default([]),
  }),
});

export type Page = z.infer<typeof pageSchema>;

/** One odd file is that file's failure. If all are odd, the API may have changed. */
function hasKnownShape(pages: Page[]): boolean {
  const files = pages.filter((page) => page.imageinfo?.length || page.imagerepository === "local");
  const isKnown = (info: object = {}): boolean =>
    "filehidden" in info || imageInfoSchema.safeParse(info).success;
  return files.length === 0 || files.some(({ imageinfo }) => isKnown(imageinfo?.[0]));
}

/** What the API said about a batch of titles, over all continuations. */
export class FilePages {
  private readonly pages = new Map<string, Page>();

  private constructor(private readonly first: z.infer<typeof answerSchema>["query"]) {
    for (const page of first.pages) this.pages.set(page.title, page);
  }

  static async ask(
    api: ActionApi,
    titles: string[],
    options: AskOptions,
    width = THUMBNAIL_WIDTH,
  ): Promise<FilePages> {
    const query = { ...QUERY, iiurlwidth: String(width), titles: titles.join("|") };
    // iistart leads to a file's older uploads.
    const answers = await api.askToTheEnd(query, answerSchema, { ...options, unfollowed: ["iistart"] });
    const result = new FilePages(answers[0].query);
    for (const continued of answers.slice(1)) result.merge(continued.query.pages);
    return result;
  }

  /** The page that a title leads to, and the steps there. No page if the redirects loop or leave the wiki. */
  resolve(requested: string): { page?: Page; aliases: Alias[] } {
    const { title, aliases } = followAliases(requested, this.first);
    return { page: title === undefined ? undefined : this.pages.get(title), aliases };
  }

  /** A continuation lists every page again, each with only the parts that were still due. */
  private merge(continued: Page[]): void {
    const byTitle = new Map(continued.map((page) => [page.title, page]));
    for (const [title, page] of this.pages) {
      const more = byTitle.get(title);
      // A page that was moved or deleted meanwhile has lost the rest of its categories.
      if (more && more.pageid !== page.pageid) this.pages.delete(title);
      else if (more)
        this.pages.set(title, { ...more, ...page, categories: [...page.categories, ...more.categories] });
    }
  }
}
