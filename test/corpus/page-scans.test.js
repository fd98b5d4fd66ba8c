import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { bzip2, gzip, xmlDump } from "../../fixtures/formats.js";
import {
  filesIn,
  fileWith,
  hasBytes,
  hasCheckpoint,
  killWhen,
  manyPages,
  queryCatalog,
} from "../support/corpus.js";
import { onlyInAll, scratch, wikiFails, wikiResult } from "../support/wiki.js";

const pages = manyPages(12_000);
const xml = xmlDump(pages);
const half = pages.length / 2;
const plain = fileWith(xml);
const parts = [
  fileWith(bzip2(xmlDump(pages.slice(0, half)), { level: 1 })),
  fileWith(gzip(xmlDump(pages.slice(half), { firstId: half + 1 }))),
];
const smallSegments = { env: { WIKI_SEGMENT_BYTES: "4096" } };

const COMMANDS = {
  tables: {
    words: ["tables"],
    staged: "tables-staging/wkp_page.zst",
    late: "tables/wkp_page.parquet",
    output: (work) => filesIn(join(work, "tables")),
  },
  aliases: {
    words: ["aliases", "make"],
    staged: "aliases-staging/pages.ndjson",
    late: "aliases.sqlite",
    output: (work) => readFileSync(join(work, "aliases.json")),
  },
};

for (const [name, { words, staged, late, output }] of Object.entries(COMMANDS)) {
  describe(name, () => {
    const finish = async (work, args, options) => {
      const result = await wikiResult([...words, "--work", work, ...args], options);
      return { ...result, out: undefined, output: output(work) };
    };
    let expected;
    before(async () => {
      expected = await finish(scratch(), [plain, "--threads", 1]);
    });

    test("read = written + failure rows", () => {
      assert.deepEqual(
        [expected.read, expected.written, expected.failures],
        [pages.length, pages.length - 120, 120],
      );
    });

    test("a failing page that comes twice has two rows, and a restart that fails leaves no output of the earlier dump", async () => {
      const work = scratch();
      const twice = [1, 201].map((firstId) => fileWith(xmlDump(pages.slice(0, 200), { firstId })));
      const { read, written, failures } = await finish(work, twice);
      assert.deepEqual([read, written, failures], [400, 396, 4]);
      await wikiFails([...words, "--work", work, "--restart", fileWith(xml.slice(0, 9999))], 2, /cut short/);
      assert.ok(!existsSync(join(work, late)));
    });

    test("parts of two wikis are refused, by the best name that both of them have", async () => {
      const [english, german] = ["en", "de"].map((language) => xmlDump(pages.slice(0, 3), { language }));
      const old = (dump) => dump.replace(/<dbname>.*/, "");
      const bare = (dump) => dump.replace(/<siteinfo>.*<\/siteinfo>/s, "");
      for (const [form, message] of [
        [String, /a dump of enwiki, but .* is a dump of dewiki/],
        [old, /a dump of en.wikipedia.org, but .* is a dump of de.wikipedia.org/],
        [bare, /a dump of a wiki in "en", but .* is a dump of a wiki in "de"/],
      ]) {
        await wikiFails(
          [...words, "--work", scratch(), fileWith(english), fileWith(form(german))],
          2,
          message,
        );
      }
      const dictionary = xmlDump([], { project: "Wiktionary" });
      const part = (firstId) => xmlDump(pages.slice(0, 3), { language: "en", firstId });
      const [nameless, named, other, older] = [bare(part(4)), english, dictionary, old(part(7))].map((dump) =>
        fileWith(dump),
      );
      await wikiFails(
        [...words, "--work", scratch(), nameless, named, other],
        2,
        /a dump of enwiki, but .* is a dump of enwiktionary/,
      );
      assert.equal((await finish(scratch(), [nameless, named, older])).read, 9);
    });

    test(
      "gives the same bytes from compressed parts on three threads, killed while reading and while writing",
      onlyInAll,
      async () => {
        const work = scratch();
        const args = [...parts, "--threads", 3];
        await killWhen(
          [...words, "--work", work, ...args],
          hasCheckpoint(work, join(work, staged)),
          smallSegments,
        );
        assert.ok(
          queryCatalog(work, "SELECT 1 FROM scans WHERE done").length < 2,
          "the first kill fell in the scan",
        );
        await killWhen([...words, "--work", work, ...args], hasBytes(join(work, late)), smallSegments);
        assert.deepEqual(await finish(work, args), expected);
      },
    );
  });
}
