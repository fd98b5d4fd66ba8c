import type { Brought } from "../../catalog/brought.js";
import { getFact, presentFact } from "../../catalog/facts.js";
import { shownLanguages } from "../../catalog/languages.js";
import { photoCandidates } from "../../catalog/photo-candidates.js";
import { AREA, isSelected } from "../../catalog/selection.js";
import type { CategoryFact, CommonsFact, EntityFact, FileFact, LinkFact } from "../../model/fact-types.js";
import { qidOf } from "../../model/qid.js";
import { parseLink } from "../../model/tags.js";
import { byCodePoint, splitKey } from "../../model/titles.js";
import { counted, formatBytes } from "../../model/units.js";
import type { Catalog } from "../../work/catalog.js";
import { deadEnd, type Ending, factStage, pageEnding, type Stage, waitingFor } from "./stages.js";

const NO_DESCRIPTION: Ending = {
  state: "waiting",
  reason: "no_description",
  note: "Its description could not be downloaded. The next run of wiki commons retries it.",
};

export function notNeeded(catalog: Catalog): Ending {
  const where = AREA.get(catalog) ? " in the job's --area" : "";
  return (
    waitingFor(catalog, "import") ??
    deadEnd("not_needed", `No tag${where} leads to it, and it is not a class or locale of a subject.`)
  );
}

export function entityStage(catalog: Catalog, key: string, role = "entity"): Stage {
  const present = ({ entity, redirect_proof: redirects }: EntityFact): string | undefined => {
    const label =
      shownLanguages(catalog)
        .map((language) => entity.labels[language]?.value)
        .find(Boolean) ?? "It has no label";
    return `${label}.${redirects ? ` It is a redirect: ${redirects.chain.join(" → ")}.` : ""}`;
  };
  const open = (): Ending =>
    waitingFor(catalog, "import") ?? waitingFor(catalog, "articles") ?? notNeeded(catalog);
  return { ...factStage(catalog, "entity", key, { present, open }), kind: role };
}

export function linkStage(catalog: Catalog, key: string): Stage {
  const tag = parseLink(key);
  const present = ({ identity, proof }: LinkFact): string => {
    if ("item" in tag) {
      const chain = presentFact(catalog, "entity", qidOf(tag.item))?.redirect_proof?.chain;
      return chain ? `It leads through redirects: ${chain.join(" → ")}.` : `It names ${identity}.`;
    }
    if (!("pageid" in proof)) return `It is a sitelink of ${identity}.`;
    const { language, title, aliases, canonical } = proof;
    const further =
      canonical && canonical.language !== language
        ? `, whose canonical page is ${canonical.language}:${canonical.title}`
        : "";
    const leadsTo = aliases.length > 0 ? "redirects to" : "names";
    return `It ${leadsTo} the page ${language}:${title}${further}, which is ${identity}.`;
  };
  const open = (): Ending => {
    const ending =
      waitingFor(catalog, "import") ?? ("titles" in tag ? pageEnding(catalog, tag.language) : undefined);
    const isUnmatched = ending && "titles" in tag && !waitingFor(catalog, "import");
    return isUnmatched
      ? { ...ending, note: `No sitelink matches it. ${ending.note}` }
      : (ending ?? notNeeded(catalog));
  };
  return factStage(catalog, "link", key, { present, open });
}

/** `identity` is that of the subject whose article it is. */
export function articleStage(catalog: Catalog, key: string, identity?: string): Stage {
  const [language] = splitKey(key);
  return factStage(catalog, "article", key, {
    present: ({ title, revision }) =>
      `Revision ${revision}${key === `${language}:${title}` ? "" : `, under the title ${title}`}.`,
    open: () => {
      if (identity && !isSelected(catalog, identity))
        return deadEnd("not_selected", `${identity} is not in the selection.`);
      return (
        pageEnding(catalog, language) ??
        deadEnd("not_needed", "Neither an OSM tag nor a subject's sitelink names it.")
      );
    },
  });
}

/** What was asked of Commons under any of a subject's names. */
export function commonsStages(catalog: Catalog, identity: string, brought: Brought): Stage[] {
  const requests = [
    ...brought.categories.map((key) => ({ kind: "category" as const, key })),
    ...brought.descriptions.map((key) => ({ kind: "commons" as const, key })),
    ...brought.photos.map((key) => ({ kind: "file" as const, key })),
  ].sort((a, b) => byCodePoint(a.key, b.key));
  const stages = requests.map(({ kind, key }) =>
    factStage(catalog, kind, key, {
      present: describeAnswer,
      open: () =>
        kind === "file" && getFact(catalog, "commons", key)?.status === "missing"
          ? deadEnd("no_such_file", "Commons has no such file.")
          : (waitingFor(catalog, "commons") ?? NO_DESCRIPTION),
    }),
  );
  if (brought.photos.length > 0) return stages;
  return [...stages, { kind: "photo", key: identity, ...whyNoPhoto(catalog, identity) }];
}

function describeAnswer(fact: CategoryFact | CommonsFact | FileFact): string {
  if (fact.kind === "category") return `${counted(fact.members.length, "file")}.`;
  return fact.kind === "file"
    ? `A photo of ${formatBytes(fact.asset.bytes)}.`
    : `The description of ${fact.filename}.`;
}

function whyNoPhoto(catalog: Catalog, identity: string): Ending {
  if (!isSelected(catalog, identity))
    return deadEnd("not_selected", `No photo was requested, and ${identity} is not in the selection.`);
  const [candidate] = photoCandidates(catalog, identity);
  const hint = candidate
    ? `--main-photos would download ${candidate}.`
    : "Neither Wikidata nor its article has an image for it.";
  const waiting = waitingFor(catalog, "commons");
  return waiting
    ? { ...waiting, note: `${waiting.note} ${hint}` }
    : deadEnd("not_requested", `No photo was requested for it. ${hint}`);
}
