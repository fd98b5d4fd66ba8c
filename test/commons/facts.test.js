import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assetFile } from "../../dist/catalog/assets.js";
import { estimateCommons } from "../../dist/steps/commons/estimate.js";
import { photo, picture, setUp } from "./support.js";

const digest = (algorithm, bytes) => createHash(algorithm).update(bytes).digest("hex");
const numbered = (count, name) => Array.from({ length: count }, (_, n) => name(100 + n));

test("the four requests, in their order, give the four facts; a second call asks nothing", async (t) => {
  const { commons, job } = await setUp(t, [
    photo("Castle.png", { pageid: 7, categories: ["Towers", "Castles"] }),
  ]);
  commons.wiki.redirects.set("Old castle.png", "Castle.png");
  const result = await job.request({ Q1: { categories: ["Castles"], files: ["old_castle.png"] } }).run();

  const always = { format: "json", maxlag: "5" };
  const describe = {
    ...{
      ...always,
      action: "query",
      prop: "imageinfo|revisions|categories",
      formatversion: "2",
      redirects: "1",
      rvprop: "ids|timestamp",
    },
    ...{
      iiprop: "url|timestamp|sha1|extmetadata|mime|size",
      iilimit: "1",
      iiurlwidth: "500",
      cllimit: "max",
      uselang: "en",
    },
    titles: "File:old castle.png",
  };
  const members = {
    list: "categorymembers",
    cmtype: "file",
    cmlimit: "100",
    cmprop: "ids|title|type",
    cmtitle: "Category:Castles",
  };
  assert.deepEqual(
    commons.log.map(({ kind, params, path }) => (kind === "media" ? path : params)),
    [
      { ...always, action: "query", ...members },
      describe,
      { ...always, action: "wbgetentities", props: "info|claims", ids: "M7" },
      "/images/thumb/Castle.png/500px-Castle.png",
      describe,
    ],
  );
  assert.equal(result.requests, 5);
  assert.equal(estimateCommons({ categories: 1, descriptions: 1, files: 1 }).requests, 5);

  assert.deepEqual(job.fact("category", "Category:Castles"), {
    ...{ kind: "category", key: "Category:Castles", status: "present", identity: "Category:Castles" },
    members: [{ pageid: 7, ns: 6, title: "File:Castle.png", type: "file" }],
    ...{ bounded: true, limit: 100, limit_reached: false, truncated: false, continuation: {} },
  });
  const key = "File:old castle.png";
  const [imageinfo] = JSON.parse(JSON.stringify(commons.wiki.describe(describe))).query.pages[0].imageinfo;
  const upload = { sha1: digest("sha1", picture(7, 24)), timestamp: "2024-05-01T10:00:00Z" };
  assert.deepEqual(job.fact("commons", key), {
    ...{
      kind: "commons",
      key,
      status: "present",
      identity: "commons:7",
      revision: 1007,
      filename: "Castle.png",
      pageid: 7,
      imageinfo,
    },
    aliases: [
      { from: key, to: "File:Old castle.png" },
      { from: "File:Old castle.png", to: "File:Castle.png" },
    ],
    categories: ["Category:Castles", "Category:Towers"],
    file_revision: upload,
  });
  const [{ mainsnak }] = commons.wiki.mediainfo({ ids: "M7" }).entities.M7.statements.P180;
  assert.deepEqual(job.fact("mediainfo", "M7"), {
    ...{ kind: "mediainfo", key: "M7", status: "present", identity: "M7", revision: 1007 },
    statements: { P180: [{ mainsnak, rank: "normal" }] },
  });
  const sha256 = digest("sha256", picture(7));
  const compact = {
    title: "File:Castle.png",
    imageinfo: [{ ...upload, description_revision: 1007, extmetadata: imageinfo.extmetadata }],
  };
  assert.deepEqual(job.fact("file", key), {
    ...{
      kind: "file",
      key,
      status: "present",
      identity: "commons:7",
      revision: upload,
      filename: "Castle.png",
    },
    asset: {
      path: `assets/${sha256}`,
      sha256,
      bytes: picture(7).length,
      url: imageinfo.thumburl,
      input: "thumbnail500",
    },
    revision_before: { query: { pages: { compact } } },
    revision_after: { query: { pages: { compact } } },
  });
  assert.deepEqual(readFileSync(assetFile(job.work, sha256)), picture(7));

  const again = await job.start().ended;
  assert.equal(again.stdout, "Commons: 1 photo, 1 description and 1 category. No requests were sent.\n");
  assert.equal(commons.log.length, 5);
});

test("a large category is cut at 100 and never continued; files go in batches of 50", async (t) => {
  const files = numbered(101, (n) =>
    photo(`P${n}.png`, { categories: n < 200 ? ["Full", "Large"] : ["Large"] }),
  );
  const { job, seen } = await setUp(t, files);
  await job
    .request({ Q1: { categories: ["Full", "Large"], commons: files.map((file) => file.title) } })
    .run();

  const [full, large] = ["Full", "Large"].map((name) => job.fact("category", `Category:${name}`));
  assert.deepEqual([full.limit_reached, full.truncated], [true, false]);
  assert.deepEqual(
    [large.members.length, large.limit_reached, large.truncated, large.continuation.continue],
    [100, true, true, "-||"],
  );
  assert.equal(seen("category").length, 2);
  const sizes = (kind, name) => seen(kind).map(({ params }) => params[name].split("|").length);
  assert.deepEqual(
    [sizes("describe", "titles"), sizes("mediainfo", "ids"), seen("media")],
    [[50, 50, 1], [50, 50, 1], []],
  );
});

