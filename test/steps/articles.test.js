import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { article, articleLine, gzip, item, parsoidHtml, snapshot, tar } from "../../fixtures/formats.js";
import { CELL, digestsOf, Job, sha256 } from "../support/job.js";

const titled = (id, sitelinks, claims = {}) => item({ id, labels: { en: id }, sitelinks, claims });
const tag = (wikipedia) => ({ wikipedia });
const page = (language, title, pageid, more = {}) => article({ language, title, pageid, ...more });

async function scansOf(job, flags = []) {
  const { status, stderr } = await job.call("articles", ["--verbose", ...flags]);
  assert.equal(status, 0, stderr);
  return (
    stderr.match(/(?<=articles: )(reading \w+\.wikipedia[^:]*|reading Wikidata|fetching items)(?=:)/g) ?? []
  );
}

test("an article is its page's newest usable record, with the revision that its HTML names", async () => {
  const html = parsoidHtml({
    language: "de",
    title: "A",
    pageid: 1,
    revision: 5,
    lead: '<p style="x">5<span>&nbsp;</span>km<!-- c --></p>',
  });
  const de = [
    page("de", "A", 1, { revision: 6, html: html.replace('about="https:', 'about="') }),
    page("de", "Barnes & Noble (*~')", 2, { revision: 9, qid: "Q2", lead: "<p>newer</p>" }),
    page("de", "Barnes & Noble (*~')", 2, { revision: 8, qid: "Q2", lead: "<p>older</p>" }),
    page("de", "C", 30, { revision: 99, lead: '<link rel="mw:PageProp/redirect" href="./D"/>' }),
    page("de", "D", 3, { redirects: ["C"] }),
    page("de", "Other", 4, { categories: ["E"] }),
  ];
  const items = ["A", "Barnes & Noble (*~')", "C", "E"].map((dewiki, index) =>
    titled(`Q${index + 1}`, { dewiki }),
  );
  const job = new Job({ tags: ["Q1", "Q2", "Q3", "Q4"], items, wikipedia: { de } });
  const { facts, failures } = await job.finish();
  const first = facts["article de:A"];
  assert.deepEqual(
    [first.revision, first.timestamp, first.qid, first.representation.declared_revision],
    [5, null, null, 6],
  );
  assert.equal(
    first.lead_html,
    '<section data-mw-section-id="0" id="mwAQ"><p>5<span>\u00a0</span>km</p></section>',
  );
  const second = facts["article de:Barnes & Noble (*~')"];
  assert.match(second.lead_html, /newer/);
  assert.equal(second.timestamp, "2026-08-30T10:15:00Z");
  assert.equal(
    second.url,
    "https://de.wikipedia.org/w/index.php?title=Barnes+%26+Noble+%28%2A~%27%29&oldid=9",
  );
  assert.deepEqual(
    [facts["article de:C"].identity, facts["article de:C"].aliases],
    ["de:3", [{ from: "C", to: "D" }]],
  );
  const proof = { complete_snapshots: { "wikipedia:de": sha256(job.read("de.dump")) }, requested: "de:E" };
  assert.deepEqual(facts["article de:E"], { kind: "article", key: "de:E", status: "missing", proof });
  assert.deepEqual(failures, {});
});

test("a record that fails a check is a failure row for the article and for a tag that names it", async () => {
  const whole = (title, pageid) => parsoidHtml({ title, pageid });
  const records = {
    wrong_language: page("fr", "T1", 1),
    no_licence: { ...page("en", "T2", 2), license: [{ identifier: "CC-BY-4.0" }] },
    wrong_page: page("en", "T3", 3, { html: whole("T3", 33) }),
    no_revision: page("en", "T4", 4, { html: whole("T4", 4).replace("revision/40", "") }),
    no_lead: page("en", "T5", 5, { html: whole("T5", 5).split("is a place")[0] }),
    redirect_stub: page("en", "T6", 6, { lead: '<link rel="mw:PageProp/redirect" href="./X"/>' }),
    no_html: { ...page("en", "T7", 7), article_body: {} },
    unreadable_record: articleLine(page("en", "T8", 8)).slice(0, -200),
    past_limit: page("en", "T9", 9, { lead: "<div>".repeat(100_000) }),
  };
  const tags = [...Object.keys(records).map((_, index) => tag(`en:T${index + 1}`)), tag("en:Absent")];
  const { facts, failures } = await new Job({ tags, wikipedia: { en: Object.values(records) } }).finish();
  const rows = Object.keys(records).flatMap((reason, index) =>
    ["article ", "link wikipedia:"].map((kind) => [`${kind}en:T${index + 1}`, reason]),
  );
  assert.deepEqual(failures, Object.fromEntries(rows));
  assert.deepEqual(
    Object.values(facts).map(({ key, status }) => [key, status]),
    [["wikipedia:en:Absent", "missing"]],
  );
});

