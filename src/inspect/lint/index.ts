// The tags that mappers should fix. The rules are pure, and see only an object's evidence.
import { lastObjectId } from "../../catalog/browsing.js";
import { allObjects, objectsCalled, objectsLeadingTo } from "../../catalog/tagged-objects.js";
import { middleOf } from "../../places/sphere.js";
import { Pace } from "../../system/pace.js";
import { Reporter } from "../../system/progress.js";
import type { Catalog } from "../../work/catalog.js";
import { getStep } from "../../work/steps.js";
import { osmUrl } from "../failures.js";
import type { Evidence, Rule } from "./evidence.js";
import { type CheckedObject, type Finding, RULE_NAMES, type RuleName } from "./finding.js";
import { malformedTag } from "./form-rule.js";
import { Gatherer } from "./gather.js";
import * as links from "./link-rules.js";
import { farFromItem, scattered } from "./position-rules.js";
import { notAnArticle, notAPlace } from "./topic-rules.js";

export type { Finding } from "./finding.js";

const RULES: Record<RuleName, Rule> = {
  malformed_tag: malformedTag,
  missing_item: links.missingItem,
  missing_article: links.missingArticle,
  redirected_item: links.redirectedItem,
  redirected_article: links.redirectedArticle,
  tags_disagree: links.tagsDisagree,
  can_add_wikidata: links.canAddWikidata,
  not_an_article: notAnArticle,
  not_a_place: notAPlace,
  far_from_item: farFromItem,
  scattered,
};

function check(object: Evidence): Finding[] {
  const { osm } = object;
  const findings = RULE_NAMES.flatMap((rule): Finding[] => {
    const complaint = RULES[rule](object);
    if (!complaint) return [];
    const { about, suggestion = null, message } = complaint;
    return [{ osm, rule, tag: about.key, value: about.value, suggestion, message, url: osmUrl(osm) ?? null }];
  });
  // A tag gets one value to write. That of a later rule, such as a redirect's target, is well-formed too.
  return findings.map((finding) => {
    const last =
      finding.suggestion && findings.findLast((each) => each.tag === finding.tag && each.suggestion);
    return last ? { ...finding, suggestion: last.suggestion } : finding;
  });
}

/**
 * The first findings on the objects of one subject, such as `Q42` or `wiki-de-123`. It only seeks, so its
 * time does not grow with the catalog. There are none until import has finished.
 */
export function findingsOfSubject(catalog: Catalog, identity: string, most = 200): Finding[] {
  if (!getStep(catalog, "import")?.done) return [];
  const gatherer = new Gatherer(catalog);
  const findings: Finding[] = [];
  for (const object of objectsLeadingTo(catalog, identity)) {
    if (findings.push(...check(gatherer.evidenceOf(object))) >= most) break;
  }
  return findings.slice(0, most);
}

/** The same for one object, such as `n123`, whose tags may lead nowhere. */
export function findingsOfObject(catalog: Catalog, osm: string): Finding[] {
  if (!getStep(catalog, "import")?.done) return [];
  return objectsCalled(catalog, osm).flatMap((object) => check(new Gatherer(catalog).evidenceOf(object)));
}

export interface LintOptions {
  rules?: readonly RuleName[];
  signal?: AbortSignal;
  report?: Reporter;
}

/** Every object that has findings, in the order of the subjects file. */
export async function* objectsWithFindings(
  catalog: Catalog,
  { rules = RULE_NAMES, signal, report = new Reporter("lint") }: LintOptions = {},
): AsyncGenerator<CheckedObject> {
  const gatherer = new Gatherer(catalog);
  const stage = report.stage("checking tags", { total: lastObjectId(catalog), unit: "objects" });
  const pace = new Pace(signal);
  for (const object of allObjects(catalog)) {
    const findings = check(gatherer.evidenceOf(object)).filter(({ rule }) => rules.includes(rule));
    const bounds = object.extent ?? object.box;
    if (findings.length > 0) yield { findings, point: object.point ?? (bounds && middleOf(bounds)) };
    stage.advance();
    if (pace.isDue()) await pace.pause();
  }
}
