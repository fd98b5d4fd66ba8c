import { classFacts, peakIdentities, taggedItemFacts } from "../catalog/handover.js";
import { inLargeChunks, writeAtomically } from "../system/files.js";
import { checkedOutputFile, refuseOtherContent } from "../system/output-file.js";
import { readImported } from "../work/job.js";

export interface CandidatesOptions {
  work: string;
  out: string;
  signal?: AbortSignal;
}

export interface CandidatesResult {
  out: string;
  classes: number;
  subjects: number;
  peaks: number;
}

/** Writes what a producer selects from, as JSON Lines. */
export async function writeCandidates({ work, out, signal }: CandidatesOptions): Promise<CandidatesResult> {
  const target = checkedOutputFile("--out", out, work);
  refuseOtherContent("--out", target, work, /^\{\s*"(class|subject|peak|entity)"/);
  return readImported(work, async (catalog) => {
    const result = { out, classes: 0, subjects: 0, peaks: 0 };
    function* lines(): Generator<string> {
      for (const { body } of classFacts(catalog)) yield line("classes", `"class":${body.trimEnd()}`);
      for (const { body } of taggedItemFacts(catalog)) yield line("subjects", `"subject":${body.trimEnd()}`);
      for (const { identity, links, body } of peakIdentities(catalog)) {
        yield line(
          "peaks",
          `"peak":${JSON.stringify(identity)},"links":${links},"entity":${body?.trimEnd() ?? null}`,
        );
      }
    }
    function line(sort: "classes" | "subjects" | "peaks", members: string): string {
      signal?.throwIfAborted();
      result[sort]++;
      return `{${members}}\n`;
    }
    await writeAtomically(target, inLargeChunks(lines()));
    return result;
  });
}