test("nothing is missing from a snapshot with a nameless line, of another language, or cut short", async () => {
  const tags = [tag("en:Absent"), tag("de:Absent")];
  const wikipedia = { en: [page("en", "A", 1), "\0\0\0"], de: [page("fr", "A", 1)] };
  const { facts, failures } = await new Job({ tags, wikipedia }).finish();
  assert.deepEqual([facts, Object.values(failures)], [{}, ["absence_unproven", "absence_unproven"]]);

  const archive = tar({
    a: articleLine(page("en", "A", 1, { wikitext: "long ".repeat(9999) })),
    b: articleLine(page("en", "Absent", 2)),
  });
  const job = new Job({ tags, wikipedia: { en: gzip(archive.subarray(0, archive.indexOf("b\0\0\0\0"))) } });
  await job.fails("run", 2, /en.dump is cut short/);
  assert.deepEqual(job.rows("SELECT key FROM facts"), []);
  job.write("en.dump", gzip(archive));
  await job.run("articles");
  assert.deepEqual(job.failures(), { "link wikipedia:en:Absent": "needs_dump" });
});

test("nothing is missing because of a chunk of another language, a chunk given twice, or two records on a line", async () => {
  const job = new Job({ tags: [tag("de:B")] });
  const [german, french] = ["de", "fr"].map((language) =>
    job.write(language, snapshot([page(language, "A", 1)])),
  );
  job.setInputs({ wikipedia: { de: [german, job.write("copy", job.read(german))] } });
  await job.fails("run", 2, /copy is the same file as .*de\./);
  job.setInputs({ wikipedia: { de: [german, french] } });
  assert.deepEqual((await job.finish()).failures, { "link wikipedia:de:B": "absence_unproven" });

  const glued = ["A", "B"].map((title, index) => articleLine(page("de", title, index + 1))).join("");
  const { failures } = await new Job({
    tags: [tag("de:B")],
    wikipedia: { de: [page("de", "C", 3), glued] },
  }).finish();
  assert.deepEqual(failures, { "link wikipedia:de:B": "absence_unproven" });
});

test("a snapshot that is cut short may be replaced by its chunks", async () => {
  const pages = ["A", "B"].map((title, index) =>
    page("de", title, index + 1, {
      qid: `Q${index + 1}`,
      wikitext: Array.from({ length: 9999 }, (_, n) => sha256(title + n)).join(""),
    }),
  );
  const job = new Job({ tags: [tag("de:B")], wikipedia: { de: snapshot(pages).subarray(0, -20) } });
  await job.fails("run", 2, /de.dump is cut short/);
  job.setInputs({ wikipedia: { de: pages.map((one) => job.write(one.name, snapshot([one]))) } });
  assert.equal((await job.finish()).facts["link wikipedia:de:B"].identity, "Q2");
});

test("a page that has become a redirect is not taken from its older record", async () => {
  const records = [
    page("de", "Old", 5, { revision: 10, qid: "Q7" }),
    page("de", "Old", 5, { revision: 99, lead: '<link rel="mw:PageProp/redirect" href="./B"/>' }),
    page("de", "B", 6, { qid: "Q1", redirects: ["Old"] }),
  ];
  for (const de of [records, records.toReversed()]) {
    const { facts } = await new Job({ tags: [tag("de:Old")], wikipedia: { de } }).finish();
    assert.equal(facts["link wikipedia:de:Old"].identity, "Q1");
  }
});

test("records are found whatever their key order and spacing", async () => {
  const { name, redirects, ...rest } = page("en", "A", 1, { qid: "Q1", redirects: ["To A"] });
  const later = page("en", "B", 2, { qid: "Q2" });
  const en = [
    JSON.stringify({ ...rest, name, redirects }),
    JSON.stringify({ ...later, redirects: [{ name: "To B" }] }, null, 1).replace(/\n/g, ""),
  ];
  const { facts } = await new Job({ tags: [tag("en:to_A"), tag("en:To%20B")], wikipedia: { en } }).finish();
  assert.deepEqual(
    [facts["link wikipedia:en:to_A"].identity, facts["link wikipedia:en:To%20B"].identity],
    ["Q1", "Q2"],
  );
});

