import { readdirSync, readFileSync } from "node:fs";
import { escapedText } from "../model/markup.js";

/** scripts/build-page.js fills it. */
const FOLDER = new URL("page/", import.meta.url);

/** The page's own files by name. A static host sends no policy, so index.html carries it. */
export function pageFiles(title: string, policy: string): Map<string, string | Uint8Array> {
  const files = new Map<string, string | Uint8Array>(
    readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER))]),
  );
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${escapedText(title)}</title>`;
  return files.set(
    "index.html",
    String(files.get("index.html")).replace(/<title>.*<\/title>/, () => head),
  );
}
