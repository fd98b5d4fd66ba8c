import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onlyInAll } from "./wiki.js";

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
const executablePath =
  process.env.WIKI_CHROMIUM || ["chromium", "chromium-browser"].flatMap(onPath).find(existsSync);

/** The `skip` option of a test that needs a browser. */
export const needsChromium = {
  skip: onlyInAll.skip || (!executablePath && "chromium is not on the PATH, and WIKI_CHROMIUM is not set"),
};

/** A headless Chromium that can look up no name, so that a test reaches only its own servers. */
export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ];
  return chromium.launch({ executablePath, args });
}