test("a page without an item is identified by its canonical page", async () => {
  const es = [1, 2, 3, 4, 5].map((id) => page("es", `E${id}`, id, { redirects: [`A E${id}`] }));
  const wikipedia = {
    es,
    de: [page("de", "D1", 11, { redirects: ["Zu D1"] }), page("de", "D2", 12, { qid: "Q2" })],
    fr: [page("fr", "F", 21)],
  };
  const links = [
    [1, "de", "Zu D1"],
    [1, "fr", "F"],
    [1, "it", "I"],
    [2, "de", "D2"],
    [3, "de", "Absent"],
    [4, "de", "D1#Teil"],
    [4, "en", ""],
    [5, "en", "X"],
  ];
  const langlinks = { es: links.map(([from, language, title]) => ({ from, language, title })) };
  const tags = [tag("es:A_E1"), ...[2, 3, 4, 5].map((id) => tag(`es:E${id}`)), tag("fr:F")];
  const job = new Job({ tags, items: [titled("Q2", { dewiki: "D2" })], wikipedia, langlinks });
  const { facts, failures } = await job.finish();
  assert.deepEqual(facts["link wikipedia:es:A_E1"], {
    kind: "link",
    key: "wikipedia:es:A_E1",
    status: "present",
    identity: "wiki-de-11",
    revision: 10,
    sitelinks: { dewiki: { title: "Zu D1" }, eswiki: { title: "A E1" } },
    proof: {
      ...{
        aliases: [{ from: "A E1", to: "E1" }],
        language: "es",
        pageid: 1,
        title: "E1",
        snapshot: true,
        langlinks: { de: "Zu D1", fr: "F" },
      },
      canonical: { aliases: [{ from: "Zu D1", to: "D1" }], language: "de", pageid: 11, title: "D1" },
    },
  });
  assert.deepEqual([facts["article de:Zu D1"].title, facts["article es:A E1"].title], ["D1", "E1"]);
  assert.deepEqual([facts["link wikipedia:es:E2"].identity, facts["entity Q2"].status], ["Q2", "present"]);
  assert.equal(facts["link wikipedia:es:E4"].identity, "wiki-es-4");
  assert.deepEqual(failures, {
    "link wikipedia:es:E3": "no_canonical_page",
    "link wikipedia:es:E5": "needs_dump",
    "link wikipedia:fr:F": "needs_dump",
  });
});

function peakJob(tagged) {
  const items = [
    titled("Q20", {}),
    titled("Q30", {}),
    titled(
      "Q1",
      { enwiki: "Peak", dewiki: "Spitze", frwiki: "Pic", eswiki: "Absent" },
      { P31: ["Q20"], P131: ["Q30"] },
    ),
    titled("Q2", { eswiki: "Otro" }),
  ];
  const titles = { en: "Peak", de: "Spitze", fr: "Pic" };
  const wikipedia = Object.fromEntries(
    Object.entries(titles).map(([language, title]) => [
      language,
      [page(language, title, 1, { qid: "Q9", redirects: ["Alias"] })],
    ]),
  );
  return new Job({
    tags: [tag(tagged), "Q2"],
    items,
    redirects: { Q9: "Q1" },
    wikipedia: { ...wikipedia, es: [page("es", "Otro", 2)] },
  });
}

test("a tag that names a redirect ends with the item's entity, closure and articles, and only a snapshot that has a new title is read again", async () => {
  const job = peakJob("de:Alias");
  await job.run("import");
  const [es, fr, de, en] = ["es", "fr", "de", "en"].map((language) => `reading ${language}.wikipedia`);
  assert.deepEqual(await scansOf(job), [es, fr, de, "fetching items", en, `${fr} again`]);
  assert.deepEqual(await scansOf(job), []);
  const { facts, shards } = await job.finish();
  const articles = ["de:Alias", "de:Spitze", "en:Peak", "es:Absent", "es:Otro", "fr:Pic"].map(
    (key) => `article ${key}`,
  );
  assert.deepEqual(shards[CELL], [
    ...articles,
    "entity Q1",
    "entity Q2",
    "entity Q30",
    "link wikidata:Q2",
    "link wikipedia:de:Alias",
  ]);
  assert.deepEqual(shards["common.tar.zst"], ["entity Q20"]);
  assert.deepEqual(
    Object.keys(facts).filter((name) => facts[name].status === "missing"),
    ["article es:Absent"],
  );
});

test("an item found late is a subject without articles unless selected.json lists it", async () => {
  for (const [selected, articles] of [
    [["Q2"], ["de:Alias", "es:Otro"]],
    [["q9"], ["de:Alias", "de:Spitze", "en:Peak", "es:Absent", "fr:Pic"]],
  ]) {
    const job = peakJob("de:Alias");
    job.write("selected.json", JSON.stringify(selected));
    const { facts } = await job.finish();
    assert.deepEqual(
      Object.values(facts).flatMap(({ kind, key }) => (kind === "article" ? [key] : [])),
      articles,
    );
    assert.equal(facts["entity Q30"].status, "present");
  }
});

