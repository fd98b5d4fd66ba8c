// The parts of src/net that the command cannot show without asking Wikimedia, or without waiting for long.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  accessOf,
  requireContactFor,
  routeOf,
  waitScaleFor,
  warnOfOddContact,
} from "../../dist/net/access.js";
import { HttpClient } from "../../dist/net/client.js";
import { LocalRateLimiter } from "../../dist/net/rate-limiter.js";
import { bodyOf } from "../../dist/net/statuses.js";
import { startCommons } from "../../fixtures/commons-server.js";

const WIKIDATA = new URL("https://www.wikidata.org/w/api.php?ids=Q1");
const access = (options, env = {}) => accessOf(options, undefined, env);

test("Wikimedia is not asked with a placeholder, but for a gateway on loopback", () => {
  const placeholders = [
    ...["me@example.org", "Me <me@EXAMPLE.com>", "https://www.example.net/bot", "example.org"],
    ...["a@b.invalid", "http://localhost:8080", "YOUR_EMAIL", "your.name@gmail.com"],
  ];
  for (const contact of placeholders) {
    for (const via of [undefined, "https://cache.internal", "http://127.0.0.1.internal"]) {
      assert.throws(() => requireContactFor(access({ contact, via }), WIKIDATA), /placeholder/, contact);
    }
    requireContactFor(access({ contact, via: "http://127.0.0.1:1" }), WIKIDATA);
    requireContactFor(access({ contact }), new URL("https://wiki.internal/api.php"));
  }
  assert.throws(() => requireContactFor(access({ via: "http://[::1]:1" }), WIKIDATA), /--contact/);
});

test("an e-mail address, a URL and a user name pass in silence, and other texts warn", () => {
  const good = [
    ...["example.org@gmx.de", "a@counterexample.org", "Maps (a@test.gmx.de)", "https://gmx.de/a.test"],
    ...["wikipedia:de; User:Žofia", "[[m:User:Ada]]"],
  ];
  const odd = ["Ada", "gmx.de", "ada@", "+49 30 1234", "ada@163.com", "ada@münchen.de"];
  const warned = [...good, ...odd].filter((contact) => {
    const warnings = [];
    requireContactFor(access({ contact }), WIKIDATA);
    warnOfOddContact(access({ contact }), (text) => warnings.push(text));
    return warnings.length > 0;
  });
  assert.deepEqual(warned, odd);
});

test("--via wins over WIKI_VIA, and only a gateway on loopback shortens Wikimedia's waits", () => {
  const env = { WIKI_VIA: "http://localhost:1/cache/", WIKI_WAIT_SCALE: "0" };
  const outcomes = [access({}, env), access({ via: "https://cache.internal" }, env)].map((one) => [
    routeOf(one, WIKIDATA).href,
    waitScaleFor(one, WIKIDATA),
  ]);
  assert.deepEqual(outcomes, [
    ["http://localhost:1/cache/www.wikidata.org/w/api.php?ids=Q1", 0],
    ["https://cache.internal/www.wikidata.org/w/api.php?ids=Q1", 1],
  ]);
});

test("one host's stored backoff and failures do not touch another's", async (t) => {
  process.env.no_proxy = "*";
  const [waiting, down, sound] = await Promise.all(
    [200, 502, 200].map((status) => startCommons({ intercept: () => ({ status, body: "Here" }) })),
  );
  const stored = new Map([[waiting.origin, { until: Date.now() + 3600e3, ms: 3600e3 }]]);
  const stopping = new AbortController();
  const client = new HttpClient({
    access: access({}, { WIKI_WAIT_SCALE: "0" }),
    limiter: new LocalRateLimiter(stored),
    signal: stopping.signal,
    report: { info: (text) => stopping.abort(new Error(text)), detail() {} },
  });
  t.after(() => Promise.all([client, waiting, down, sound].map((one) => one.close())));
  const ask = ({ origin }) => client.fetch({ address: origin, origins: [origin] }, bodyOf);

  for (let n = 0; n < 9; n++) {
    await assert.rejects(ask(down), { reason: "http_error" });
    assert.equal(String(await ask(sound)), "Here");
  }
  await assert.rejects(ask(down), { reason: "busy" });
  await assert.rejects(ask(waiting), /Waiting another/);
  assert.deepEqual([waiting.log, [...stored.keys()]], [[], [waiting.origin, down.origin]]);
});
