import assert from "node:assert/strict";
import { test } from "node:test";
import { driveStep } from "../../dist/work/driver.js";
import { openDumpArguments } from "../../dist/work/dump-arguments.js";
import { resumeScan } from "../../dist/work/resumable-scan.js";
import { gzipMembers } from "../../fixtures/formats.js";
import { fileWith, queryCatalog } from "../support/corpus.js";
import { scratch } from "../support/wiki.js";

const LINES = Array.from({ length: 20 }, (_, number) => `line ${number}\n`);
const path = fileWith(gzipMembers(LINES.map((line) => Buffer.from(line))));

/** Makes SQLite meet a full disk once, upon which it drops all that is not committed. */
function failOneWrite(catalog) {
  catalog.exec(`PRAGMA max_page_count = ${catalog.value("PRAGMA page_count") + 10}`);
  try {
    catalog.run("INSERT INTO seen VALUES (?)", Buffer.alloc(2 ** 20));
  } finally {
    catalog.database.pragma("max_page_count = 1000000");
  }
}

/**
 * Copies the dump's lines to a table, and calls `meanwhile` between two segments when some are not committed
 * yet.
 */
function copyLines(work, meanwhile) {
  const waiting = meanwhile ? [meanwhile] : [];
  const plan = async (job) => {
    const dumps = await openDumpArguments(job, { dump: path }, () => {});
    return { state: "to_do", run: (context) => copy(context, dumps.pin(context).dump) };
  };
  return driveStep({ name: "copy", plan }, { work, reserve: 0, threads: 1 });

  async function copy(context, pinned) {
    const { catalog } = context;
    catalog.exec("CREATE TABLE IF NOT EXISTS seen (text)");
    // A scan reports its progress between segments, and a report may write to the catalog.
    context.report.stage = () => ({ set: () => catalog.database.inTransaction && waiting.pop()?.(catalog) });
    await resumeScan(context, {
      ...{
        input: pinned.input,
        dump: { ...pinned.dump, segmentBytes: 1 },
        delimiter: "\n",
        stage: "reading",
      },
      reader: new URL("../support/echo-reader.js", import.meta.url),
      accept(runs) {
        for (const { text } of runs) catalog.run("INSERT INTO seen VALUES (?)", text);
      },
    });
  }
}

const MISHAPS = {
  "ends the scan": failOneWrite,
  "goes unnoticed in the background": (catalog) =>
    assert.throws(() => failOneWrite(catalog), { code: "SQLITE_FULL" }),
};

for (const [name, mishap] of Object.entries(MISHAPS)) {
  test(`a failed write that ${name} leaves no checkpoint past the rows that it took with it`, async () => {
    const work = scratch();
    await assert.rejects(copyLines(work, mishap), { code: "try-later", message: /the disk is full/ });
    await copyLines(work);
    assert.equal(
      queryCatalog(work, "SELECT group_concat(text, '') AS text FROM seen")[0].text,
      LINES.join(""),
    );
  });
}
