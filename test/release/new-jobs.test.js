import { join } from "node:path";
import { test } from "node:test";
import { withoutDecompressors } from "../support/job.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";
import { assertKeeps, recorded } from "./compare.js";
import { TODAY } from "./play.js";
import { shardsFromScratch } from "./surface.js";

const WAYS = {
  "with --decompressor system": { flags: ["--decompressor", "system"] },
  "with --decompressor builtin": { flags: ["--decompressor", "builtin"] },
  "with neither lbzip2 nor pigz": { env: withoutDecompressors() },
};

for (const [way, options] of Object.entries(WAYS)) {
  test(`the region gives the release's shards ${way}`, async () => {
    assertKeeps(recorded("release-1", "region"), await shardsFromScratch(TODAY, options));
  });

  test(`the europe sample gives the release's shards ${way}`, needsSamples, async () => {
    const inputs = join(SAMPLES, "europe/inputs.json");
    assertKeeps(recorded("release-1", "europe"), await shardsFromScratch(TODAY, { ...options, inputs }));
  });
}
