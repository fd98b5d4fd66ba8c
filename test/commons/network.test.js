import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { waitScaleFor } from "../../dist/net/access.js";
import { isWithin } from "../../dist/net/hosts.js";
import { endpointOf, requireContact } from "../../dist/steps/commons/endpoint.js";
import { wikiFails } from "../support/wiki.js";
import { photo, setUp } from "./support.js";

const redirect = (location) => ({ status: 302, headers: { location } });

test("with --api, media comes only from that origin, after a redirect too", async (t) => {
  const other = (await setUp(t, [photo("X.png")])).commons;
  const foreign = `${other.origin}/images/thumb/X.png/500px-X.png`;
  const redirects = {
    "Away.png": foreign,
    "Circle.png": "/images/Circle.png",
    "Near.png": "../Target.png/500px-Target.png",
  };
  const files = [...Object.keys(redirects), "Target.png"].map((title) => photo(title));
  files.push(
    photo("Foreign.png", { imageinfo: { thumburl: foreign } }),
    photo("Local.png", { imageinfo: { thumburl: "data:,x" } }),
  );
  const { job } = await setUp(t, files, ({ kind, title }) => {
    if (kind === "category") return redirect(other.api);
    return title in redirects ? redirect(redirects[title]) : undefined;
  });
  await job.request({ Q1: { categories: ["A"], files: files.map((file) => file.title) } }).run();

  assert.deepEqual(other.log, []);
  assert.deepEqual(job.failures(), {
    "category Category:A": "foreign_host",
    "file File:Away.png": "foreign_host",
    "file File:Circle.png": "http_error",
    "file File:Foreign.png": "foreign_host",
    "file File:Local.png": "foreign_host",
  });
  assert.equal(
    job.fact("file", "File:Near.png").asset.url,
    job.fact("commons", "File:Near.png").imageinfo.thumburl,
  );
});

test("Wikimedia, however named, has two HTTPS media hosts, needs a contact and scales no wait", () => {
  for (const api of [
    undefined,
    "https://commons.wikimedia.org/w/api.php",
    "http://DE.wikipedia.org./w/api.php",
  ]) {
    const endpoint = endpointOf({ api }, undefined, { WIKI_WAIT_SCALE: "0" });
    assert.deepEqual([waitScaleFor(endpoint, endpoint.api), endpoint.api.protocol], [1, "https:"]);
    assert.throws(() => requireContact(endpoint), /--contact/);
    const isAllowed = (url) => isWithin(endpoint.mediaOrigins, new URL(url));
    const allowed = [
      "https://upload.wikimedia.org/a.jpg?utm_source=x",
      "https://thumb.wikimedia.org:443/a.jpg",
    ];
    const refused = [
      ...[
        "http://upload.wikimedia.org/a",
        "https://upload.wikimedia.org:8443/a",
        "https://commons.wikimedia.org/a",
      ],
      ...[
        "https://upload.wikimedia.org.invalid/a",
        "https://upload.wikimedia.org@x.invalid/a",
        "blob:https://upload.wikimedia.org/a",
      ],
    ];
    assert.deepEqual([...allowed, ...refused].filter(isAllowed), allowed);
  }
  const other = endpointOf({ api: "https://notwikimedia.org/api.php" }, undefined, {});
  assert.deepEqual(other.mediaOrigins, ["https://notwikimedia.org"]);
});

test("without a contact the command stops at once", async (t) => {
  const { commons, job } = await setUp(t, [photo("A.png")], undefined, { asGateway: true });
  const args = ["commons", "--work", job.work, "--via", commons.origin];
  await wikiFails(args, 2, /--contact, in WIKI_CONTACT, or as "contact" in inputs.json/, {
    env: { WIKI_CONTACT: " " },
  });
  assert.deepEqual(commons.log, []);
});

test("the User-Agent names the contact: from the flag, else the variable, else inputs.json", async (t) => {
  const { commons, job } = await setUp(t, [], () => ({ json: { error: { code: "urlparam" } } }));
  job.request({ Q1: { categories: ["A"] } });
  await job.run();
  writeFileSync(join(job.work, "inputs.json"), JSON.stringify({ contact: "file@example.org" }));
  await job.run();
  await job.run([], { WIKI_CONTACT: "env@example.org\r" });
  await job.run(["--contact", "https://example.org/User:Žofia"], { WIKI_CONTACT: "env@example.org" });

  const form = /^wiki-shards\/\d[\d.]+ (?:\((.+)\) )?undici\/7[\d.]+$/;
  assert.deepEqual(
    commons.log.map(({ headers }) => form.exec(headers["user-agent"])[1]),
    [undefined, "file@example.org", "env@example.org", "https://example.org/User:%C5%BDofia"],
  );
  assert.equal(commons.log[0].headers["accept-encoding"], "gzip");
});

