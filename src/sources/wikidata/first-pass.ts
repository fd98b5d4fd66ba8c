import { jobLanguages } from "../../catalog/languages.js";
import { addTally, checkTally, emptyTally, type LineTally } from "../../dumps/json-lines.js";
import { FULL_CONTENTS } from "../../model/item.js";
import { hasNumber, type NumberSet } from "../../system/number-set.js";
import type { StepContext } from "../../work/context.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { resumeScan } from "../../work/resumable-scan.js";
import type { SideFile } from "../../work/side-files.js";
import { appendFrame, appendTrailer } from "./index-frame.js";
import { ITEM_SCAN, type ItemResult, type ItemScan, indexOnly } from "./item-reader.js";
import { storeItem } from "./item-source.js";
import type { Redirects } from "./redirects.js";

interface PassState {
  indexLength: number;
  tally: LineTally;
}

export interface Pass {
  input: PinnedInput;
  index: SideFile;
  redirects: Redirects;
  items: NumberSet;
  /** Hashes of the sitelinks that tags may name. */
  titles: NumberSet;
  purpose?: string;
}

/** Reads the whole dump once: keeps the wanted items, and writes the index. */
export async function firstPass(context: StepContext, pass: Pass): Promise<void> {
  const { input, index, redirects, items, titles, purpose } = pass;
  await resumeScan<ItemScan, ItemResult, PassState, "indexLength">(context, {
    ...ITEM_SCAN,
    input,
    purpose,
    stage: "reading Wikidata",
    params: { ...indexOnly(), items, titles, languages: jobLanguages(context.catalog) },
    initial: { indexLength: 0, tally: emptyTally() },
    files: { indexLength: index.path },
    accept({ found, frame, tally }, { dump, state, files }) {
      for (const item of found) storeItem(context, redirects, item, hasNumber(items, item.id));
      appendFrame(files.indexLength, frame, FULL_CONTENTS);
      addTally(state.tally, tally);
      checkTally(dump, state.tally, "a Wikidata JSON dump", false);
    },
    async finish({ dump, state: { tally }, files: { indexLength: file } }) {
      checkTally(dump, tally, "a Wikidata JSON dump", true);
      appendTrailer(file, dump, tally.anonymous);
      await index.noteWhole();
    },
  });
}
