// The tags that mappers should fix. The rules are pure, and see only an object's evidence.
import { lastObjectId } from "../../catalog/browsing.js";
import { allObjects, objectsCalled, objectsLeadingTo } from "../../catalog/tagged-objects.js";
import type { Subject } from "../../model/subject.js";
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

/** Checks single objects. It only seeks, so its time does not grow with the catalog. */
export class Linter {
  /** Absent until import has finished: there are no findings before. */
  private readonly gatherer?: Gatherer;

  constructor(private readonly catalog: Catalog) {
    if (getStep(catalog, "import")?.done) this.gatherer = new Gatherer(catalog);
  }

  check(object: Subject): CheckedObject {
    const findings = this.gatherer ? check(this.gatherer.evidenceOf(object)) : [];
    const bounds = object.extent ?? object.box;
    return { findings, point: object.point ?? (bounds && middleOf(bounds)) };
  }

  /** The objects of one subject, such as `Q42` or `wiki-de-123`. */
  ofSubject(identity: string): CheckedObject[] {
    if (!this.gatherer) return [];
    return Array.from(objectsLeadingTo(this.catalog, identity), (object) => this.check(object));
  }

  /** One object, such as `n123`, whose tags may lead nowhere. */
  ofObject(osm: string): CheckedObject[] {
    return this.gatherer ? objectsCalled(this.catalog, osm).map((object) => this.check(object)) : [];
  }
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
  const linter = new Linter(catalog);
  const stage = report.stage("checking tags", { total: lastObjectId(catalog), unit: "objects" });
  const pace = new Pace(signal);
  for (const object of allObjects(catalog)) {
    const { findings: all, point } = linter.check(object);
    const findings = all.filter(({ rule }) => rules.includes(rule));
    if (findings.length > 0) yield { findings, point };
    stage.advance();
    if (pace.isDue()) await pace.pause();
  }
}
