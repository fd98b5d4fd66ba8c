import assert from "node:assert/strict";
import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assetFile } from "../../dist/catalog/assets.js";
import { pictureFault, sourceOf } from "../../dist/steps/commons/pictures.js";
import { photo, picture, setUp } from "./support.js";

const photos = (...titles) => titles.map((title) => photo(title));
const assetOf = (job, key) => assetFile(job.work, job.fact("file", key).asset.sha256);

/** Two rounds, as a producer makes them: the descriptions first, and the photos after `change`. */
async function inTwoRounds(t, files, change) {
  const setting = await setUp(t, files);
  const titles = files.map((file) => file.title);
  await setting.job.request({ Q1: { commons: titles } }).run();
  const stored = setting.job.fact("commons", `File:${titles[0]}`);
  change(setting.commons.wiki);
  await setting.job.request({ Q1: { files: titles } }).run();
  return { ...setting, stored };
}

test("rule 1: checks that disagree are a failure row; only a new upload is fetched again", async (t) => {
  const changes = {
    "Edited.png": (wiki, title) => wiki.edit(title),
    "Gone.png": (wiki, title) => wiki.files.delete(title),
    "Replaced.png": (wiki, title) => wiki.edit(title, { revision: 1, pageid: 990 }),
    "Uploaded.png": (wiki, title) =>
      wiki.edit(title, { revision: 1, bytes: () => picture(991), thumbnail: () => picture(992) }),
  };
  const files = [...Object.keys(changes), "Z steady.png"].map((title) => photo(title, { revision: 1 }));
  const { commons, job, seen } = await setUp(t, files, ({ title }) => {
    if (title === "Z steady.png")
      for (const [name, change] of Object.entries(changes)) change(commons.wiki, name);
  });
  assert.equal((await job.run()).photos, 1);
  assert.deepEqual(
    job.failures(),
    Object.fromEntries(Object.keys(changes).map((title) => [`file File:${title}`, "changed"])),
  );
  assert.equal(job.fact("commons", "File:Gone.png").status, "present");

  const result = await job.run();
  assert.deepEqual([result.photos, result.failures], [4, 0]);
  const again = seen("media").slice(5);
  assert.deepEqual([again.length, again[0].title, again[1].title], [2, "Replaced.png", "Uploaded.png"]);
  assert.deepEqual(readFileSync(assetOf(job, "File:Uploaded.png")), picture(992));
  assert.equal(
    job.fact("mediainfo", "M990").status,
    "present",
    "the new page has its statements in the same call",
  );
});

test("rule 1: a failed check is a failure row, whichever it is", async (t) => {
  let described = 0;
  const { job, seen } = await setUp(t, photos("A.png"), ({ params }) =>
    params.titles === "File:A.png" && [2, 4].includes(++described) ? { status: 500 } : undefined,
  );
  await job.request({ Q1: { commons: ["A.png"] } }).run();
  job.request({ Q1: { files: ["A.png"] } });
  for (const downloads of [0, 1]) {
    await job.run();
    assert.deepEqual(
      [job.failures(), seen("media").length],
      [{ "file File:A.png": "check_failed" }, downloads],
    );
    assert.equal(job.fact("file", "File:A.png"), undefined);
  }
  assert.deepEqual([(await job.run()).photos, seen("media").length], [1, 1]);
});

test("rule 2: a file that is gone becomes missing, with no photo and no failure row", async (t) => {
  const { job, seen } = await inTwoRounds(t, photos("A.png"), (wiki) => wiki.files.clear());
  assert.equal(job.fact("commons", "File:A.png").status, "missing");
  assert.deepEqual([job.fact("file", "File:A.png"), job.failures(), seen("media")], [undefined, {}, []]);
  assert.equal((await job.run()).requests, 0);
});

