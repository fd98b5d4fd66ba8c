// The page's own code for getting its data, run in Node against a server or the folder of a site.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../../src/viewer/page/data/places.ts", import.meta.url))],
  bundle: true,
  write: false,
  format: "cjs",
  external: ["../request.js"],
});

class NotFound extends Error {}

async function fileAt(base, path) {
  if (!base.startsWith("http")) {
    return readFile(join(base, path.split("?")[0]), "utf8").catch((error) => {
      throw error.code === "ENOENT" ? new NotFound(path) : error;
    });
  }
  const response = await fetch(base + path);
  if (response.ok) return response.text();
  throw new (response.status === 404 ? NotFound : Error)((await response.json()).error);
}

/** A new visitor's `places`, with nothing loaded yet, and the `bytes` and `requests` that they have cost. */
export async function visit(base, language) {
  const cost = { bytes: 0, requests: 0 };
  async function load(path) {
    const text = await fileAt(base, path);
    cost.bytes += Buffer.byteLength(text);
    cost.requests++;
    return JSON.parse(text);
  }
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, () => ({ load, NotFound }));
  const overview = await load("overview.json");
  const places = new module.exports.Places(overview.places, language ?? overview.places?.languages[0] ?? "");
  return { places, overview, cost };
}
