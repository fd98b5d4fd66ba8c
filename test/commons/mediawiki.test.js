// Against Debian's real MediaWiki: node scripts/mediawiki.js npm test
import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assetFile } from "../../dist/catalog/assets.js";
import { fetchCommons } from "../../dist/index.js";
import { daysAgo } from "../cache/support.js";
import { maintain, mediaWikiApi, needsMediaWiki } from "../support/mediawiki.js";
import { scratch } from "../support/wiki.js";
import { Job, picture } from "./support.js";

/** Keeps the names of one run apart from those of another on the same wiki. */
const RUN = randomUUID().slice(0, 6);
const named = (name) => `${name} ${RUN}.png`;
const wide = (seed) => picture(seed, 600, 60);
const sha1 = (bytes) => createHash("sha1").update(bytes).digest("hex");

function upload(files, description = "A test.") {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  maintain("importImages", ["--overwrite", "--comment", description, folder]);
}

const edit = (title, text) => maintain("edit", [title], text);

/** PHP renders thumbnails while it answers, so the limit on silence stays generous. */
const run = (job) => job.run([], { WIKI_WAIT_SCALE: "0.02" });
const newJob = (requests) => new Job(mediaWikiApi()).request({ Q1: requests });
const assetOf = (job, name) =>
  readFileSync(assetFile(job.work, job.fact("file", `File:${name}`).asset.sha256));
const otherFailures = (job) =>
  Object.entries(job.failures()).filter(([name]) => !name.startsWith("mediainfo "));

test(
  "a file with several uploads gives its newest; a wiki without wbgetentities costs no photo",
  needsMediaWiki,
  async () => {
    const name = named("Several");
    for (const seed of [1, 2, 3]) {
      // MediaWiki files a replaced upload under the second in which that happens.
      if (seed === 3) await sleep(1000);
      upload({ [name]: wide(seed) });
    }
    const job = newJob({ files: [name] });
    const result = await run(job);

    const description = job.fact("commons", `File:${name}`);
    assert.equal(description.file_revision.sha1, sha1(wide(3)));
    assert.equal(result.requests, 4, "iistart is not followed");
    assert.equal(assetOf(job, name).readUInt32BE(16), 500, "the PNG's width");
    assert.equal(job.fact("file", `File:${name}`).asset.url, description.imageinfo.thumburl);
    assert.deepEqual(job.failures(), { [`mediainfo M${description.pageid}`]: "api_error" });
  },
);

test(
  "renamed, deleted, narrow and oddly named files, and pages that are no files",
  needsMediaWiki,
  async () => {
    const [old, moved, deleted, narrow, exact, odd] = [
      "Old",
      "Moved",
      "Deleted",
      "Narrow",
      "Exact",
      "L'été & co+ (50%)?",
    ].map(named);
    const [textOnly, astray, loop] = ["Text only", "Astray", "Loop"].map(named);
    upload({
      [old]: wide(4),
      [deleted]: wide(5),
      [narrow]: picture(6, 300, 40),
      [exact]: picture(7, 500, 40),
      [odd]: wide(8),
    });
    maintain("moveBatch", [], `File:${old}|File:${moved}\n`);
    maintain("deleteBatch", [], `File:${deleted}\n`);
    edit(`File:${textOnly}`, "A page without a file.");
    edit(`File:${astray}`, "#REDIRECT [[Main Page]]");
    edit(`File:${loop}`, `#REDIRECT [[File:${loop}]]`);
    const typed = `o${old.slice(1)}`;
    const job = newJob({
      files: [typed, deleted, narrow, exact, odd, textOnly, astray, loop, "Escaped%20name.png"],
    });
    await run(job);

    assert.deepEqual(job.fact("commons", `File:${typed}`).aliases, [
      { from: `File:${typed}`, to: `File:${old}` },
      { from: `File:${old}`, to: `File:${moved}` },
    ]);
    assert.equal(job.fact("file", `File:${typed}`).revision_after.query.pages.compact.title, `File:${moved}`);
    for (const name of [deleted, textOnly]) {
      assert.equal(job.fact("commons", `File:${name}`).status, "missing");
      assert.equal(job.fact("file", `File:${name}`), undefined);
    }
    assert.deepEqual([assetOf(job, narrow), assetOf(job, exact)], [picture(6, 300, 40), picture(7, 500, 40)]);
    assert.deepEqual(
      [narrow, exact, odd].map((name) => job.fact("file", `File:${name}`).asset.input),
      ["original", "original", "thumbnail500"],
    );
    assert.deepEqual(Object.fromEntries(otherFailures(job)), {
      [`commons File:${astray}`]: "not_a_file",
      [`commons File:${loop}`]: "no_page",
      "commons File:Escaped%20name.png": "bad_name",
    });
  },
);

