// Writes the inputs of the frozen jobs, with the release's own fixtures.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FILLERS_AN_ENTITY = 6;
const TOWNS = 60;

export const load = (release, path) => import(pathToFileURL(join(release, path)));
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Fills `folder`, and returns the inputs.json and requests.json of a job that has it as `dumps`. */
export async function writeDumps(release, folder) {
  mkdirSync(folder, { recursive: true });
  const write = (name, content) => writeFileSync(join(folder, name), content);
  const formats = await load(release, "fixtures/formats.js");
  const { buildRegion, regionEntities } = await load(release, "fixtures/build.js");
  buildRegion(folder);
  const [inputs, requests] = ["inputs.json", "requests.json"].map((name) => {
    const content = readFileSync(join(folder, name), "utf8");
    rmSync(join(folder, name));
    return content;
  });

  // Items that nothing needs spread the region's over several bz2 blocks.
  const filler = (id) => formats.item({ id: `Q${id}`, descriptions: { en: "nothing of note, ".repeat(80) } });
  const entities = regionEntities().flatMap((entity, at) => [
    entity,
    ...range(FILLERS_AN_ENTITY).map((n) => filler(10_000 + at * FILLERS_AN_ENTITY + n)),
  ]);
  write("wikidata.json.bz2", formats.bzip2(formats.wikidataDump(entities), { level: 1 }));
  write("wikidata.json.gz", formats.wikidataGzip(entities, { perMember: 40 }));
  write("ids.json", JSON.stringify(["Q101", "wiki-de-36", "Q999999"]));
  write("links.json", JSON.stringify([["Q901", null]]));
  write("no-requests.json", "{}");

  write("pages.xml.bz2", formats.bzip2(formats.xmlDump(range(TOWNS).flatMap(townPages)), { level: 1 }));
  write("wiktionary.xml", formats.xmlDump(ENTRIES, { project: "Wiktionary", rule: "case-sensitive" }));
  const { dumpsOf } = await load(release, "test/support/graph.js");
  const tables = dumpsOf(townLinks(), { compress: (sql) => formats.gzipMembers(sql.match(/.{1,600}/gs)) });
  for (const table of ["page", "redirect", "pagelinks", "linktarget"]) {
    renameSync(tables[table], join(folder, `xxwiki-${table}.sql.gz`));
  }
  return { inputs: inputs.replace(/"([\w.-]+\.(?:gz|bz2|pbf))"/g, '"dumps/$1"'), requests };
}

const ENTRIES = [
  { title: "star", text: "==English==\n===Noun===\n# A light at night.\n===Verb===\n# To act.\n" },
  { title: "Star", text: "==German==\n===Noun===\n# A starling.\n" },
];

/** Plain markup, which a better parser reads the same, and long enough to give the store three blocks. */
function townPages(n) {
  const sight = n % 20 ? "mill" : "ferry";
  const text = `{{Infobox settlement|name=Borough ${n}}}
'''Town ${n}''' lies by [[Town ${n + 1}|the next town]] and has a ${sight}.<ref>A guide</ref>

== Sights ==
* The sign that says only${n}x
* [https://example.org/${n} The hall]

${"The road goes on along the river. ".repeat(300)}`;
  return [
    { title: `Town ${n}`, text },
    ...(n % 10 === 0 ? [{ title: `Oldtown ${n}`, redirect: `Town ${n}` }] : []),
    ...(n % 25 === 0 ? [{ title: `Lost ${n}` }] : []),
  ];
}

function townLinks() {
  const towns = range(TOWNS);
  const renamed = towns.filter((n) => n % 10 === 0);
  return {
    pages: [
      ...towns.map((n) => ({ id: n, title: `Town ${n}` })),
      ...renamed.map((n) => ({ id: 100 + n, title: `Oldtown ${n}`, redirect: true })),
    ],
    redirects: renamed.map((n) => ({ from: 100 + n, title: `Town ${n}` })),
    links: towns.flatMap((from) =>
      [1, 2, 7, 11, 23].map((step) => ({ from, title: `Town ${((from + step) % TOWNS) + 1}` })),
    ),
  };
}

/** What the release's stand-in says about the region's photos, which are drawn tiny. */
async function commonsAnswers(release, origins) {
  const { CommonsWiki } = await load(release, "fixtures/commons-wiki.js");
  const { landscape } = await load(release, "fixtures/landscape.js");
  const { photos } = await load(release, "fixtures/region/photos.js");
  const tiny = (seed) => landscape({ width: 8, height: 6, light: "day", seed });
  const files = photos.map((photo) => ({ ...photo, bytes: () => tiny(photo.pageid) }));
  const wiki = new CommonsWiki(origins, files);
  const known = { categories: {}, entities: {}, pages: {}, media: {} };
  for (const { title, pageid, categories, bytes } of files) {
    const [page] = wiki.describe({ titles: `File:${title}`, iiurlwidth: "500" }).query.pages;
    known.pages[page.title] = page;
    known.media[new URL(page.imageinfo[0].thumburl).pathname] = bytes().toString("base64");
    Object.assign(known.entities, wiki.mediainfo({ ids: `M${pageid}` }).entities);
    for (const cmtitle of categories.map((name) => `Category:${name}`)) {
      known.categories[cmtitle] = wiki.category({ cmtitle, cmlimit: 100 });
    }
  }
  return known;
}

/** What test/release/services.js serves. `hosts` are the release's stand-ins for downloads, if it has any. */
export async function servicesOf(release, origins, hosts) {
  const commons = await commonsAnswers(release, origins);
  if (!hosts) return commons;
  const { regionArticles, regionEntities } = await load(release, "fixtures/build.js");
  const { articles, langlinks } = await load(release, "fixtures/region/articles.js");
  const { redirects } = await load(release, "fixtures/region/items.js");
  const wikipedias = Object.keys(articles).map((language) => ({
    language,
    records: regionArticles(language),
    langlinks: langlinks[language],
  }));
  const files = [...hosts.geofabrik.files].map(([path, bytes]) => [
    `download.geofabrik.de${path}`,
    Buffer.from(bytes).toString("base64"),
  ]);
  const wikidata = { entities: regionEntities(), redirects };
  return { ...commons, wikidata, wikipedias, files: Object.fromEntries(files) };
}
