import { readdirSync } from "node:fs";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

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
export function pageFiles(): Map<string, string> {
  const own = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
  const filesIn = (folder: string): [string, string][] =>
    readdirSync(own(folder)).map((name) => [`/${name}`, own(`${folder}/${name}`)]);
  const page = "viewer/page";
  const scripts = readdirSync(own(page)).filter((name) => name.endsWith(".js"));
  const shared = ["model/grid.js", "model/units.js", "shards/format.js"];
  const modules = [...shared, ...scripts.map((name) => `${page}/${name}`)];
  return new Map([
    ["/", own(`${page}/static/index.html`)],
    ...filesIn(`${page}/static`),
    ...filesIn(`${page}/maplibre`),
    ...modules.map((path): [string, string] => [`/${path}`, own(path)]),
  ]);
}