test("a bad contact, address, proxy or scale is refused before any request", async (t) => {
  const { commons, job } = await setUp(t, [photo("A.png")]);
  await job.fails(2, /--contact: a contact is one line/, ["--contact", "me@example.org\r\nX-Other: 1"]);
  await job.fails(2, /--api must be an http or https address/, ["--api", commons.api.replace("http://", "")]);
  await job.fails(2, /WIKI_VIA must be an http or https address/, [], { WIKI_VIA: "127.0.0.1:1" });
  await job.fails(2, /WIKI_WAIT_SCALE must be a number from 0 to 1/, [], { WIKI_WAIT_SCALE: "fast" });
  const { stderr } = await job.fails(2, /HTTP_PROXY does not hold/, [], {
    HTTP_PROXY: "ftp://me:secret@127.0.0.1",
  });
  assert.doesNotMatch(stderr, /secret/);
  assert.deepEqual(commons.log, []);
});

test("the usual variables name a proxy, and no_proxy goes round it", async (t) => {
  const files = Array.from({ length: 30 }, (_, n) => photo(`${"Я".repeat(50)}${n}.png`));
  const { commons, job } = await setUp(t, files);
  const passed = [];
  let isLetIn = true;
  const proxy = createServer((incoming, response) => {
    passed.push(incoming.headers["proxy-authorization"]);
    if (!isLetIn) return response.writeHead(407).end();
    const { method, headers, url } = incoming;
    const forward = request(commons.origin, { method, headers, path: url.replace(commons.origin, "") });
    incoming.pipe(
      forward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))),
    );
  });
  proxy.on("connect", ({ url }, socket) =>
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n", () => passed.push(url)),
  );
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const address = `127.0.0.1:${proxy.address().port}`;

  const result = await job.run([], { HTTP_PROXY: `http://me:secret@${address}` });
  assert.deepEqual(
    [result.photos, passed.splice(0)],
    [30, commons.log.map(() => `Basic ${btoa("me:secret")}`)],
  );
  job.request({ Q1: { categories: ["A"] } });
  await job.fails(2, /proxy refused .* HTTP 403/, ["--api", commons.api.replace("http:", "https:")], {
    https_proxy: address,
  });
  assert.deepEqual(passed.splice(0), [new URL(commons.api).host]);
  isLetIn = false;
  await job.fails(2, /all requests .* were refused.*407/, [], { http_proxy: address });
  assert.equal(passed.splice(0).length, 1);
  job.request({ Q1: { categories: [..."ABCDEFGHIJK"] } });
  await job.fails(2, /proxy refused .* HTTP 407/, [], { http_proxy: address });
  assert.equal(passed.splice(0).length, 10);
  assert.deepEqual(
    [(await job.run([], { http_proxy: address, NO_PROXY: "127.0.0.1" })).categories, passed],
    [11, []],
  );
});

test("a body over 32 MiB is refused: declared, streamed without end, or only after gunzip", async (t) => {
  const limit = 32 * 2 ** 20;
  const members = '{"query":{"categorymembers":[{"title":"File:A.png"}]}}';
  const padded = (size) => ({
    headers: { "content-encoding": "gzip" },
    body: gzipSync(members.padEnd(size)),
  });
  const endless = (response) => {
    const chunk = Buffer.alloc(2 ** 20, " ");
    response.on("drain", () => response.write(chunk)).write(chunk);
    return true;
  };
  const answers = {
    "Category:At the limit": () => padded(limit),
    "Category:Declared": (response) =>
      response.writeHead(200, { "content-length": limit + 1 }).write(" ") || true,
    "Category:Endless": endless,
    "Category:Packed": () => padded(limit + 1),
  };
  const { job } = await setUp(t, [], ({ params }, response) => answers[params.cmtitle](response));
  const result = await job.request({ Q1: { categories: Object.keys(answers) } }).run();
  assert.deepEqual(
    [result.categories, Object.values(job.failures())],
    [1, ["too_large", "too_large", "too_large"]],
  );
});
