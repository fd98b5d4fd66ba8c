import { availableParallelism } from "node:os";
import { Cache } from "../../cache/cache.js";
import { describeDecompressor } from "../../dumps/decompressor.js";
import { checkJsonDump } from "../../dumps/json-lines.js";
import { openWholeDump } from "../../dumps/open.js";
import { checkNamed, fingerprintOf, probeOf } from "../../inputs/file-identity.js";
import { dumpOf, type InputFile, readInputs, requiredInput } from "../../inputs/inputs-file.js";
import { ALL_LANGUAGES, FULL_CONTENTS } from "../../model/item.js";
import { explained, InputError } from "../../system/errors.js";
import { Reporter } from "../../system/progress.js";
import type { StepOptions } from "../../work/options.js";
import { type Part, preparePart, type Reading } from "./part.js";
import type { Preparation } from "./preparation.js";

export interface PrepareOptions extends Omit<StepOptions, "work" | "restart"> {
  /** The path of inputs.json. */
  inputs: string;
  cache: string;
  part?: Part;
  /** Read the dump again where the cache's index or parts lack properties. */
  reindex?: boolean;
}

export interface PrepareResult extends Reading {
  step: "prepare";
  cache: string;
  part?: number;
  parts?: number;
}

/** Fills a cache from Wikidata's dumps, or does one part of that. It is no step of a job. */
export async function prepare(options: PrepareOptions): Promise<PrepareResult> {
  const { cache, part, onProgress } = options;
  const report = new Reporter("prepare", onProgress);
  try {
    const inputs = readInputs({ work: cache, inputs: options.inputs }, (text) => report.warn(text));
    const file = dumpOf(requiredInput(inputs, "wikidata"));
    if (!file) {
      throw new InputError(
        `${inputs.source} names an API for "wikidata", and only a dump can be prepared. ` +
          "A job that uses the APIs does not need wiki prepare. " +
          "To download the dumps, run wiki fetch --source dumps.",
      );
    }
    const preparation = await open(file, options, report);
    if (part) {
      const reading = await preparePart(preparation, part);
      return { step: "prepare", cache, part: part.number, parts: part.of, ...reading };
    }
    // A part does not wait for SQLite and the driver to load.
    const { prepareWhole } = await import("./whole.js");
    return { step: "prepare", cache, ...(await prepareWhole(preparation, inputs, onProgress)) };
  } catch (error) {
    throw explained(error, cache);
  }
}

async function open(file: InputFile, options: PrepareOptions, report: Reporter): Promise<Preparation> {
  const { decompressor, reserve } = options;
  const { dump, fingerprint } = await checkNamed(file, async (path) => {
    const opened = { fingerprint: fingerprintOf(path), dump: await openWholeDump(path) };
    await checkJsonDump(opened.dump, "a Wikidata JSON dump");
    return opened;
  });
  report.detail(`${dump.path} (${dump.compression}) with ${await describeDecompressor(dump, decompressor)}`);
  const cache = new Cache(options.cache);
  cache.create();
  return {
    dump,
    fingerprint,
    probe: await probeOf(dump.path),
    knownDigest: file.sha256 ?? cache.digestOf(fingerprint),
    cache,
    needs: options.reindex ? FULL_CONTENTS : ALL_LANGUAGES,
    threads: options.threads ?? availableParallelism(),
    decompressor,
    reserve,
    signal: options.signal ?? new AbortController().signal,
    report,
  };
}
