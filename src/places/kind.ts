import { InputError } from "../system/errors.js";
import { GROUP_OF_KIND, GROUPS, KINDS, type Kind } from "./kind-list.js";
import {
  KIND_RULES,
  type KindRule,
  OTHER,
  OTHER_USES,
  SIGHT_RULES,
  STOP_WEIGHT,
  type Tags,
  USE_KINDS,
  VAGUE_RULES,
} from "./kind-rules.js";
import { EVENTS, NOT_PLACES, ORGANISATIONS } from "./non-places.js";
import { formerTags, lifeOf } from "./standing.js";

export type { Tags };

/** Wikidata's tree is tangled: far enough up, everything is everything. */
const MAX_CLASS_DEPTH = 6;
const NEAR_DEPTH = 2;
const BUILDING: KindRule = { kind: "building", weight: 0.2 };

/** `pattern` is written as in a KindRule. */
export function tagTest(pattern: string): (tags: Tags) => boolean {
  const conditions = pattern.split(" & ").map((condition) => {
    const [key, values] = condition.split("=");
    return { key, values: values === "*" ? undefined : new Set(values.split("|")) };
  });
  return (tags) =>
    conditions.every(({ key, values }) => {
      const value = tags[key];
      if (value === undefined) return false;
      if (!values) return value !== "no";
      return (
        values.has(value) || (value.includes(";") && value.split(";").some((each) => values.has(each.trim())))
      );
    });
}

/** Whether any of the patterns matches. */
export function anyTagTest(patterns: string[] = []): (tags: Tags) => boolean {
  const matcher = matcherOf([{ ...OTHER, tags: patterns }], "tags");
  return (tags) => matcher(tags) !== undefined;
}

/** Gives the first rule that an object's tags match. */
function matcherOf(rules: KindRule[], ...lists: ("tags" | "types")[]): (tags: Tags) => KindRule | undefined {
  // There are hundreds of patterns, and an object has the first key of only a few.
  const byKey = new Map<string, { at: number; test: (tags: Tags) => boolean }[]>();
  for (const [at, rule] of rules.entries()) {
    for (const pattern of lists.flatMap((list) => rule[list] ?? [])) {
      const [key] = pattern.split("=");
      byKey.set(key, [...(byKey.get(key) ?? []), { at, test: tagTest(pattern) }]);
    }
  }
  return (tags) => {
    let first = rules.length;
    for (const key in tags) {
      for (const { at, test } of byKey.get(key) ?? []) if (at < first && test(tags)) first = at;
    }
    return rules.at(first);
  };
}

const firstRule = matcherOf(KIND_RULES, "tags", "types");
const ruleOfType = matcherOf(KIND_RULES, "types");
const ruleOfUse = matcherOf(
  KIND_RULES.filter(({ kind, weight }) => USE_KINDS.has(kind) && weight > STOP_WEIGHT),
  "tags",
);
const vagueRule = matcherOf(VAGUE_RULES, "tags");
const sightRule = matcherOf(SIGHT_RULES, "tags");
const hasOtherUse = anyTagTest(OTHER_USES);

/** The rule of an object's tags, unless they say little. */
export function ruleOfTags(tags: Tags): KindRule | undefined {
  const rule = firstRule(tags);
  if (!rule) {
    const former = formerTags(tags);
    return former && lifeOf(tags) !== "living" ? firstRule(former) : undefined;
  }
  if (rule !== ruleOfType(tags)) return rule;
  const use = ruleOfUse(tags);
  // A manor is no less to see for being a hotel.
  if (use) return { kind: use.kind, weight: Math.max(use.weight, rule.weight) };
  // A church that is now a library is no church, but a castle with offices is still a castle.
  return USE_KINDS.has(rule.kind) && hasOtherUse(tags) ? BUILDING : rule;
}

export type ClassVerdict = KindRule | "no place" | "event" | undefined;

/** What the nearest known class says, from an item's P31 values up over P279. */
export function classVerdict(classes: number[], parentsOf: (item: number) => number[]): ClassVerdict {
  const seen = new Set(classes);
  let level = classes;
  let broad: KindRule | undefined;
  let lastDepth = MAX_CLASS_DEPTH;
  for (let depth = 0; depth <= lastDepth && level.length > 0; depth++) {
    const rules = KIND_RULES.filter((rule) => rule.classes?.some((known) => level.includes(known)));
    const telling = rules.find((rule) => !rule.isBroad);
    if (telling) return telling;
    broad ??= rules[0];
    if (broad) lastDepth = Math.min(lastDepth, depth + NEAR_DEPTH);
    else if (depth <= NEAR_DEPTH && level.some((item) => NOT_PLACES.has(item))) return "no place";
    else if (depth <= NEAR_DEPTH && level.some((item) => EVENTS.has(item))) return "event";
    if (depth <= NEAR_DEPTH && level.some((item) => ORGANISATIONS.has(item))) lastDepth = NEAR_DEPTH;
    const unknown = level.filter((item) => !rules.some((rule) => rule.classes?.includes(item)));
    level = [...new Set(unknown.flatMap(parentsOf))].filter((parent) => !seen.has(parent));
    for (const parent of level) seen.add(parent);
  }
  return broad;
}

/** `objects` are the tags of a place's objects, the best object first. */
export function kindOf(
  objects: Tags[],
  byClass?: KindRule,
  isWorldHeritage = false,
): Pick<KindRule, "kind" | "weight"> {
  const first = (ruleOf: (tags: Tags) => KindRule | undefined): KindRule | undefined =>
    objects.map(ruleOf).find(Boolean);
  const known = first(ruleOfTags) ?? byClass;
  const rule = known ?? first((tags) => vagueRule(tags) ?? vagueRule(formerTags(tags) ?? {})) ?? OTHER;
  const isPlain = rule.kind === "building" || rule.kind === "other" || (!known && rule.kind === "landscape");
  const { kind, weight } = (isPlain && (isWorldHeritage ? SIGHT_RULES[0] : first(sightRule))) || rule;
  // A capital that is mapped only as a boundary is a region, and still weighs as a capital.
  return { kind, weight: Math.max(weight, byClass?.weight ?? 0) };
}

/** Kinds and groups of kinds, as a user typed them. */
export function checkedKinds(typed: readonly string[]): Kind[] {
  const kinds = typed.flatMap((text) => {
    const word = text.trim().toLowerCase();
    const ofGroup = KINDS.filter((kind) => GROUP_OF_KIND[kind] === word);
    return ofGroup.length > 0 ? ofGroup : (word as Kind);
  });
  const unknown = kinds.find((kind) => !KINDS.includes(kind));
  if (unknown === undefined) return [...new Set(kinds)].sort();
  throw new InputError(
    `There is no kind "${unknown}". The kinds are: ${KINDS.toSorted().join(", ")}. ` +
      `Their groups are: ${GROUPS.join(", ")}.`,
  );
}
