import type { Overview } from "../answers.js";
import { byId, el } from "./dom.js";
import { PlaceMap } from "./map.js";
import { load } from "./request.js";
import { Router } from "./router.js";
import { wireSearchBox } from "./search-view.js";
import { wireSheet } from "./sheet.js";

const ASK_AGAIN_MS = { indexing: 300, idle: 1500 };

let router: Router | undefined;
let seen: string | undefined;

async function start({ tiles }: Overview): Promise<Router> {
  if (!document.createElement("canvas").getContext("webgl2"))
    throw new Error("The map needs WebGL 2, which this browser lacks or has turned off.");
  const map = new PlaceMap(byId("map"), tiles, (view, argument) => router?.openInPlace(view, argument));
  // For the browser's console, and for tests.
  Object.assign(window, { map: map.gl });
  await map.gl.once("style.load");
  return new Router(map);
}

function announce(message = "", progress?: number): void {
  const notice = byId("notice");
  if (notice.textContent !== message) notice.textContent = message;
  notice.hidden = message === "";
  const bar = byId("progress");
  bar.hidden = progress === undefined;
  bar.replaceChildren("Indexing the places", Object.assign(el("progress"), { value: progress ?? 0 }));
}

/** Follows the job or the file, which may change at any time, and the server, which may stop and start. */
async function watch(): Promise<void> {
  let pause = ASK_AGAIN_MS.idle;
  try {
    const overview = await load<Overview>("overview.json");
    const { run, places, job_version, notice, progress } = overview;
    announce(notice, progress);
    if (progress !== undefined) pause = ASK_AGAIN_MS.indexing;
    router ??= await start(overview);
    const latest = JSON.stringify([run, places?.version, job_version]);
    if (latest !== seen) router.follow(overview);
    seen = latest;
  } catch (error) {
    announce((error as Error).message);
    seen = undefined;
  }
  setTimeout(watch, pause);
}

wireSearchBox(byId("search") as HTMLInputElement);
wireSheet(byId("handle"));
void watch();
