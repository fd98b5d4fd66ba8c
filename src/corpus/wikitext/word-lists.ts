import { BUILT_IN_LISTS, type ListName } from "./built-in-lists.js";
import { TemplateWords } from "./template-words.js";
import type { TemplateRules } from "./templates/locale.js";

/** What the file of `--words` holds. It is plain data, which can be sent to a worker. */
export type OwnWords = Partial<Record<ListName, string[]>> & { prose?: TemplateRules };

export const WORD_LIST_LANGUAGES = Object.keys(BUILT_IN_LISTS);

const LONGEST_IMAGE_OPTION = 64;
/** Such as `1.5`, `200x300` or `x300`. */
const IMAGE_NUMBER = /[x.]?\d[\d.,x]* ?/;

/** The form in which a name is looked up in the lists. */
export function wordKey(name: string): string {
  const lower = name.toLowerCase();
  return lower.includes("_") ? lower.replaceAll("_", " ") : lower;
}

/**
 * One language's lists, and what a user's file adds to them. Wikis borrow templates from the English one, so
 * its template and field names count everywhere.
 */
export class Words {
  readonly ancillaryHeaders: ReadonlySet<string>;
  readonly cleanupTemplates: ReadonlySet<string>;
  readonly disambiguationTemplates: ReadonlySet<string>;
  readonly disambiguationSenses: ReadonlySet<string>;
  readonly nameFields: ReadonlySet<string>;
  readonly nameListFields: ReadonlySet<string>;
  readonly files: ReadonlySet<string>;
  readonly categories: ReadonlySet<string>;
  readonly redirectKeywords: ReadonlySet<string>;
  readonly listTitle: RegExp;
  readonly infobox: RegExp;
  /** Templates that add nothing to the sentence around them. */
  readonly silentTemplate: RegExp;
  readonly templates: TemplateWords;
  private readonly imageOptions: ReadonlySet<string>;
  private readonly guessesImageOptions: boolean;

  constructor(
    readonly language: string,
    readonly own: OwnWords = {},
  ) {
    const isKnown = WORD_LIST_LANGUAGES.includes(language);
    const listOf = (name: ListName, ...others: string[]): Set<string> => {
      const builtIn = [isKnown ? language : "en", ...others].map((code) => BUILT_IN_LISTS[code][name]);
      return new Set([
        ...builtIn
          .join(",")
          .split(/\s*,\s*/)
          .filter(Boolean),
        ...(own[name] ?? []),
      ]);
    };
    this.ancillaryHeaders = listOf("ancillary_headers");
    this.cleanupTemplates = listOf("cleanup_templates", "en");
    this.disambiguationTemplates = listOf("disambiguation_templates", "en");
    this.disambiguationSenses = listOf("disambiguation_senses");
    this.nameFields = listOf("name_fields", "en");
    this.nameListFields = listOf("name_list_fields", "en");
    this.files = listOf("files", "en");
    this.categories = listOf("categories", "en");
    this.redirectKeywords = listOf("redirect_keywords", "en");
    this.listTitle = patternOf(listOf("list_titles"), "[ :]");
    this.infobox = patternOf(listOf("infoboxes", "en"), "(?!\\p{Ll})");
    const silent = [...listOf("silent_templates", "en"), ...this.cleanupTemplates];
    this.silentTemplate = patternOf(new Set(silent), "(?!\\p{L})");
    this.templates = new TemplateWords(language, own.prose);
    // MediaWiki lets a small language use the options of a large neighbour.
    this.guessesImageOptions = !isKnown && !own.image_options;
    this.imageOptions = listOf("image_options", ...(this.guessesImageOptions ? WORD_LIST_LANGUAGES : ["en"]));
  }

  /** Whether a part of an image's label is no caption. Case counts: in German, `Mitte` is a caption. */
  isImageOption(part: string): boolean {
    const head = part.slice(0, LONGEST_IMAGE_OPTION).replaceAll("_", " ");
    const equals = head.indexOf("=");
    if (equals < 0) return this.imageOptions.has(head.replace(IMAGE_NUMBER, "$$1"));
    const name = head.slice(0, equals).trimEnd();
    return this.imageOptions.has(`${name}=$1`) || (this.guessesImageOptions && /^\p{L}+$/u.test(name));
  }
}

/** An affix says how a name begins, or with a leading `*` how it ends. */
function patternOf(affixes: Set<string>, afterPrefix: string): RegExp {
  const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const prefixes = [...affixes].filter((affix) => affix[0] !== "*").map(literal);
  const suffixes = [...affixes].filter((affix) => affix[0] === "*").map((affix) => literal(affix.slice(1)));
  const starts = prefixes.length > 0 ? [`^(?:${prefixes.join("|")})${afterPrefix}`] : [];
  return new RegExp([...starts, ...suffixes.map((suffix) => `${suffix}$`)].join("|"), "u");
}
