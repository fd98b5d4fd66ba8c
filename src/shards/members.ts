import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { assetFile } from "../catalog/assets.js";
import type { StoredFact } from "../catalog/contents.js";
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { shellWord } from "../system/shell.js";
import { CATALOG_FILE, type Catalog } from "../work/catalog.js";
import { articleWithoutText, assetPath, factPath } from "./format.js";

/** A file of a shard, named by its own bytes. */
export interface Member {
  name: string;
  bytes: Buffer;
}

export function factMember(catalog: Catalog, fact: StoredFact, withText: boolean): Member {
  if (fact.kind === "article" && !withText) {
    const bytes = Buffer.from(articleWithoutText(fact.key));
    return { name: factPath(fact.kind, sha256(bytes)), bytes };
  }
  if (sha256(fact.body) !== fact.sha256) {
    const remedy = "Restore the work directory from a copy, or start again in a new one";
    throw new InputError(
      `${join(catalog.work, CATALOG_FILE)} is damaged: ` +
        `the ${fact.kind} fact ${fact.key} does not match its checksum. ${remedy}.`,
    );
  }
  return { name: factPath(fact.kind, fact.sha256), bytes: fact.body };
}

/** The facts, with each asset once after the first `file` fact that names it. */
export function* shardMembers(
  catalog: Catalog,
  facts: Iterable<StoredFact>,
  withText: boolean,
  keptAsset?: (digest: string) => Buffer | undefined,
): Generator<Member> {
  const assets = new Set<string>();
  for (const fact of facts) {
    yield factMember(catalog, fact, withText);
    const digest: string | undefined =
      fact.kind === "file" ? JSON.parse(fact.body.toString()).asset?.sha256 : undefined;
    if (digest === undefined || assets.has(digest)) continue;
    assets.add(digest);
    yield {
      name: assetPath(digest),
      bytes: keptAsset?.(digest) ?? readAsset(catalog.work, digest, fact.key),
    };
  }
}

function readAsset(work: string, digest: string, key: string): Buffer {
  const path = assetFile(work, digest);
  const bytes = existsSync(path) ? readFileSync(path) : undefined;
  if (bytes && sha256(bytes) === digest) return bytes;
  // commons fetches again what is absent.
  rmSync(path, { force: true });
  const fault = bytes ? "was damaged, and has been removed" : "is gone";
  throw new InputError(
    `${path}, the photo of ${key}, ${fault}. ` +
      `Run "wiki commons --work ${shellWord(work)}" to download it again, and then repeat this command.`,
  );
}
