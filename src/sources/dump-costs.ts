import { existsSync } from "node:fs";
import { describeDecompressor } from "../dumps/decompressor.js";
import { openDump } from "../dumps/open.js";
import type { InputFile } from "../inputs/inputs-file.js";
import type { Job } from "../work/job.js";
import type { Estimate } from "../work/step.js";
import { DUMP_BYTES_A_CORE_SECOND } from "./estimates.js";

export interface ReadingCost extends Required<Pick<Estimate, "seconds" | "reads">> {
  bytes: number;
}

/** What it takes to scan these dumps. Only Wikidata's JSON is a gzip that threads can share. */
export async function costOfReading(
  job: Job,
  files: InputFile[],
  hasManyMembers = false,
): Promise<ReadingCost> {
  const cost: ReadingCost = { seconds: 0, reads: [], bytes: 0 };
  const { bz2, gzipMembers, gzipStream } = DUMP_BYTES_A_CORE_SECOND;
  const gzipRate = hasManyMembers ? job.threads * gzipMembers : gzipStream;
  for (const { path } of files.filter((file) => existsSync(file.path))) {
    const dump = await openDump(path);
    const bytes = dump.size;
    cost.seconds += bytes / (dump.compression === "bz2" ? job.threads * bz2 : gzipRate);
    cost.bytes += bytes;
    cost.reads.push({ path, bytes, decompressor: await describeDecompressor(dump, job.decompressor) });
  }
  return cost;
}
