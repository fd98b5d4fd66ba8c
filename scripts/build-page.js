// Puts the page of `wiki view` and `wiki site` into one folder of dist/. MapLibre's built files come along, so
// that those who install the package are spared its dependencies.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [FROM, TO] = ["src", "dist"].map((root) => join(root, "viewer", "page"));
const MAPLIBRE = join("node_modules", "maplibre-gl");

rmSync(TO, { recursive: true, force: true });
cpSync(join(FROM, "static"), TO, { recursive: true });
// Many web servers do not know .mjs, and a browser runs no module of an unknown type.
for (const file of ["maplibre-gl.mjs", "maplibre-gl-worker.mjs", "maplibre-gl.css"])
  cpSync(join(MAPLIBRE, "dist", file), join(TO, file.replace(".mjs", ".js")));

const { metafile } = await build({
  entryPoints: { page: join(FROM, "main.ts") },
  outdir: TO,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});

// A site passes these packages on, and their licences ask to go with them.
const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = [...new Set([".", MAPLIBRE, ...bundled])].map((folder) => {
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `=== ${JSON.parse(read("package.json")).name}\n\n${read(licence)}`;
});
writeFileSync(join(TO, "licences.txt"), licences.join("\n\n"));
