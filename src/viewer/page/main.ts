import type { Overview } from "../answers.js";
import { byId, el } from "./dom.js";
import { PlaceMap } from "./map.js";
import { announce } from "./notice.js";
import { wirePanel } from "./panel.js";
import { load, setLive } from "./request.js";
import { wireRouteFiles } from "./route-view.js";
import { Router } from "./router.js";
import { returnToSearchBox, wireSearchBox } from "./search-view.js";
import { wireSheet } from "./sheet.js";

const ASK_AGAIN_MS = { indexing: 300, idle: 1500, failed: 5000 };

let map: PlaceMap | undefined;
let router: Router | undefined;
let seen: string | undefined;

async function start(overview: Overview): Promise<Router> {
  if (!document.createElement("canvas").getContext("webgl2"))
    throw new Error("The map needs WebGL 2, which this browser lacks or has turned off.");
  map = new PlaceMap(byId("map"), overview, (view, argument) => router?.openInPlace(view, argument));
  // For the browser's console, and for tests.
  Object.assign(window, { map: map.gl });
  await map.ready;
  return new Router(map);
}

function showProgress(progress?: number): void {
  const bar = byId("progress");
  bar.hidden = progress === undefined;
  bar.replaceChildren("Indexing the places", Object.assign(el("progress"), { value: progress ?? 0 }));
}

/** A site stays as it is. Under `wiki view`, the job or the file may change, and the server may start anew. */
async function watch(): Promise<void> {
  let pause = ASK_AGAIN_MS.idle;
  try {
    const overview = await load<Overview>("overview.json");
    const { is_live, run, places, job_version, notice, progress } = overview;
    setLive(is_live);
    announce("source", notice);
    showProgress(progress);
    if (progress !== undefined) pause = ASK_AGAIN_MS.indexing;
    router ??= await start(overview);
    const latest = JSON.stringify([run, places?.version, job_version]);
    if (latest !== seen) router.follow(overview);
    seen = latest;
    if (!is_live) return;
  } catch (error) {
    announce("source", (error as Error).message);
    seen = undefined;
    pause = ASK_AGAIN_MS.failed;
  }
  setTimeout(watch, pause);
}

wireSearchBox();
wirePanel(returnToSearchBox);
wireSheet(() => map?.uncoverChosen());
wireRouteFiles();
void watch();
