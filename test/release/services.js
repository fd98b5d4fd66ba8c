// Serves what the services held when a release was frozen, so that today's invented region and the habits of
// today's stand-in are free to change. It is Commons itself for --api, and a gateway for --via.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { fileReply } from "../../fixtures/stand-in/files.js";
import { wikibase } from "../../fixtures/stand-in/wikibase.js";
import { wikipedia } from "../../fixtures/stand-in/wikipedia.js";

/** Facts hold the server's address, so the frozen shards fix it. The port is below the ephemeral ones. */
const PORT = 18461;
export const ORIGIN = `http://127.0.0.1:${PORT}`;
export const API = `${ORIGIN}/w/api.php`;

const WAIT_FOR_PORT_MS = 180_000;

/** The path of one of a release's frozen files. */
export const frozen = (release, name) =>
  fileURLToPath(new URL(`../../fixtures/${release}/${name}`, import.meta.url));

export const isPhoto = ({ path }) => path.startsWith("/images/");

/**
 * Runs `work` while the server listens, and gives it the list of requests. `intercept(request, response)` is
 * asked first, as in fixtures/stand-in/server.js.
 */
export async function withServices(release, work, intercept = () => {}) {
  const known = JSON.parse(readFileSync(frozen(release, "services.json"), "utf8"));
  const handlers = [
    (request) => fileOf(known, request),
    (request) => commons(known, request),
    ...(known.wikidata ? [wikibase(known.wikidata), ...known.wikipedias.map(wikipedia)] : []),
  ];
  const log = [];
  const server = createServer(async (incoming, response) => {
    const request = parse(incoming, await text(incoming).catch(() => ""));
    log.push(request);
    let reply = await intercept(request, response);
    for (const handler of handlers) reply ??= await handler(request);
    if (reply === true) return;
    const { status = 200, headers, json, body = JSON.stringify(json) ?? "" } = reply ?? { status: 404 };
    const length = Buffer.byteLength(body);
    response.writeHead(status, { "content-type": "application/json", "content-length": length, ...headers });
    response.end(body);
  });
  await listenWhenFree(server);
  try {
    return await work(log);
  } finally {
    server.close().closeAllConnections();
    await once(server, "close");
  }
}

/** `host` is empty for a request to this server itself. */
function parse({ method, url, headers }, body) {
  const { pathname, searchParams } = new URL(url, ORIGIN);
  const [, host = "", path] = /^(?:\/([\w-]+\.[\w.-]+))?(\/.*)$/.exec(pathname);
  const params = Object.fromEntries([...searchParams, ...new URLSearchParams(body)]);
  return { method, host, path, params, headers, body };
}

function fileOf({ files = {} }, request) {
  const content = files[request.host + request.path];
  return content && fileReply(request, Buffer.from(content, "base64"));
}

/** Answers title by title, so that batches are free to change. */
function commons({ categories, entities, pages, media }, { host, path, params: { cmtitle, ids, titles } }) {
  if (media[path])
    return { headers: { "content-type": "image/png" }, body: Buffer.from(media[path], "base64") };
  if (path !== "/w/api.php" || !["", "commons.wikimedia.org"].includes(host)) return undefined;
  const pageOf = (title) => pages[title] ?? { ns: 6, title, missing: true, imagerepository: "" };
  const json =
    (cmtitle && categories[cmtitle]) ??
    (ids && { entities: Object.fromEntries(ids.split("|").map((id) => [id, entities[id]])), success: 1 }) ??
    (titles && { batchcomplete: true, query: { pages: titles.split("|").map(pageOf) } });
  if (!json || !host) return json && { json };
  const body = JSON.stringify(json).replaceAll(`${ORIGIN}/images`, "https://upload.wikimedia.org/images");
  return { body: body.replaceAll(ORIGIN, `https://${host}`) };
}

/** Test files that run side by side take turns at the port. */
async function listenWhenFree(server) {
  const deadline = Date.now() + WAIT_FOR_PORT_MS;
  for (;;) {
    try {
      return await once(server.listen(PORT, "127.0.0.1"), "listening");
    } catch (error) {
      if (error.code !== "EADDRINUSE" || Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
