import { jobLanguages } from "../../catalog/languages.js";
import {
  deleteLanglinks,
  hasWantedAfter,
  langlinksOf,
  openRound,
  putLanglink,
  roundOf,
  wantLanglinks,
} from "../../catalog/pages.js";
import { furtherLanguages } from "../../model/languages.js";
import { numberSet } from "../../system/number-set.js";
import { dropScans, savedScan } from "../../work/checkpoints.js";
import type { StepContext } from "../../work/context.js";
import { type Note, note } from "../../work/notes.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { scanTable } from "../../work/table-scan.js";
import { lackingDump, langlinksRole } from "./dump-files.js";
import { LANGLINKS_TABLE, type LanglinksResult, type LanglinksScan } from "./langlinks-reader.js";
import type { LanglinksLookup, LanglinksSource } from "./source.js";

function roundsDoneNote(language: string): Note<number> {
  return note("articles", langlinksRole(language));
}

/** Set where the job holds only the links to en, de, fr and es. */
function narrowNote(language: string): Note<true> {
  return note("articles", `${langlinksRole(language)} in four languages`);
}

/** One language's langlinks dump. It is read only for pages without an item, in rounds as a snapshot is. */
export class LanglinksDump implements LanglinksSource {
  private readonly role: string;

  constructor(
    private readonly context: StepContext,
    private readonly language: string,
    private readonly inputs: Record<string, PinnedInput | undefined>,
  ) {
    this.role = langlinksRole(language);
  }

  static forget({ catalog }: StepContext, language: string): void {
    deleteLanglinks(catalog, language);
    roundsDoneNote(language).clear(catalog);
    narrowNote(language).clear(catalog);
  }

  /** Lets the dump be read again, where the job has a language that was not kept of it. */
  widen(): void {
    const { catalog, step } = this.context;
    const isTooNarrow =
      narrowNote(this.language).get(catalog) && furtherLanguages(jobLanguages(catalog)).length > 0;
    if (!isTooNarrow || !this.isAtHand) return;
    catalog.transaction(() => {
      LanglinksDump.forget(this.context, this.language);
      dropScans(catalog, step, this.role);
    });
  }

  private get isAtHand(): boolean {
    return this.inputs[this.role]?.isOnDisk ?? false;
  }

  get hasWork(): boolean {
    return this.isAtHand && hasWantedAfter(this.context.catalog, "langlinks", this.language, this.roundsDone);
  }

  lookUp(pageid: number): LanglinksLookup {
    const { catalog } = this.context;
    wantLanglinks(catalog, this.language, pageid);
    const round = roundOf(catalog, "langlinks", this.language, pageid);
    if (round && round <= this.roundsDone) {
      return { status: "found", titles: langlinksOf(catalog, this.language, pageid) };
    }
    return this.isAtHand
      ? { status: "pending" }
      : { status: "failed", ...lackingDump("its langlinks", this.role) };
  }

  async readRound(): Promise<void> {
    const { context, language, role } = this;
    const { catalog, step } = context;
    const round = this.roundsDone + 1;
    const purpose = `round ${round}`;
    const isNew = !savedScan(catalog, { step, role, purpose });
    const pages = numberSet(
      Uint32Array.from(openRound<number>(catalog, "langlinks", language, round, isNew)),
    );
    await scanTable<LanglinksScan, LanglinksResult, { hasEnded: boolean }>(context, {
      input: this.inputs[role] as PinnedInput,
      table: LANGLINKS_TABLE,
      purpose,
      stage: `reading the langlinks of ${language}.wikipedia`,
      reader: new URL("./langlinks-reader.js", import.meta.url),
      params: ({ columns }) => ({ columns, pages }),
      initial: { hasEnded: false },
      accept({ links }) {
        for (const link of links) putLanglink(catalog, language, ...link);
      },
    });
    roundsDoneNote(language).set(catalog, round);
  }

  private get roundsDone(): number {
    return roundsDoneNote(this.language).get(this.context.catalog) ?? 0;
  }
}
