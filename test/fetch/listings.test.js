import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { datesIn, doneTables, dumpStatusSchema } from "../../dist/sources/downloads/dump-host.js";
import { chunksSchema } from "../../dist/sources/downloads/enterprise.js";
import { findRegion, regionsSchema } from "../../dist/sources/downloads/regions.js";
import { digestsIn } from "../../dist/sources/downloads/remote-file.js";
import { needsSamples, SAMPLES } from "../support/wiki.js";

function sample(name) {
  const bytes = readFileSync(join(SAMPLES, "listings", name));
  return (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
}

test("Geofabrik's real regions are found by id, name and code, and near ones are named", needsSamples, () => {
  const regions = regionsSchema.parse(JSON.parse(sample("geofabrik-index-v1-nogeom-2022.json.gz")));
  for (const region of regions) assert.equal(findRegion(regions, region.id.toUpperCase()), region);
  const found = {
    ad: "andorra",
    " Andorra ": "andorra",
    Georgia: "georgia",
    "us-ga": "us/georgia",
    California: "us/california",
    "baden-württemberg": "baden-wuerttemberg",
    "Lower Silesian Voivodeship": "dolnoslaskie",
    "United States of America": "us",
    "new zealand": "new-zealand",
    GM: "senegal-and-gambia",
  };
  for (const [typed, id] of Object.entries(found)) assert.equal(findRegion(regions, typed).id, id);
  const refused = {
    VU: /several regions.*ile-de-clipperton.*vanuatu/,
    andora: /Did you mean andorra\?/,
    lichtenstien: /Did you mean liechtenstein\?/,
    ireland: /ireland-and-northern-ireland/,
    "europe/malta": /Did you mean .*malta/,
    qqqqq: /no region "qqqqq"\. See/,
    "?": /no region/,
  };
  for (const [typed, message] of Object.entries(refused))
    assert.throws(() => findRegion(regions, typed), message);
});

test("the real listings of the dump host and of Enterprise are read", needsSamples, () => {
  const listing = "https://dumps.wikimedia.org/enwiki/20240801/dumpstatus.json";
  const status = (name) => dumpStatusSchema.parse(JSON.parse(sample(`${name}-dumpstatus.json.gz`)));
  const files = doneTables(
    status("enwiki-20240801"),
    ["linktarget", "langlinks", "pagelinks", "page_props"],
    listing,
  );
  assert.deepEqual(files[1], {
    name: "enwiki-20240801-langlinks.sql.gz",
    address: "https://dumps.wikimedia.org/enwiki/20240801/enwiki-20240801-langlinks.sql.gz",
    algorithm: "sha1",
    digest: "0b5c78e635b7893d8e202d53f8ed0b39b416740f",
    bytes: 517336073,
  });
  assert.equal(
    doneTables(status("wikidatawiki-20220401"), ["page", "redirect"], listing)[0].bytes,
    2929909882,
  );
  assert.equal(datesIn(sample("wikidatawiki-index-2014.html")).at(-1), "20140508");
  const sums = digestsIn(sample("wikidatawiki-20140210-md5sums.txt"), "md5");
  assert.equal(sums.get("wikidatawiki-20140210-image.sql.gz"), "fcb2639180dc818c949afcf5176cd284");
  assert.equal(chunksSchema.parse(JSON.parse(sample("enterprise-chunks.json")))[0].size.value, 322.660273);
});