test(
  "between rounds, an edited description costs no photo and a deleted file becomes missing",
  needsMediaWiki,
  async () => {
    const [edited, deleted] = ["Edited", "Deleted later"].map(named);
    upload({ [edited]: wide(9), [deleted]: wide(10) });
    const job = newJob({ commons: [edited, deleted] });
    await run(job);
    const first = job.fact("commons", `File:${edited}`);
    edit(`File:${edited}`, "Better words. [[Category:Edited]]");
    maintain("deleteBatch", [], `File:${deleted}\n`);
    await run(job.request({ Q1: { files: [edited, deleted] } }));

    const second = job.fact("commons", `File:${edited}`);
    assert.ok(second.revision > first.revision);
    assert.deepEqual(second.categories, ["Category:Edited"]);
    assert.equal(
      job.fact("file", `File:${edited}`).revision_before.query.pages.compact.imageinfo[0]
        .description_revision,
      second.revision,
    );
    assert.equal(job.fact("commons", `File:${deleted}`).status, "missing");
    assert.deepEqual(otherFailures(job), []);
  },
);

test(
  "more than 500 categories: in a batch with a missing file, and for one file with older uploads",
  needsMediaWiki,
  async () => {
    const [many, few] = ["Many", "Few"].map(named);
    const categories = Array.from({ length: 520 }, (_, n) => `Category:Number ${1000 + n}`);
    upload({ [many]: wide(11) }, categories.map((title) => `[[${title}]]`).join(""));
    upload({ [many]: wide(12), [few]: wide(13) }, "[[Category:Last]]");
    const batch = newJob({ files: [many, few, named("Absent")] });
    const alone = newJob({ commons: [many] });
    await run(batch);
    await run(alone);

    assert.deepEqual(batch.fact("commons", `File:${many}`).categories, categories);
    assert.deepEqual(batch.fact("commons", `File:${few}`).categories, ["Category:Last"]);
    assert.equal(batch.fact("commons", `File:${named("Absent")}`).status, "missing");
    assert.equal(batch.assets().length, 2);
    assert.deepEqual(alone.fact("commons", `File:${many}`), batch.fact("commons", `File:${many}`));
    assert.equal(alone.fact("commons", `File:${many}`).file_revision.sha1, sha1(wide(12)));
  },
);

test("50 long Cyrillic titles, and their category", needsMediaWiki, async () => {
  const names = Array.from({ length: 50 }, (_, n) => named(`${"Церковь Покрова ".repeat(6)}${n}`));
  upload(
    Object.fromEntries(names.map((name, n) => [name, picture(n, 520, 8)])),
    `[[Category:Церкви ${RUN}]]`,
  );
  const job = newJob({ files: names, categories: [`Церкви_${RUN}`, "No such category"] });
  const result = await run(job);

  assert.deepEqual([result.photos, result.descriptions.present, otherFailures(job)], [50, 50, []]);
  const { members, truncated, continuation } = job.fact("category", `Category:Церкви ${RUN}`);
  assert.deepEqual(members.map(({ title }) => title).sort(), names.map((name) => `File:${name}`).sort());
  assert.deepEqual([members[0].type, truncated, continuation], ["file", false, {}]);
  assert.deepEqual(job.fact("category", "Category:No such category").members, []);
});

test("soft and hard category redirects", needsMediaWiki, async () => {
  const [target, soft, linked, hard] = ["Target", "Soft", "Linked", "Hard"].map((name) => `${name} ${RUN}`);
  upload({ [named("Member")]: wide(20) }, `[[Category:${target}]]`);
  edit(
    "Template:Moved",
    "See [[:Category:{{{1}}}]]<includeonly>[[Category:Category redirects]]</includeonly>",
  );
  edit(`Category:${soft}`, `{{Category redirect|${target}}}`);
  edit(`Category:${linked}`, `{{Moved|${target}}}`);
  edit(`Category:${hard}`, `#REDIRECT [[:Category:${target}]]`);
  maintain("runJobs", []);
  const job = newJob({ categories: [soft, linked, hard] });
  await run(job);
  for (const name of [soft, linked, hard]) {
    const titles = job.fact("category", `Category:${name}`).members.map(({ title }) => title);
    assert.deepEqual(titles, [`File:${named("Member")}`], name);
  }
});

test("old answers: only a new upload is downloaded, and a deleted file goes", needsMediaWiki, async () => {
  const [same, replaced, deleted] = ["Same", "Replaced", "Later deleted"].map(named);
  const category = `Unchanged ${RUN}`;
  edit(`Category:${category}`, "A category.");
  upload({ [same]: wide(21) }, `[[Category:${category}]]`);
  upload({ [replaced]: wide(22), [deleted]: wide(23) });
  maintain("runJobs", []);
  const job = newJob({ files: [same, replaced, deleted], categories: [category] });
  const asked = [];
  const onProgress = ({ text }) => asked.push(text);
  const askIn = (days) =>
    daysAgo(-days, () => fetchCommons({ work: job.work, api: mediaWikiApi(), reserve: 0, onProgress }));
  await askIn(1);
  const kept = job.fact("file", `File:${same}`);
  upload({ [replaced]: wide(24) });
  maintain("deleteBatch", [], `File:${deleted}\n`);

  asked.length = 0;
  const { downloads, photos } = await askIn(32);
  assert.deepEqual([downloads, photos], [1, 2]);
  assert.deepEqual(job.fact("file", `File:${same}`), kept);
  assert.equal(job.fact("file", `File:${replaced}`).revision.sha1, sha1(wide(24)));
  assert.equal(job.fact("commons", `File:${deleted}`).status, "missing");
  assert.equal(job.fact("category", `Category:${category}`).members.length, 1);
  assert.match(asked.join(), /categoryinfo/);
  assert.doesNotMatch(asked.join(), /categorymembers/);
});
