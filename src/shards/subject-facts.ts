import { categoryKey, fileKey } from "../model/commons-names.js";
import type { Fact } from "../model/facts.js";

import { leadImages } from "../model/lead-image.js";
import type { Statement } from "../model/statements.js";
import { articleKey, byCodePoint } from "../model/titles.js";
import { languageOfSite } from "../model/wikipedias.js";

const FILE_PROPERTIES = ["P18", "P4291", "P5252", "P8592"];

type Sitelinks = Record<string, { title: string } | undefined>;

interface Naming extends Fact {
  sitelinks?: Sitelinks;
  entity?: { sitelinks: Sitelinks; claims: Record<string, Statement[] | undefined> };
  lead_html?: string;
}

/**
 * Collects one subject's facts from shards. A shard does not say for whom a Commons fact was requested, so
 * those are found by name.
 */
export class SubjectFacts {
  /** The identity's own entity fact, if that is a redirect. */
  redirect?: Fact;
  private readonly found = new Map<string, Fact>();
  private readonly wanted = new Set<string>();

  constructor(private readonly identity: string) {}

  /**
   * Reads a shard once for the links and the entity, and only if it has such a link again for what they name.
   */
  async gather(members: () => AsyncIterable<{ bytes: Buffer }>): Promise<void> {
    const quoted = JSON.stringify(this.identity);
    let hasLink = false;
    for await (const { bytes } of members()) {
      if (!bytes.includes(quoted)) continue;
      const fact: Fact = JSON.parse(bytes.toString());
      const isLink = fact.kind === "link" && fact.identity === this.identity;
      const isEntity = fact.kind === "entity" && fact.key === this.identity;
      if (isEntity && fact.identity !== undefined && fact.identity !== this.identity) this.redirect = fact;
      if (isLink || isEntity) this.keep(fact);
      hasLink ||= isLink;
    }
    if (!hasLink) return;
    // In a shard's order an article comes before the photo that it names, and a description before its
    // MediaInfo.
    for await (const { bytes } of members()) {
      const fact: Fact = JSON.parse(bytes.toString());
      if (this.wanted.has(fact.key)) this.keep(fact);
    }
  }

  sorted(): Fact[] {
    return [...this.found].sort(([a], [b]) => byCodePoint(a, b)).map(([, fact]) => fact);
  }

  private keep(fact: Naming): void {
    this.found.set(`${fact.kind} ${fact.key}`, fact);
    for (const key of keysNamedBy(fact)) this.wanted.add(key);
  }
}

/** The articles, files, category and MediaInfo that a fact leads to. */
export function keysNamedBy({
  kind,
  pageid,
  entity,
  sitelinks = entity?.sitelinks,
  lead_html: lead,
}: Naming): string[] {
  if (kind === "commons") return [`M${pageid}`];
  const values = (property: string): string[] =>
    (entity?.claims[property] ?? [])
      .map(({ mainsnak }) => mainsnak?.datavalue?.value)
      .filter((value) => typeof value === "string");
  const articles = Object.entries(sitelinks ?? {}).flatMap(([site, sitelink]) => {
    const language = languageOfSite(site);
    return language && sitelink ? [articleKey(language, sitelink.title)] : [];
  });
  const files = [...FILE_PROPERTIES.flatMap(values), ...leadImages(lead ?? "")];
  return [...articles, ...files.map(fileKey), ...values("P373").map(categoryKey)];
}
