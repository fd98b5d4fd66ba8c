import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { storedFact } from "../catalog/contents.js";
import { hasFact } from "../catalog/facts.js";
import { factsOfSubjects, unknownIdentities } from "../catalog/handover.js";
import { readIdentities } from "../inputs/identities-file.js";
import { canonicalJson } from "../model/facts.js";
import { linkKey, type MalformedTag, parseLink } from "../model/tags.js";
import { factPath } from "../shards/format.js";
import { factMember, type Member } from "../shards/members.js";
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { PARTIAL_SUFFIX, writeUnsynced } from "../system/files.js";
import { Pace } from "../system/pace.js";
import { readJsonFile } from "../system/typed-files.js";
import { readImported } from "../work/job.js";

export interface FactsOptions {
  work: string;
  /** A JSON list of identities. */
  selected?: string;
  /** A JSON list of `[wikidata or null, wikipedia or null]`, the tags as typed. */
  requests?: string;
  out: string;
  /** False writes each article as a `missing` fact without its text. */
  text?: boolean;
  signal?: AbortSignal;
}

export interface FactsResult {
  out: string;
  facts: number;
  /** The identities that no tag leads to. */
  unknown: string[];
}

/**
 * Writes the facts of some subjects and their classes as loose files, under the names that they have in a
 * shard.
 */
export async function writeLooseFacts({
  work,
  selected,
  requests,
  out,
  text = true,
  signal,
}: FactsOptions): Promise<FactsResult> {
  if (selected === undefined && requests === undefined) {
    throw new InputError("Name the subjects with --selected, --requests or both.");
  }
  const identities = selected === undefined ? [] : readIdentities(selected);
  const links = requests === undefined ? [] : readLinks(requests);
  return readImported(work, async (catalog) => {
    mkdirSync(join(out, "content"), { recursive: true });
    const folders = new Set<string>();
    const pace = new Pace(signal);
    let facts = 0;
    function* members(): Generator<Member> {
      for (const id of factsOfSubjects(catalog, identities, links)) {
        yield factMember(catalog, storedFact(catalog, id), text);
      }
      for (const key of new Set(links)) {
        const tag = parseLink(key);
        if ("fault" in tag && !hasFact(catalog, "link", key)) yield malformedLink(key, tag);
      }
    }
    for (const { name, bytes } of members()) {
      const path = join(out, name);
      if (!folders.has(dirname(name))) mkdirSync(dirname(path), { recursive: true });
      folders.add(dirname(name));
      // Calls may share a folder.
      writeUnsynced(path, bytes, `${path}.${process.pid}${PARTIAL_SUFFIX}`);
      facts++;
      if (pace.isDue()) await pace.pause();
      signal?.throwIfAborted();
    }
    return { out, facts, unknown: unknownIdentities(catalog, identities) };
  });
}

/** In a shard such a tag has no fact. A producer that asks for it by name needs an answer to go on. */
function malformedLink(key: string, { fault }: MalformedTag): Member {
  const reason = "malformed_tag";
  const proof = { requested: key, reason, detail: fault };
  const bytes = Buffer.from(`${canonicalJson({ kind: "link", key, status: "missing", reason, proof })}\n`);
  return { name: factPath("link", sha256(bytes)), bytes };
}

function readLinks(path: string): string[] {
  const tag = z.string().nullable();
  const pairs = readJsonFile(path, z.array(z.tuple([tag, tag])), '[["Q42", null], [null, "de:Alte Mühle"]]');
  return pairs.flatMap(([wikidata, wikipedia]) => [
    ...(wikidata === null ? [] : [linkKey("wikidata", wikidata)]),
    ...(wikipedia === null ? [] : [linkKey("wikipedia", wikipedia)]),
  ]);
}