test("a selection may gain an item that was found late, and nothing else", async () => {
  const [atOnce, job] = [peakJob("de:Alias"), peakJob("de:Alias")];
  atOnce.write("selected.json", '["Q1"]');
  await atOnce.finish();
  job.write("selected.json", "[]");
  await job.finish();
  job.write("selected.json", '["Q1", "Q2"]');
  await job.fails("articles", 2, /"selected" has changed/);
  job.write("selected.json", '["Q1"]');
  await job.finish();
  assert.deepEqual(digestsOf(job.path("out")), digestsOf(atOnce.path("out")));
  job.write("selected.json", "[]");
  await job.fails("articles", 2, /"selected" has changed/);
});

test("a damaged index of Wikidata is made again from the dump", async () => {
  const [job, intact] = [peakJob("de:Alias"), peakJob("de:Alias")];
  await job.run("import");
  job.write("wikidata.index", job.read("wikidata.index").subarray(0, -1));
  assert.deepEqual((await job.finish()).facts, (await intact.finish()).facts);
});

test("with one dump at a time, work that needs one that is gone is a failure row until a later call has it", async () => {
  const atOnce = peakJob("de:Alias");
  await atOnce.finish();
  const job = peakJob("de:Alias");
  await job.run("import");
  const { wikipedia, wikidata } = job.inputs;
  const withOnly = async (language, more = {}) => {
    job.setInputs({
      wikidata: undefined,
      wikipedia: language ? { [language]: wikipedia[language] } : {},
      ...more,
    });
    await job.run("articles");
  };
  for (const language of ["es", "fr", "de", "en"]) await withOnly(language);
  assert.deepEqual(job.failures(), {
    "article fr:Pic": "needs_dump",
    "entity Q20": "needs_dump",
    "entity Q30": "needs_dump",
  });
  assert.match(job.rows("SELECT detail FROM failures")[0].detail, /"wikipedia.fr" snapshot \(.*fr.dump\)/);
  await withOnly(undefined, { wikidata });
  assert.deepEqual(job.failures(), { "article fr:Pic": "needs_dump" });
  rmSync(job.path(wikipedia.de));
  await withOnly("fr", { wikipedia });
  await job.run("shards");
  assert.deepEqual(digestsOf(job.path("out")), digestsOf(atOnce.path("out")));
});

test("a language without a snapshot gives nothing, or language_not_prepared when `languages` leaves it out", async () => {
  const tags = ["Q1", tag("fr:Unmatched"), tag("de:Park#Teehaus"), tag("fr:Parc#Thé")];
  const job = new Job({
    tags,
    items: [titled("Q1", { dewiki: "Park", frwiki: "Parc", enwiki: "Park" })],
    wikipedia: { de: [page("de", "Park", 1)] },
  });
  const first = await job.finish();
  assert.deepEqual(first.shards[CELL], [
    "article de:Park",
    "entity Q1",
    "link wikidata:Q1",
    "link wikipedia:de:Park#Teehaus",
  ]);
  const { status, reason, proof } = first.facts["link wikipedia:de:Park#Teehaus"];
  assert.deepEqual(
    [status, reason, proof.requested, first.failures],
    ["missing", "names_a_section", "wikipedia:de:Park#Teehaus", {}],
  );

  job.setInputs({ languages: ["de", "en"] });
  const second = await job.finish();
  assert.deepEqual(
    [second.facts["article fr:Parc"].reason, second.facts["article en:Park"]],
    ["language_not_prepared", undefined],
  );
  job.setInputs({
    languages: ["de", "fr"],
    wikipedia: { fr: job.write("fr.dump", snapshot([page("fr", "Parc", 1)])) },
  });
  const third = await job.finish();
  assert.deepEqual(
    ["de:Park", "fr:Parc", "en:Park"].map((key) => third.facts[`article ${key}`].status),
    ["present", "present", "missing"],
  );
});

test("a snapshot may be a list of chunks, in any order; another count is a change", async () => {
  const job = new Job({ tags: [tag("en:A"), tag("en:B"), tag("en:C")] });
  const chunks = ["A", "B"].map((title, index) =>
    job.write(title, snapshot([page("en", title, index + 1, { qid: `Q${index + 1}` })])),
  );
  job.setInputs({ wikipedia: { en: [...chunks, job.write("empty", gzip(tar({})))] } });
  const { facts } = await job.finish();
  const digests = job.inputs.wikipedia.en.map((name) => `${sha256(job.read(name))}\n`).sort();
  assert.deepEqual(
    [facts["link wikipedia:en:A"].identity, facts["link wikipedia:en:B"].identity],
    ["Q1", "Q2"],
  );
  assert.deepEqual(facts["link wikipedia:en:C"].proof.complete_snapshots, {
    "wikipedia:en": sha256(digests.join("")),
  });
  job.setInputs({ wikipedia: { en: job.inputs.wikipedia.en.toReversed() } });
  assert.deepEqual(await scansOf(job), []);
  job.setInputs({ wikipedia: { en: chunks } });
  await job.fails("articles", 2, /"wikipedia.en" has changed: articles began with 3 files/);
});
