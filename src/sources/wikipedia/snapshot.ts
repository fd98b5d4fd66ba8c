import { basename } from "node:path";
import type { Cache } from "../../cache/cache.js";
import {
  deletePages,
  hasWantedAfter,
  markFoundTitles,
  openRound,
  pageNamed,
  roundOf,
} from "../../catalog/pages.js";
import type { Pin } from "../../inputs/pins.js";
import { tidyTitle, titleHash } from "../../model/titles.js";
import { counted } from "../../model/units.js";
import { sha256 } from "../../system/digest.js";
import { InputError } from "../../system/errors.js";
import { numberSet } from "../../system/number-set.js";
import { dropScans } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { type Note, note } from "../../work/notes.js";
import { dropPin, listPins } from "../../work/pin-store.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { Chunk } from "./chunk.js";
import { type ChunkNames, gapIn } from "./chunk-names.js";
import { snapshotPins, snapshotRole } from "./dump-files.js";
import type { Lookup, Pages } from "./source.js";

interface Rounds {
  roundsOpened: number;
  roundsDone: number;
  /** Why a title that was not found cannot be called missing. */
  doubt?: string;
}

function roundsNote(language: string): Note<Rounds> {
  return note("articles", language);
}

/**
 * One language's snapshot, which is scanned in rounds: again only when it has gained wanted titles, and only
 * the chunks that have one.
 */
export class Snapshot implements Pages {
  private readonly rounds: Rounds;
  /** A chunk that a round needs and this call does not have. */
  private lacking?: string;
  private digest?: string;

  constructor(
    private readonly context: StepContext,
    readonly language: string,
    private readonly inputs: Record<string, PinnedInput | undefined>,
    private readonly cache?: Cache,
  ) {
    this.rounds = roundsNote(language).get(context.catalog) ?? { roundsOpened: 0, roundsDone: 0 };
  }

  static forget({ catalog, step }: StepContext, language: string): void {
    for (const { role } of snapshotPins(listPins(catalog, step), language)) dropScans(catalog, step, role);
    deletePages(catalog, language);
    roundsNote(language).clear(catalog);
  }

  /** Forgets it and its files. */
  static unpin(context: StepContext, language: string): void {
    const { catalog, step } = context;
    catalog.transaction(() => {
      Snapshot.forget(context, language);
      for (const { role } of snapshotPins(listPins(catalog, step), language)) dropPin(catalog, step, role);
    });
  }

  get isRead(): boolean {
    return this.rounds.roundsDone > 0;
  }

  get hasWork(): boolean {
    if (this.lacking) return false;
    return (
      !this.isRead ||
      hasWantedAfter(this.context.catalog, "wanted_titles", this.language, this.rounds.roundsDone)
    );
  }

  /**
   * The proof that something was looked for in all of it. Chunks are named by the digest of their sorted
   * digests, a line each.
   */
  proof(requested: string): object {
    if (!this.digest) {
      const digests = this.pins().map((pin) => pin.sha256 as string);
      this.digest = digests.length === 1 ? digests[0] : sha256(`${digests.sort().join("\n")}\n`);
    }
    return { complete_snapshots: { [`wikipedia:${this.language}`]: this.digest }, requested };
  }

  lookUp(title: string): Lookup {
    const { catalog } = this.context;
    const { roundsDone, doubt } = this.rounds;
    const round = roundOf(catalog, "wanted_titles", this.language, title) ?? Number.POSITIVE_INFINITY;
    if (round > roundsDone) {
      if (!this.lacking) return { status: "pending" };
      const dump = `the "${snapshotRole(this.language, 0)}" snapshot (${this.lacking})`;
      return failed("needs_dump", `Looking it up needs ${dump}. Run wiki articles again with that dump.`);
    }
    const page = pageNamed(catalog, this.language, tidyTitle(title));
    if (page) return page.reason ? failed(page.reason, page.detail as string) : { status: "found", page };
    return doubt ? failed("absence_unproven", `It was not found, but ${doubt}.`) : { status: "missing" };
  }

  /** Looks for the titles that have been wanted since the last round. */
  async readRound(): Promise<void> {
    const { context, language } = this;
    const { catalog, report } = context;
    const number = this.rounds.roundsDone + 1;
    const titles = catalog.transaction(() => {
      const wanted = openRound<string>(
        catalog,
        "wanted_titles",
        language,
        number,
        this.rounds.roundsOpened < number,
      );
      const hashes = numberSet(Uint32Array.from(wanted, (title) => titleHash("", tidyTitle(title))));
      this.save({ roundsOpened: number });
      return hashes;
    });
    const pins = this.pins();
    const read: ReadChunk[] = [];
    for (const [at, pin] of pins.entries()) {
      const which = pins.length > 1 ? `, chunk ${at + 1} of ${pins.length}` : "";
      const stage = `reading ${language}.wikipedia${number > 1 ? " again" : ""}${which}`;
      const chunk = new Chunk(context, language, pin, this.inputs[pin.role], this.cache);
      const names = await chunk.read({ number, titles, stage });
      if (names) read.push({ ...names, path: pin.path, hashes: new Uint32Array() });
      else this.lacking ??= pin.path;
    }
    if (this.lacking) return;
    if (read.every(({ records }) => records === 0)) {
      for (const { role } of pins) this.inputs[role]?.markDamaged();
      throw new InputError(`${read[0].path} has no record. Give the whole "${language}" snapshot.`);
    }
    const doubt = doubtAbout(language, read);
    if (number === 1 && doubt) {
      report.warn(
        `Titles that are not found are recorded as failures rather than as missing, because ${doubt}.`,
      );
    }
    catalog.transaction(() => {
      markFoundTitles(catalog, language, number);
      this.save({ roundsDone: number, doubt });
    });
  }

  private pins(): Pin[] {
    const pins = snapshotPins(listPins(this.context.catalog, this.context.step), this.language);
    return pins.sort((a, b) => a.role.length - b.role.length);
  }

  private save(change: Partial<Rounds>): void {
    roundsNote(this.language).set(this.context.catalog, Object.assign(this.rounds, change));
  }
}

type ReadChunk = ChunkNames & { path: string };

function failed(reason: string, detail: string): Lookup {
  return { status: "failed", reason, detail };
}

function doubtAbout(language: string, chunks: ReadChunk[]): string | undefined {
  const stranger = chunks.find(({ records, hasLanguage }) => records > 0 && !hasLanguage);
  if (stranger)
    return `no record of ${basename(stranger.path)}, which is given for "${language}", is in that language`;
  const anonymous = chunks.reduce((sum, chunk) => sum + chunk.anonymous, 0);
  if (anonymous > 0) return `${counted(anonymous, "line")} of the "${language}" snapshot could not be read`;
  const gap = gapIn(chunks);
  return gap && `the files of the "${language}" snapshot have a gap: they lack ${gap}`;
}
