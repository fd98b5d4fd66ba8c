import { ProgramError, programOutput } from "../system/programs.js";
import type { DecodeOptions } from "./dump.js";
import { joined } from "./records.js";

// One child decodes a run of blocks, yet a record's span names single ones. So a tiny stream follows each
// block, and its content shows in the output where the block ended. No UTF-8 text holds these bytes.
const MARK = Buffer.from("f7c1e09a5d3b8c42a6ff17d09e64b3c8", "hex");
const MARK_STREAM = Buffer.from(
  "425a68393141592653598e9cd7100000072f7f8080000810000002040000040011010008002040400040" +
    "000080a0002208c4c83ca14c001342f3aa902f67dd04fc5dc914e142423a735c40",
  "hex",
);

const ENVIRONMENT = {
  // For each block lbzip2 jumps about in a new table of megabytes. glibc is to keep those, in huge pages.
  GLIBC_TUNABLES: [
    "glibc.malloc.mmap_threshold=32000000",
    "glibc.malloc.trim_threshold=64000000",
    "glibc.malloc.hugetlb=1",
  ].join(":"),
  // lbzip2 would take further flags from these.
  LBZIP2: undefined,
  BZIP2: undefined,
  BZIP: undefined,
};

/**
 * The content of each of the wrapped blocks, from one child. A block comes only once lbzip2 has gone on past
 * it, and so has checked it. Throws ProgramError.
 */
export async function* lbzip2Blocks(
  program: string,
  wrapped: Buffer[],
  { threads = 1, signal }: DecodeOptions,
): AsyncGenerator<Buffer> {
  const input = [Buffer.concat(wrapped.flatMap((block) => [block, MARK_STREAM]))];
  const flags = ["-dc", "-n", String(Math.max(1, threads))];
  let count = 0;
  for await (const block of beforeMarks(programOutput(program, flags, { input, signal, env: ENVIRONMENT }))) {
    if (++count > wrapped.length) break;
    yield block;
  }
  if (count !== wrapped.length)
    throw new ProgramError(program, null, 0, "its output does not match the blocks that it was given");
}

/** What precedes each mark, wherever the chunks are cut. */
export async function* beforeMarks(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let undecided: Buffer | undefined;
  for await (const chunk of chunks) {
    let rest = undecided ? Buffer.concat([undecided, chunk]) : chunk;
    for (let mark = rest.indexOf(MARK); mark >= 0; mark = rest.indexOf(MARK)) {
      yield joined([...parts, rest.subarray(0, mark)]);
      parts = [];
      rest = rest.subarray(mark + MARK.length);
    }
    const possibleMark = rest.indexOf(MARK[0], Math.max(0, rest.length - MARK.length + 1));
    undecided = possibleMark < 0 ? undefined : rest.subarray(possibleMark);
    parts.push(undecided ? rest.subarray(0, possibleMark) : rest);
  }
}
