import { createReadStream, existsSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { asBuffer, Uint32List, uint32sOf } from "../../system/bytes.js";
import { type NumberSet, numberSet } from "../../system/number-set.js";
import type { StepContext } from "../../work/context.js";
import type { PinnedInput } from "../../work/pinned-inputs.js";
import { scanTable } from "../../work/table-scan.js";
import { PAGE_TABLE, type PageItemScan, type PageItems, REDIRECT_TABLE } from "./redirect-reader.js";
import { ListedItems, PairMap, Redirects } from "./redirects.js";

interface TableState {
  /** Of the file of pairs. */
  length: number;
  itemsLength: number;
  time?: string;
  hasEnded: boolean;
}

function scratchFiles(work: string, role: string): Record<"length" | "itemsLength", string> {
  return { length: join(work, `${role}.pairs`), itemsLength: join(work, `${role}.items`) };
}

export function removeScratchFiles(work: string): void {
  for (const role of ["wikidata_redirects", "wikidata_pages"]) {
    for (const path of Object.values(scratchFiles(work, role))) rmSync(path, { force: true });
  }
}

/**
 * Joins the `redirect` table, which names a target by page id, to the `page` table, which names that page's
 * item.
 */
export async function readRedirectTables(
  context: StepContext,
  redirectTable: PinnedInput,
  pageTable: PinnedInput,
): Promise<Redirects> {
  const targets = await readTable(context, redirectTable, REDIRECT_TABLE);
  const redirectPages = numberSet(targets.pairs.filter((_, at) => at % 2 === 0));
  const names = await readTable(context, pageTable, PAGE_TABLE, redirectPages);
  const targetOfPage = PairMap.of(targets.pairs);
  const pairs = new Uint32List();
  for (let at = 0; at < names.pairs.length; at += 2) {
    pairs.push(names.pairs[at + 1]);
    pairs.push(targetOfPage.get(names.pairs[at]) as number);
  }
  const listed = new ListedItems(Number(names.time?.slice(0, "20261201".length) ?? 0));
  const itemsFile = scratchFiles(context.work, pageTable.role).itemsLength;
  // Without the list, an item that the JSON dump lacks is simply missing.
  if (existsSync(itemsFile))
    for await (const bytes of createReadStream(itemsFile)) listed.add(uint32sOf(bytes));
  return new Redirects(PairMap.of(pairs.toArray()), listed);
}

async function readTable(
  context: StepContext,
  input: PinnedInput,
  table: typeof PAGE_TABLE,
  pages?: NumberSet,
): Promise<{ pairs: Uint32Array; time?: string }> {
  const files = scratchFiles(context.work, input.role);
  const { time } = await scanTable<PageItemScan, PageItems, TableState, keyof typeof files>(context, {
    input,
    table,
    stage: `reading the ${table.name} table`,
    reader: new URL("./redirect-reader.js", import.meta.url),
    params: ({ columns }) => ({ columns, table, pages }),
    initial: { length: 0, itemsLength: 0, hasEnded: false },
    files,
    accept(result, scanning) {
      scanning.files.length.append(asBuffer(result.pairs));
      scanning.files.itemsLength.append(asBuffer(result.items));
      if (result.time > (scanning.state.time ?? "")) scanning.state.time = result.time;
    },
  });
  return { pairs: uint32sOf(await readFile(files.length)), time };
}
