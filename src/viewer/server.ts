import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, resolve } from "node:path";
import { QUADKEY_ZOOM } from "../places/quadtree.js";
import { sha256 } from "../system/digest.js";
import { codeOf, explained, InputError, messageOf, WikiError } from "../system/errors.js";
import type { Overview } from "./answers.js";
import type { Atlas } from "./atlas.js";
import { type BaseMap, type BaseMapOptions, baseMap } from "./base-map.js";
import { NoSuchPlace } from "./card.js";
import { JobSource } from "./job/source.js";
import { landAround } from "./land.js";
import { pageFiles } from "./page-files.js";
import { DATA_FOLDER, PHOTO_SUFFIXES, readDataPath } from "./paths.js";
import { keptSearchPart } from "./search-parts.js";
import { FileSource, type Source } from "./source.js";

const LOOPBACK = "127.0.0.1";
/**
 * Any other name may be a stranger's, pointed at this machine. Any port passes, for the sake of SSH tunnels.
 */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
/** Ports that no system hands out by itself. */
const OWN_PORTS = { first: 20_000, count: 10_000 };

const HEADERS = {
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-DNS-Prefetch-Control": "off",
  "Cache-Control": "no-store",
  Allow: "GET, HEAD",
};
const TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".txt", "text/plain; charset=utf-8"],
  ...[...PHOTO_SUFFIXES].map(([type, suffix]): [string, string] => [`.${suffix}`, type]),
]);

export interface ViewOptions extends BaseMapOptions {
  /** A work directory or a places file. */
  path: string;
  /** It was given as a work directory. */
  isWork: boolean;
  /** Default: a free one. */
  port?: number;
}

/** Bytes and text are sent as they are, and anything else as JSON. */
type Content = Uint8Array | string | object | number;
type Reply = [status: number, content: Content, name?: string];

/** What a site has in its data folder, made on request. */
async function dataFile(source: Source, path: string, language: string): Promise<Content | undefined> {
  const [sort, text = "", ...rest] = readDataPath(path) ?? [];
  if (sort === "card") return (await source.card(text, language)).card;
  if (sort === "photo") return (await source.card(text, language)).picture;
  const { atlas } = source;
  if (!sort || !atlas) return undefined;
  if (sort === "tree") return atlas.tree;
  if (sort === "search") return keptSearchPart(atlas, rest[0], text);
  const [z, x, y] = rest.map(Number);
  const isTile = z <= QUADKEY_ZOOM && Math.max(x, y) < 2 ** z;
  return isTile ? atlas.entries(atlas.fidsIn({ z, x, y }), text) : undefined;
}

function replier(source: Source, { shown, policy }: BaseMap): (request: IncomingMessage) => Promise<Reply> {
  const files = pageFiles("wiki-shards", policy);
  const run = new Date().toISOString();
  let land: { of?: Atlas; json: string } | undefined;

  async function contentAt(name: string, parameter: (name: string) => string): Promise<Content | undefined> {
    if (name === "overview.json") {
      const overview = await source.overview();
      return { ...overview, ...shown, is_live: true, run, places: source.atlas?.overview } satisfies Overview;
    }
    if (name === "land.json") {
      const { atlas } = source;
      if (!land || land.of !== atlas) land = { of: atlas, json: landAround(atlas?.sample) };
      return land.json;
    }
    if (name.startsWith(`${DATA_FOLDER}/`))
      return dataFile(source, name.slice(DATA_FOLDER.length + 1), parameter("language"));
    return files.get(name) ?? source.routes.get(`/${name}`)?.(parameter);
  }

  return async ({ method, url = "", headers: { host = "", accept = "" } }) => {
    if (!OWN_HOST.test(host)) return [403, { error: `This page answers only to ${LOOPBACK} and localhost.` }];
    if (method !== "GET" && method !== "HEAD") return [405, { error: "This page only reads." }];
    const { pathname, searchParams } = new URL(`http://${LOOPBACK}/${url.slice(1)}`);
    const name = pathname.slice(1) || "index.html";
    const content = await contentAt(name, (key) => searchParams.get(key) ?? "");
    if (content !== undefined) return [200, content, name];
    if (accept.includes("text/html")) return [404, files.get("not-found.html") ?? "", "not-found.html"];
    return [404, { error: "There is no such page." }];
  };
}

/** Without a port, a path gets the same one each time if that is free, so that an open page finds it again. */
async function listen(server: Server, { path, port }: ViewOptions): Promise<void> {
  const on = (chosen: number): Promise<unknown> => once(server.listen(chosen, LOOPBACK), "listening");
  const digest = Number.parseInt(sha256(Buffer.from(resolve(path))).slice(0, 8), 16);
  const usual = OWN_PORTS.first + (digest % OWN_PORTS.count);
  await (port === undefined ? on(usual).catch(() => on(0)) : on(port)).catch((error) => {
    const why = { EADDRINUSE: "is in use", EACCES: "needs privileges" }[codeOf(error)];
    throw why
      ? new InputError(`Port ${port} ${why}. Give another with --port, or leave that out for a free one.`)
      : error;
  });
}

/** Serves the page on loopback until `close` is called. */
export async function startView(options: ViewOptions): Promise<{ url: string; close: () => Promise<void> }> {
  const { path, isWork } = options;
  const behind = baseMap(options);
  const isFolder = statSync(path).isDirectory();
  const source = isWork || isFolder ? await JobSource.open(path) : new FileSource(path);
  const replyTo = replier(source, behind);
  const server = createServer(async (request, response) => {
    const [status, content, name = ""] = await replyTo(request).catch((thrown): Reply => {
      const error = explained(thrown, path);
      const status = error instanceof NoSuchPlace ? 404 : error instanceof WikiError ? 409 : 500;
      return [status, { error: messageOf(error) }];
    });
    response.writeHead(status, {
      ...HEADERS,
      "Content-Type": TYPES.get(extname(name)) ?? "application/json",
    });
    response.end(
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  });
  await listen(server, options).catch(async (error) => {
    await source.close();
    throw error;
  });
  const close = (): Promise<void> => {
    server.close().closeAllConnections();
    return source.close();
  };
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, close };
}
