import { createRequire } from "node:module";
import { join } from "node:path";

/** The script that starts the TypeScript compiler. Its package does not export it. */
export const TSC = join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");
