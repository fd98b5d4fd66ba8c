import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_ZOOM } from "../places/min-zoom.js";
import { sha256 } from "../system/digest.js";
import { codeOf, explained, InputError, messageOf, WikiError } from "../system/errors.js";
import type { Listed, Overview } from "./answers.js";
import { JobSource } from "./job/source.js";
import { landAround } from "./land.js";
import { FileSource, type Route, type Source } from "./source.js";

const LOOPBACK = "127.0.0.1";
/**
 * Any other name may be a stranger's, pointed at this machine. Any port passes, for the sake of SSH tunnels.
 */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
/** Ports that no system hands out by itself. */
const OWN_PORTS = { first: 20_000, count: 10_000 };

export interface ViewOptions {
  /** A work directory or a places file. */
  path: string;
  /** It was given as a work directory. */
  isWork: boolean;
  /** Default: a free one. */
  port?: number;
  /** A URL template of map tiles. Without it, the page loads nothing from elsewhere. */
  tiles?: string;
}

interface Reply {
  status: number;
  type: string;
  body: string | Uint8Array;
}

const json = (status: number, value: object): Reply => ({
  status,
  type: "application/json",
  body: JSON.stringify(value),
});

function headersFor(tiles?: string): Record<string, string> {
  const loaded = ["'self'", ...(tiles === undefined ? [] : tileOrigins(tiles))].join(" ");
  const own = ["script-src 'self'", "style-src 'self'", `connect-src ${loaded}`];
  const none = ["default-src", "base-uri", "form-action", "frame-ancestors"].map(
    (directive) => `${directive} 'none'`,
  );
  return {
    "Content-Security-Policy": [...none, ...own, `img-src ${loaded} data: blob:`].join("; "),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
    Allow: "GET",
  };
}

function tileReply(source: Source, [z, x, y]: number[], language: string): Reply {
  if (z > MAX_ZOOM || Math.max(x, y) >= 2 ** z) return json(404, { error: "There is no such tile." });
  const body = source.atlas?.tile({ z, x, y }, language) ?? "";
  return { status: 200, type: "application/vnd.mapbox-vector-tile", body };
}

function replier(source: Source, tiles?: string): (request: IncomingMessage) => Promise<Reply> {
  const files = pageFiles();
  const routes = routesOn(source, tiles);
  let land: { of: string; reply: Reply } | undefined;
  const fileReply = async (file: string, status = 200): Promise<Reply> => ({
    status,
    type: typeOf(file),
    body: await readFile(file),
  });

  return async ({ method, url = "", headers: { host = "", accept = "" } }) => {
    if (!OWN_HOST.test(host))
      return json(403, { error: `This page answers only to ${LOOPBACK} and localhost.` });
    if (method !== "GET") return json(405, { error: "This page only reads." });
    const { pathname, searchParams } = new URL(`http://${LOOPBACK}/${url.slice(1)}`);
    const parameter = (name: string): string => searchParams.get(name) ?? "";
    const route = routes.get(pathname);
    if (route) return json(200, await route(parameter));
    const tile = /^\/tiles\/(\d+)\/(\d+)\/(\d+)$/.exec(pathname);
    if (tile) return tileReply(source, tile.slice(1).map(Number), parameter("language"));
    if (pathname === "/land.json") {
      const bounds = source.atlas?.overview.bounds;
      if (land?.of !== `${bounds}`) land = { of: `${bounds}`, reply: json(200, landAround(bounds)) };
      return land.reply;
    }
    const file = files.get(pathname);
    if (file) return fileReply(file);
    if (accept.includes("text/html")) return fileReply(files.get("/not-found.html") as string, 404);
    return json(404, { error: "There is no such page." });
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
  const { path, isWork, tiles } = options;
  const headers = headersFor(tiles);
  const isFolder = statSync(path).isDirectory();
  const source = isWork || isFolder ? await JobSource.open(path) : new FileSource(path);
  const replyTo = replier(source, tiles);
  const server = createServer(async (request, response) => {
    const { status, type, body } = await replyTo(request).catch((thrown) => {
      const error = explained(thrown, path);
      return json(error instanceof WikiError ? 404 : 500, { error: messageOf(error) });
    });
    response.writeHead(status, { ...headers, "Content-Type": type }).end(body);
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

/** A template as MapLibre takes it: one for each of the servers that `{s}` stands for. */
export function tileTemplates(template: string): string[] {
  const each = ["a", "b", "c"].map((server) => template.replaceAll("{s}", server).replace("{r}", "{ratio}"));
  return [...new Set(each)];
}

/** The origins that a template of map tiles loads from. */
function tileOrigins(template: string): string[] {
  const origins = tileTemplates(template).map((url) => URL.parse(url)?.origin ?? "");
  const hasPosition = ["{z}", "{x}", "{y}"].every((part) => template.includes(part));
  const hasOtherParts = /[{}]/.test(template.replace(/\{[szxyr]\}/g, ""));
  if (
    !hasPosition ||
    hasOtherParts ||
    !origins.every((origin) => /^https?:\/\/[a-z0-9.-]+(:\d+)?$/.test(origin))
  ) {
    throw new InputError(
      `--tiles ${template} is no template of map tiles. ` +
        'Give one such as "https://tiles.example.org/{z}/{x}/{y}.png".',
    );
  }
  return [...new Set(origins)];
}

// What the page asks of any source.

const MOST_RESULTS = 30;

/** The place that the text is the id of, if any, then those that it is a name of. */
async function find(source: Source, text: string, language: string): Promise<Listed[]> {
  const found = source.atlas?.search(text, language, MOST_RESULTS) ?? [];
  const card = await source.card(text.trim(), language).catch(noneIfUnknown);
  if (!card) return found;
  const { id, name, kind, description } = card;
  return [{ id, name, kind, description }, ...found.filter((place) => place.id !== id)];
}

function noneIfUnknown(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

function routesOn(source: Source, tiles?: string): Map<string, Route> {
  const run = new Date().toISOString();
  const overview = async (): Promise<Overview> => ({
    ...(await source.overview()),
    run,
    places: source.atlas?.overview,
    tiles: tiles === undefined ? undefined : tileTemplates(tiles),
  });
  return new Map<string, Route>([
    ["/api/overview", overview],
    ["/api/card", (the) => source.card(the("id"), the("language"))],
    ["/api/find", (the) => find(source, the("text"), the("language"))],
    ...source.routes,
  ]);
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

export function typeOf(file: string): string {
  return TYPES[extname(file)] ?? "application/octet-stream";
}

/**
 * Every file of the page, by the path of its URL. Scripts have the paths that they have in dist/, so that
 * their imports hold.
 */
function pageFiles(): Map<string, string> {
  const own = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
  const filesIn = (folder: string): [string, string][] =>
    readdirSync(own(folder)).map((name) => [`/${name}`, own(`${folder}/${name}`)]);
  const page = "viewer/page";
  const scripts = readdirSync(own(page), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".js"),
  );
  const shared = ["model/grid.js", "model/units.js", "shards/format.js"];
  const modules = [...shared, ...scripts.map((name) => `${page}/${name}`)];
  return new Map([
    ["/", own(`${page}/static/index.html`)],
    ...filesIn(`${page}/static`),
    ...filesIn(`${page}/maplibre`),
    ...modules.map((path): [string, string] => [`/${path}`, own(path)]),
  ]);
}
