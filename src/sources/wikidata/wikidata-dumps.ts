import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Cache, CacheSource } from "../../cache/cache.js";
import { jobLanguages } from "../../catalog/languages.js";
import { dumpOf, type InputFile, type Inputs } from "../../inputs/inputs-file.js";
import { identify, type Pin } from "../../inputs/pins.js";
import { type Contents, holds, NO_CONTENTS } from "../../model/item.js";
import { furtherLanguages } from "../../model/languages.js";
import { readNumbers } from "../../system/checked-file.js";
import { InputError } from "../../system/errors.js";
import { type NumberSet, numberSet } from "../../system/number-set.js";
import { dropScan, dropScans, savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import type { Job } from "../../work/job.js";
import { getPin, identifying } from "../../work/pin-store.js";
import { PinnedInput } from "../../work/pinned-inputs.js";
import { type IsEnough, SideFile, type SideFileKind } from "../../work/side-files.js";
import { firstPass } from "./first-pass.js";
import { INDEX_FORMAT } from "./index-frame.js";
import { contentsOfIndex, INDEX_FILE, ItemIndex } from "./item-index.js";
import { ItemSource } from "./item-source.js";
import { readRedirectTables, removeScratchFiles } from "./redirect-tables.js";
import { REDIRECTS_FILE, REDIRECTS_FORMAT, Redirects } from "./redirects.js";

/** In the order in which they are read. */
export const WIKIDATA_ROLES = ["wikidata_redirects", "wikidata_pages", "wikidata"] as const;
export type WikidataRole = (typeof WIKIDATA_ROLES)[number];

export const TABLE_ROLES = ["wikidata_redirects", "wikidata_pages"] as const;
/** A pass that only makes the index again. Any step may need one. */
const INDEX_PASS = { role: "wikidata", purpose: "index" };

export const INDEX: SideFileKind = {
  name: INDEX_FILE,
  format: INDEX_FORMAT,
  async verify(path, signal) {
    const index = new ItemIndex(path);
    try {
      for (const frame of index.frames) {
        index.verify(frame);
        await nextTurn();
        signal.throwIfAborted();
      }
    } finally {
      index.close();
    }
  },
  replaces: (path, other) => holds(contentsOfIndex(path)) && !holds(contentsOfIndex(other)),
};

export function indexWith(needs: Contents): IsEnough {
  return (path) => holds(contentsOfIndex(path), needs);
}

export const REDIRECTS: SideFileKind = {
  name: REDIRECTS_FILE,
  format: REDIRECTS_FORMAT,
  verify: (path) => readNumbers(path, REDIRECTS_FORMAT),
};

export interface Wanted {
  items: NumberSet;
  titles: NumberSet;
}

/** The file in a role, if it is on the disk and is the very one that import read. */
export async function importedDump(
  job: Job,
  role: WikidataRole,
  file: InputFile | undefined,
  cache?: Cache,
): Promise<Pin | undefined> {
  if (!file || !existsSync(file.path)) return undefined;
  const imported = getPin(job.catalog, "import", role);
  const pin = await identify(identifying(job, cache), role, file, imported);
  if (pin.sha256 === imported?.sha256) return pin;
  job.report.warn(`${file.path} is not the "${role}" dump that import read, so it is not used.`);
  return undefined;
}

/**
 * Wikidata's three dumps, and the two side files that stand in for them once they are read. A side file that
 * is gone, damaged or lacks what is needed is made again, if its dumps are at hand.
 */
export class WikidataDumps {
  private readonly indexFile: SideFile;
  private readonly redirectsFile: SideFile;
  private loaded?: Redirects;

  private constructor(
    private readonly context: StepContext,
    sourceOf: (role: WikidataRole) => CacheSource,
    /** Asked only when a side file is not enough. */
    private readonly atHand: (role: WikidataRole) => Promise<PinnedInput | undefined>,
    cache?: Cache,
  ) {
    this.indexFile = new SideFile(context, INDEX, [sourceOf("wikidata")], cache);
    this.redirectsFile = new SideFile(context, REDIRECTS, TABLE_ROLES.map(sourceOf), cache);
  }

  static ofImport(
    context: StepContext,
    inputs: Record<WikidataRole, PinnedInput>,
    cache?: Cache,
  ): WikidataDumps {
    // Import settles every item for good, so it cannot leave one for a call that has the dump.
    const atHand = async (role: WikidataRole): Promise<PinnedInput> => {
      if (inputs[role].isOnDisk) return inputs[role];
      throw dumpNeeded(context, role);
    };
    return new WikidataDumps(context, (role) => inputs[role], atHand, cache);
  }

  /** For a later step, which may have the dumps or not. */
  static afterImport(context: StepContext, inputs: Inputs, cache?: Cache): WikidataDumps {
    const sourceOf = (role: WikidataRole): CacheSource => {
      const { probe, sha256 } = getPin(context.catalog, "import", role) as Pin;
      return { probe, digest: async () => sha256 as string };
    };
    const atHand = async (role: WikidataRole): Promise<PinnedInput | undefined> => {
      const pin = await importedDump(context, role, dumpOf(inputs[role]), cache);
      return pin && new PinnedInput(context, pin, { isTrusted: true, owner: "import" });
    };
    return new WikidataDumps(context, sourceOf, atHand, cache);
  }

  async redirects(): Promise<Redirects> {
    while (!this.loaded) {
      await this.provideRedirects();
      try {
        this.loaded = await Redirects.load(this.context.work);
      } catch (error) {
        if (!this.redirectsFile.discardFor(error)) throw error;
      }
    }
    return this.loaded;
  }

  /**
   * For import: provides the index. Where that takes a pass over the dump, the pass keeps the wanted items on
   * its way, and this returns true.
   */
  async readWanted(wanted: Wanted, needs: Contents): Promise<boolean> {
    const { catalog, step } = this.context;
    // A pass that has begun is finished, even if another run has filled the cache meanwhile.
    const earlier = savedScan(catalog, { step, role: "wikidata" });
    if (earlier?.done) return true;
    if (!earlier && (await this.findIndex(needs))) return false;
    if (!earlier) this.removeIndex();
    const input = await this.required("wikidata");
    await firstPass(this.context, {
      ...wanted,
      input,
      index: this.indexFile,
      redirects: await this.redirects(),
    });
    return true;
  }

  /** `use` must be able to go on from any commit: it is called again when it has met damage. */
  async withItems(use: (source: ItemSource) => Promise<void>, asked = NO_CONTENTS): Promise<void> {
    const hasFurtherLanguages = furtherLanguages(jobLanguages(this.context.catalog)).length > 0;
    const needs: Contents = hasFurtherLanguages ? { ...asked, languages: "all" } : asked;
    const redirects = await this.redirects();
    for (;;) {
      const path = (await this.provideIndex(needs)) ? this.indexFile.path : undefined;
      let source: ItemSource | undefined;
      try {
        source = new ItemSource(this.context, redirects, path, () => this.atHand("wikidata"));
        return await use(source);
      } catch (error) {
        if (!this.indexFile.discardFor(error)) throw error;
      } finally {
        source?.close();
      }
    }
  }

  async share(): Promise<void> {
    await this.redirectsFile.share();
    await this.indexFile.share();
  }

  private async provideRedirects(): Promise<void> {
    const { context, redirectsFile } = this;
    const found = await redirectsFile.find();
    if (found === "cache") context.report.info("took the item redirects from the cache");
    if (!found) {
      const redirectTable = await this.required("wikidata_redirects");
      const pageTable = await this.required("wikidata_pages");
      const redirects = await readRedirectTables(context, redirectTable, pageTable);
      redirectsFile.remove();
      await redirects.save(context.work);
      await redirectsFile.noteWhole();
    }
    // The checkpoints go before the files that they count.
    for (const role of TABLE_ROLES) dropScans(context.catalog, context.step, role);
    removeScratchFiles(context.work);
  }

  private async findIndex(needs: Contents): Promise<boolean> {
    const { context, indexFile } = this;
    const found = await indexFile.find(indexWith(needs));
    if (found) dropScan(context.catalog, INDEX_PASS);
    if (found === "cache") context.report.info("took the index of the Wikidata dump from the cache");
    if (!found && indexFile.seemsAtHand())
      context.report.info("the index of Wikidata lacks languages or properties, so the dump is read again");
    return found !== undefined;
  }

  /** Returns false if there is no index, and no dump to make one from. */
  private async provideIndex(needs: Contents): Promise<boolean> {
    const { context } = this;
    if (await this.findIndex(needs)) return true;
    const input = await this.atHand("wikidata");
    if (!input) return false;
    if (!savedScan(context.catalog, { step: context.step, ...INDEX_PASS })) this.removeIndex();
    const none = numberSet([]);
    const redirects = await this.redirects();
    await firstPass(context, {
      ...INDEX_PASS,
      input,
      index: this.indexFile,
      redirects,
      items: none,
      titles: none,
    });
    dropScan(context.catalog, INDEX_PASS);
    return true;
  }

  private removeIndex(): void {
    dropScan(this.context.catalog, INDEX_PASS);
    this.indexFile.remove();
  }

  private async required(role: WikidataRole): Promise<PinnedInput> {
    const input = await this.atHand(role);
    if (input) return input;
    throw dumpNeeded(this.context, role);
  }
}

export function dumpNeeded({ catalog, step }: Job, role: WikidataRole): InputError {
  return new InputError(
    `${step} still needs the "${role}" dump (${getPin(catalog, "import", role)?.path}), ` +
      "which was not found. Put it back, name it in inputs.json, and run the same command again.",
  );
}