test("rule 3: an older description is no witness, and the stored one stays", async (t) => {
  const { job, stored } = await inTwoRounds(t, photos("A.png"), (wiki) =>
    wiki.edit("A.png", { revision: 2, artist: "Stale" }),
  );
  assert.deepEqual(
    [job.failures(), job.fact("file", "File:A.png")],
    [{ "file File:A.png": "stale_answer" }, undefined],
  );
  assert.deepEqual(job.fact("commons", "File:A.png"), stored);
});

test("rule 4: no usable thumbnail is a failure row and no asset, and the step is not busy", async (t) => {
  const png = picture(1);
  const answers = {
    "Absent.png": ["http_error", () => ({ status: 404 })],
    "Empty.png": ["not_an_image", () => ({ body: "" })],
    "Failing.png": [
      "no_thumbnail",
      () => ({ status: 429, body: "Too many thumbnail requests for failing image" }),
    ],
    "Html.png": [
      "not_an_image",
      () => ({ headers: { "content-type": "image/png" }, body: "<!DOCTYPE html><p>Error" }),
    ],
    "Narrow.png": ["wrong_sha1", () => ({ body: png })],
    "Short.png": ["cut_short", () => ({ body: png.subarray(0, -20) })],
    "Torn.png": [
      "network",
      (response) => response.writeHead(200, { "content-length": 9999 }).write(png, () => response.destroy()),
    ],
  };
  const files = Object.keys(answers).map((title) =>
    photo(title, { width: title === "Narrow.png" ? 300 : 800 }),
  );
  const { job, seen } = await setUp(
    t,
    files,
    ({ title }, response) => title && (answers[title][1](response) || true),
  );
  await job.run();
  assert.deepEqual(
    job.failures(),
    Object.fromEntries(Object.entries(answers).map(([title, [reason]]) => [`file File:${title}`, reason])),
  );
  assert.deepEqual([job.assets(), seen("media").length], [[], files.length]);
});

test("rule 5: an edit or merge between rounds costs no photo and renews the description", async (t) => {
  const files = [
    photo("Edited.png"),
    photo("Duplicate.png", { revision: 50 }),
    photo("Older twin.png", { revision: 5 }),
  ];
  const { job, stored, seen } = await inTwoRounds(t, files, (wiki) => {
    wiki.edit("Edited.png", { artist: "Grace" });
    wiki.files.delete("Duplicate.png");
    wiki.redirects.set("Duplicate.png", "Older twin.png");
  });
  const { revision, imageinfo } = job.fact("commons", "File:Edited.png");
  assert.deepEqual([revision, imageinfo.extmetadata.Artist.value], [stored.revision + 1, "Grace"]);
  const { asset, revision_before } = job.fact("file", "File:Edited.png");
  assert.deepEqual(
    [asset.url, revision_before.query.pages.compact.imageinfo[0].description_revision],
    [imageinfo.thumburl, revision],
  );
  assert.equal(job.fact("file", "File:Duplicate.png").filename, "Older twin.png");
  assert.deepEqual([job.failures(), seen("media").length], [{}, 2]);
});

test("an image of 500 px or less is kept as its original", async (t) => {
  const { job } = await setUp(t, [
    photo("500.png", { pageid: 800, width: 500 }),
    photo("501.png", { width: 501 }),
  ]);
  await job.run();
  const { asset } = job.fact("file", "File:500.png");
  assert.deepEqual([asset.input, asset.url], ["original", job.fact("commons", "File:500.png").imageinfo.url]);
  assert.deepEqual(readFileSync(assetOf(job, "File:500.png")), picture(800, 24));
  assert.equal(job.fact("file", "File:501.png").asset.input, "thumbnail500");
});