test("iistart is not followed, also beside a continuation of categories", async (t) => {
  const olderUploads = ["2020-01-01T00:00:00Z"];
  const files = [
    photo("A.png", { olderUploads }),
    photo("B.png", { olderUploads, categories: numbered(600, (n) => `C${n}`) }),
  ];
  const { job, seen } = await setUp(t, files);
  for (const { title } of files) await job.request({ Q1: { commons: [title] } }).run();

  assert.deepEqual(
    seen("describe").map(({ params }) => params.iistart),
    [undefined, undefined, undefined],
  );
  for (const { title, categories } of files) {
    const fact = job.fact("commons", `File:${title}`);
    assert.deepEqual(
      [fact.file_revision.timestamp, fact.categories.length],
      ["2024-05-01T10:00:00Z", categories.length],
    );
  }
});

test("continuations are merged by page; a page that vanishes meanwhile is a failure row", async (t) => {
  const categories = numbered(400, (n) => `C${n}`);
  const files = ["A.png", "B.png", "C.png"].map((title) => photo(title, { categories }));
  const { commons, job } = await setUp(t, files, ({ params }) => {
    if (params.clcontinue) commons.wiki.files.delete("C.png");
  });
  await job.request({ Q1: { commons: ["Absent.png", "A.png", "B.png", "C.png"] } }).run();

  const titles = categories.map((name) => `Category:${name}`);
  for (const key of ["File:A.png", "File:B.png"])
    assert.deepEqual(job.fact("commons", key).categories, titles);
  const answer = { title: "File:Absent.png", missing: true, imagerepository: "" };
  assert.deepEqual(job.fact("commons", "File:Absent.png"), {
    ...{ kind: "commons", key: "File:Absent.png", status: "missing" },
    proof: { api: commons.api, requested: "File:Absent.png", aliases: [], answer },
  });
  assert.deepEqual(job.failures(), { "commons File:C.png": "no_page" });
});

test("odd files in one batch each cost only themselves", async (t) => {
  const hidden = { filehidden: true, sha1: undefined, url: undefined, thumburl: undefined };
  const { commons, job } = await setUp(t, [
    photo("Unscalable.png", { width: 0 }),
    photo("Hidden.png", { imageinfo: hidden }),
    photo("Thumberror.png", { imageinfo: { thumberror: "Error creating thumbnail", thumburl: undefined } }),
    photo("No entity.png", { pageid: 901, depicts: undefined }),
    photo("No statements.png", { pageid: 902, depicts: [] }),
  ]);
  commons.wiki.redirects.set("Loop.png", "Loop.png");
  const files = [...commons.wiki.files.keys(), "", "A|No entity.png", "Loop.png"];
  const result = await job.request({ Q1: { files, categories: ["A|B"] } }).run();

  assert.deepEqual(job.failures(), {
    "category Category:A|B": "bad_name",
    "commons File:": "bad_name",
    "commons File:A|No entity.png": "bad_name",
    "commons File:Hidden.png": "file_hidden",
    "commons File:Loop.png": "no_page",
    "commons File:Unscalable.png": "api_error",
    "file File:Thumberror.png": "no_thumbnail",
  });
  assert.deepEqual([result.photos, result.failures, result.descriptions.missing], [2, 7, 0]);
  assert.deepEqual(job.fact("mediainfo", "M901").proof.answer, { id: "M901", missing: "" });
  assert.equal(job.fact("mediainfo", "M901").status, "missing");
  assert.deepEqual(job.fact("mediainfo", "M902").statements, { P180: [] });
});

test("50 long Cyrillic titles are posted", async (t) => {
  const files = numbered(50, (n) => photo(`${"Церковь ".repeat(14)}${n}.png`));
  const { job, seen } = await setUp(t, files);
  const result = await job.request({ Q1: { commons: files.map((file) => file.title) } }).run();
  assert.deepEqual(
    [result.descriptions.present, seen("describe").map(({ method }) => method)],
    [50, ["POST"]],
  );
});

test("an answer that proves nothing is a failure row, which the next call tries again", async (t) => {
  const page = { pageid: 1, ns: 6, title: "File:A.png" };
  const answers = [
    ["http_error", { status: 500 }],
    ["bad_answer", { body: "<html>Please log in</html>" }],
    ["bad_answer", { json: { batchcomplete: true } }],
    ["bad_answer", { json: { query: { pages: [page] } } }],
    ["bad_answer", { json: { continue: { clcontinue: "1|A", continue: "||" }, query: { pages: [page] } } }],
    ["bad_answer", { json: { query: { pages: [] } } }],
    ["no_page", { json: { query: { pages: [{ ...page, title: "File:B.png" }] } } }],
    ["api_error", { json: { error: { code: "readapidenied", info: "You need read permission." } } }],
  ];
  const { commons, job } = await setUp(t, [photo("A.png")]);
  // Without any answer, the first call would be an outage.
  job.request({ Q1: { categories: ["Tests"], files: ["A.png"] } });
  for (const [reason, answer] of answers) {
    commons.intercept = ({ kind }) => (kind === "category" ? undefined : answer);
    await job.run();
    assert.deepEqual(
      [job.failures(), job.rows("SELECT key FROM facts WHERE kind != 'category'")],
      [{ "commons File:A.png": reason }, []],
    );
  }
  commons.intercept = undefined;
  const result = await job.run();
  assert.deepEqual([result.photos, result.failures], [1, 0]);
});
