import { readFile, rm } from "node:fs/promises";
import type { Cache } from "../../cache/cache.js";
import { putPage } from "../../catalog/pages.js";
import { addTally, checkTally, emptyTally, type LineTally } from "../../dumps/json-lines.js";
import type { Pin } from "../../inputs/pins.js";
import { asBuffer, uint32sOf } from "../../system/bytes.js";
import { hasNumber, type NumberSet } from "../../system/number-set.js";
import { dropScan, type ScanName, savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { resumeScan } from "../../work/resumable-scan.js";
import { SideFile } from "../../work/side-files.js";
import {
  type ChunkNames,
  memberNumber,
  NAMES_HEADER,
  namesFile,
  readNames,
  writeNames,
} from "./chunk-names.js";
import type { PageResult, PageScan } from "./page-reader.js";

interface ChunkState {
  tally: LineTally;
  hasLanguage: boolean;
  /** Of the hashes gathered so far. It stays 0 in a scan of a chunk whose names are known. */
  namesLength: number;
}

/** One scan for the titles that have been wanted since the one before. */
export interface Round {
  number: number;
  titles: NumberSet;
  stage: string;
}

/** One file of a snapshot. */
export class Chunk {
  private readonly names: SideFile;
  /** Where the hashes gather until the chunk has proved whole. */
  private readonly uncheckedPath: string;

  constructor(
    private readonly context: StepContext,
    private readonly language: string,
    readonly pin: Pin,
    /** Absent once it is gone from inputs.json. */
    private readonly input: PinnedInput | undefined,
    cache?: Cache,
  ) {
    const source = input ?? { probe: pin.probe, digest: async () => pin.sha256 ?? "" };
    this.names = new SideFile(context, namesFile(pin.role, language), [source], input && cache);
    this.uncheckedPath = `${this.names.path}.unchecked`;
  }

  /**
   * Keeps the pages with a wanted title. Gives undefined if that takes a scan, and the file is not at hand.
   */
  async read(round: Round): Promise<ChunkNames | undefined> {
    const { context, input } = this;
    const name: ScanName = { step: context.step, role: this.pin.role, purpose: `round ${round.number}` };
    const earlier = savedScan<ChunkState>(context.catalog, name);
    const isNaming = earlier !== undefined && !earlier.done && earlier.state.namesLength > 0;
    const known = isNaming ? undefined : await this.knownNames();
    const hasWanted = !earlier?.done && known?.hashes.some((hash) => hasNumber(round.titles, hash));
    if (known && !hasWanted) context.report.detail(`${name.role} has no title that is still wanted`);
    else if (!input?.isOnDisk) return undefined;
    else {
      // The names are lost, so the scan must see every record again.
      if (!known && !isNaming) dropScan(context.catalog, name);
      await this.scan(input, round, name.purpose, !known);
    }
    await rm(this.uncheckedPath, { force: true });
    const names = known ?? (await readNames(this.names.path));
    await this.names.share();
    return names;
  }

  private async knownNames(): Promise<ChunkNames | undefined> {
    while (await this.names.find()) {
      try {
        return await readNames(this.names.path);
      } catch (error) {
        if (!this.names.discardFor(error)) throw error;
      }
    }
    return undefined;
  }

  private async scan(
    input: PinnedInput,
    round: Round,
    purpose: string | undefined,
    isNaming: boolean,
  ): Promise<void> {
    const { context, language, names, uncheckedPath } = this;
    const members: number[] = [];
    await resumeScan<PageScan, PageResult, ChunkState, "namesLength">(context, {
      input,
      purpose,
      stage: round.stage,
      reader: new URL("./page-reader.js", import.meta.url),
      delimiter: "\n",
      params: { language, titles: round.titles },
      initial: { tally: emptyTally(), hasLanguage: false, namesLength: 0 },
      files: { namesLength: uncheckedPath },
      onMember(member) {
        const number = memberNumber(member);
        if (number !== undefined) members.push(number);
      },
      accept(result, { dump, state, files: { namesLength: hashes } }) {
        for (const found of result.pages) putPage(context.catalog, language, found.page, found.names);
        // The room for a header tells that this scan gathers names.
        if (isNaming && hashes.length === 0) hashes.append(asBuffer(new Uint32Array(NAMES_HEADER)));
        if (isNaming) hashes.append(asBuffer(result.names));
        addTally(state.tally, result.tally);
        state.hasLanguage ||= result.hasLanguage;
        checkTally(dump, state.tally, "an Enterprise HTML snapshot", false);
      },
      async finish({ dump, state: { tally, hasLanguage } }) {
        checkTally(dump, tally, "an Enterprise HTML snapshot", true);
        if (!isNaming) return;
        const hashes = uint32sOf(await readFile(uncheckedPath)).subarray(NAMES_HEADER);
        names.remove();
        await writeNames(names.path, { ...tally, hasLanguage, members, hashes });
        await names.noteWhole();
      },
    });
  }
}