test("only a real thumbnail stands for a file that is wide or no web image", () => {
  const url = "https://media.invalid/a/ab/X?utm_content=original";
  const choice = (info) => sourceOf({ url, ...info }).input ?? "none";
  assert.equal(
    choice({ width: 100, mime: "image/svg+xml", thumburl: "https://media.invalid/thumb/X/500px-X.png" }),
    "thumbnail500",
  );
  assert.equal(
    choice({
      width: 900,
      mime: "image/gif",
      thumburl: "https://thumbs.invalid/a/ab/X?utm_content=thumbnail",
    }),
    "none",
  );
  assert.equal(
    choice({
      width: 0,
      mime: "audio/ogg",
      thumburl: "https://media.invalid/assets/file-type-icons/fileicon-ogg.png",
    }),
    "none",
  );
  assert.equal(choice({ width: 300, mime: "image/jpeg" }), "original");
});

test("a thumbnail may be JPEG, PNG, GIF or WebP, but none cut short", () => {
  const whole = {
    jpeg: Buffer.from(`ffd8ffe00010${"4a".repeat(90)}ffda0008${"17".repeat(90)}ffd9`, "hex"),
    png: picture(1),
    gif: Buffer.from("47494638396101000100800000000000ffffff2c00000000010001000002024401003b", "hex"),
    webp: Buffer.from("524946461a000000574542505650384c0d0000002f00000010071011118888fe0700", "hex"),
  };
  const fault = (bytes) => pictureFault(bytes, { input: "thumbnail500" }, "")?.reason;
  for (const [format, bytes] of Object.entries(whole)) {
    assert.equal(fault(bytes), undefined, format);
    for (let length = 0; length < bytes.length; length++)
      assert.ok(fault(bytes.subarray(0, length)), `${format} cut at ${length}`);
  }
});

test("a lost or damaged asset is fetched again; a stored one never, even after a kill", async (t) => {
  const { commons, job, seen } = await setUp(t, photos("A.png", "B.png", "C.png"), ({ kind }) => {
    if (kind === "describe" && seen("media").length === 3) return killed.child.kill("SIGKILL");
  });
  const killed = job.start();
  assert.equal((await killed.ended).signal, "SIGKILL");
  assert.deepEqual([job.assets().length, job.fact("file", "File:A.png")], [3, undefined]);
  commons.intercept = undefined;
  assert.deepEqual([(await job.run(["--restart"])).photos, seen("media").length], [3, 3]);
  assert.equal((await job.run(["--restart"])).requests, 0);

  const facts = job.rows("SELECT body FROM facts ORDER BY kind, key");
  const [a, b] = [assetOf(job, "File:A.png"), assetOf(job, "File:B.png")];
  const bytes = [readFileSync(a), readFileSync(b)];
  rmSync(a);
  truncateSync(b, 10);
  rmSync(join(job.work, "requests.json"));
  commons.intercept = ({ title }) => (title === "A.png" ? { status: 500 } : undefined);
  await job.run();
  assert.deepEqual(
    [job.fact("file", "File:A.png"), job.failures()],
    [undefined, { "file File:A.png": "http_error" }],
  );
  commons.intercept = undefined;
  await job.run();
  assert.deepEqual([readFileSync(a), readFileSync(b)], bytes);
  assert.deepEqual(job.rows("SELECT body FROM facts ORDER BY kind, key"), facts);
  assert.equal(seen("media").filter(({ title }) => title === "C.png").length, 1);
});

test("a file is described twice, with its download between, also while others download", async (t) => {
  const files = photos(...Array.from({ length: 120 }, (_, n) => `P${100 + n}.png`));
  const editing = ({ title }) => void (title === "P160.png" && commons.wiki.edit(title));
  const { commons, job } = await setUp(t, files, editing, { asGateway: true });
  assert.equal((await job.run()).photos, 119);
  assert.deepEqual(job.failures(), { "file File:P160.png": "changed" });
  for (const { title } of files) {
    const own = commons.log.filter((each) => each.title === title || each.params.titles?.includes(title));
    assert.deepEqual(
      own.map(({ kind }) => kind),
      ["describe", "media", "describe"],
    );
  }
});
