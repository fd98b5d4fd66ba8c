import type { Template } from "./nodes.js";
import { Call, type Renderer } from "./templates/call.js";
import { Locale, type TemplateRules } from "./templates/locale.js";
import { compilePattern, PatternError, type Wording } from "./templates/pattern.js";
import { COMMON, RULES } from "./templates/rules/index.js";

interface Rule {
  wording: Wording;
  locale: Locale;
  /** The part of the name that the rule left open. */
  variable: string;
}

/** What a name may leave open. `{language}`, the name of a language, is spelled out for each instead. */
const VARIABLES: Record<string, string> = {
  "{code}": "[A-Za-z][a-z]{1,2}(?:-[A-Za-z]{2,8}){0,2}",
  "{number}": "\\d{1,4}",
  "{roman}": "[IVXL]{1,8}",
  "{word}": "[A-ZÀ-Ý][a-zà-ÿ]{2,15}(?:-[A-ZÀ-Ý][a-zà-ÿ]{2,15})?",
};
const LANGUAGE = "{language}";
const LONGEST_NAME = 80;
/** The time to match a name grows as a power of this. */
const MOST_OPEN_PARTS = 2;
const MOST_RECENT_NAMES = 20_000;
const SHORTEST_BORROWED_NAME = 3;
/** How much a pattern may add to its parameters. So nesting cannot multiply the text, whatever the rules. */
const MAX_OWN_LENGTH = 500;

/** The words that templates leave in the prose of one language's wikis. */
export class TemplateWords {
  private sets: RuleSet[] | undefined;
  private readonly recent = new Map<string, Rule | null>();

  /** A user's `rules` come before those that are built in. */
  constructor(
    readonly language: string,
    private readonly rules: TemplateRules = {},
  ) {}

  hasRule({ name }: Template): boolean {
    return name.length <= LONGEST_NAME && this.ruleOf(name) !== null;
  }

  /** Undefined if no rule applies, and "" if its rule says that it shows nothing. */
  textOf(template: Template, renderer: Renderer): string | undefined {
    const rule = template.name.length <= LONGEST_NAME && this.ruleOf(template.name);
    if (!rule) return undefined;
    const call = new Call(template, rule.variable, renderer);
    const text = rule.wording(call, rule.locale);
    return text !== undefined && text.length <= call.renderedLength + MAX_OWN_LENGTH ? text : undefined;
  }

  private ruleOf(typed: string): Rule | null {
    const known = this.recent.get(typed);
    if (known !== undefined) return known;
    // A slice of a page would keep the whole page in memory.
    const copy = Buffer.from(typed).toString();
    const name = copy.replace(/^template:/i, "").replaceAll("_", " ");
    this.sets ??= this.ruleSets();
    const rule =
      this.sets.reduce<Rule | undefined>((found, set) => found ?? set.find(name), undefined) ?? null;
    if (this.recent.size >= MOST_RECENT_NAMES) this.recent.clear();
    this.recent.set(copy, rule);
    return rule;
  }

  private ruleSets(): RuleSet[] {
    const { language, rules } = this;
    const builtIn = Object.hasOwn(RULES, language) ? RULES[language] : {};
    const languages = { ...builtIn.languages, ...rules.languages };
    const locale = new Locale(language, { ...builtIn, ...rules, languages });
    // Apart, so that the German `{code}S` has `abS` before the common `abs` does.
    const own = [rules.patterns, builtIn.patterns, COMMON].map((patterns) => {
      const set = new RuleSet();
      set.add(patterns ?? {}, locale);
      return set;
    });
    if (language !== "en") return own;
    // A dump that does not name its language is read as English, so there the others' templates count too.
    const borrowed = new RuleSet(true);
    for (const [code, other] of Object.entries(RULES))
      if (code !== "en") borrowed.add(other.patterns ?? {}, new Locale(code, other));
    return [...own, borrowed];
  }
}

/** Why a user's rule cannot be used, if it cannot. */
export function faultOfRule(names: string, pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    for (const name of namesOf(names)) {
      if (name.split("{").length > MOST_OPEN_PARTS + 1)
        return `a name may have at most ${MOST_OPEN_PARTS} placeholders`;
      if (!name.includes(LANGUAGE)) expressionOf(name);
    }
    return undefined;
  } catch (error) {
    if (error instanceof PatternError) return error.message;
    throw error;
  }
}

/** Finds the rule for a name. A whole name comes before an open one, and else the first that was added. */
class RuleSet {
  private readonly whole = new Map<string, Rule>();
  private readonly open: { expression: RegExp; rule: Rule }[] = [];
  private anyOpen: RegExp | undefined;

  /** Short names, and those of languages, mean other things on other wikis, and so are not borrowed. */
  constructor(private readonly isBorrowed = false) {}

  add(patterns: Record<string, string>, locale: Locale): void {
    for (const [names, pattern] of Object.entries(patterns)) {
      const rule = { wording: lazily(pattern), locale, variable: "" };
      for (const name of namesOf(names)) {
        if (name.includes(LANGUAGE)) {
          for (const variable of this.isBorrowed ? [] : locale.languageCodes())
            this.addWhole(name.replace(LANGUAGE, locale.languageName(variable)), { ...rule, variable });
        } else if (!name.includes("{")) this.addWhole(name, rule);
        else if (!(this.isBorrowed && /^\{\w+\}$|\{word\}/.test(name)))
          this.open.push({ expression: expressionOf(name), rule });
      }
    }
  }

  find(name: string): Rule | undefined {
    if (this.isBorrowed && name.length < SHORTEST_BORROWED_NAME) return undefined;
    const whole = this.whole.get(name.toLowerCase());
    this.anyOpen ??= new RegExp(this.open.map(({ expression }) => expression.source).join("|"));
    if (whole || !this.anyOpen.test(name)) return whole;
    for (const { expression, rule } of this.open) {
      const match = expression.exec(name);
      if (match) return { ...rule, variable: match[1] };
    }
    return undefined;
  }

  private addWhole(name: string, rule: Rule): void {
    const lower = name.toLowerCase();
    if (!this.whole.has(lower)) this.whole.set(lower, rule);
  }
}

function namesOf(names: string): string[] {
  return names.split(",").map((name) => name.trim().replaceAll("_", " "));
}

/** Most rules are never used on a wiki. */
function lazily(pattern: string): Wording {
  let wording: Wording | undefined;
  return (call, locale) => {
    wording ??= compilePattern(pattern);
    return wording(call, locale);
  };
}

/** A small letter of an open name stands for either case, and a capital only for itself. */
function expressionOf(name: string): RegExp {
  const source = name.replace(/\{[^{}]*\}|./gu, (part) => {
    if (part[0] === "{") {
      if (Object.hasOwn(VARIABLES, part)) return `(${VARIABLES[part]})`;
      throw new PatternError(
        `the placeholders in a name must be among ${[...Object.keys(VARIABLES), LANGUAGE].join(", ")}`,
      );
    }
    return /\p{Ll}/u.test(part)
      ? `[${part}${part.toUpperCase()}]`
      : part.replace(/[$()*+.?[\\\]^|}]/, "\\$&");
  });
  return new RegExp(`^${source}$`);
}
