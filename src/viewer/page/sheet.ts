// On an upright phone the panel is a sheet that slides over the map. The map keeps its size, so that the
// places in view stay the same.
import { byId } from "./dom.js";

const HEIGHTS = ["low", "half", "full"] as const;
export type SheetHeight = (typeof HEIGHTS)[number];

/** layout.css has the same query, and the same low height. */
const PHONE = matchMedia("(max-width: 720px) and (orientation: portrait)");
const LOW_PIXELS = 116;
/** Under the header, a full sheet leaves this much for the map's attribution. */
const STRIP_PIXELS = 40;
/** A shorter drag, in pixels, is a tap. */
const SHORTEST_SWIPE = 12;

let height: SheetHeight = "low";

const headerBottom = (): number => byId("header").getBoundingClientRect().bottom;

function pixelsOf(name: SheetHeight): number {
  const full = innerHeight - headerBottom() - STRIP_PIXELS;
  return Math.max(LOW_PIXELS, { low: 0, half: Math.min(full, innerHeight * 0.48), full }[name]);
}

function resizeSheet(pixels = pixelsOf(height)): void {
  document.body.style.setProperty("--sheet", `${Math.round(pixels)}px`);
}

export function sheetHeight(): SheetHeight {
  return height;
}

export function setSheet(name: SheetHeight): void {
  height = name;
  document.body.dataset.sheet = name;
  resizeSheet();
}

/** How many pixels of the map are hidden. A full sheet counts as a half one, since it shows no map. */
export function coveredEdges(): { top: number; bottom: number } {
  if (!PHONE.matches) return { top: 0, bottom: 0 };
  return { top: headerBottom(), bottom: pixelsOf(height === "low" ? "low" : "half") - LOW_PIXELS };
}

/** The sheet follows a drag of its handle. A tap or a key goes round its heights. */
export function wireSheet(onMoved: () => void): void {
  const handle = byId("handle");
  const move = (name: SheetHeight = height): void => {
    setSheet(name);
    onMoved();
  };
  let startY: number | undefined;
  let wasSwipe = false;
  const endDrag = (rise: number): void => {
    startY = undefined;
    document.body.classList.remove("dragging");
    wasSwipe = Math.abs(rise) >= SHORTEST_SWIPE;
    const [from, to] = [pixelsOf(height), pixelsOf(height) + rise];
    const ahead = HEIGHTS.filter((name) => wasSwipe && (pixelsOf(name) - from) * rise > 0);
    move(ahead.sort((a, b) => Math.abs(pixelsOf(a) - to) - Math.abs(pixelsOf(b) - to))[0]);
  };
  handle.addEventListener("pointerdown", ({ pointerId, clientY }) => {
    handle.setPointerCapture(pointerId);
    document.body.classList.add("dragging");
    startY = clientY;
  });
  handle.addEventListener("pointermove", ({ clientY }) => {
    if (startY === undefined) return;
    resizeSheet(Math.min(pixelsOf("full"), Math.max(LOW_PIXELS, pixelsOf(height) + startY - clientY)));
  });
  handle.addEventListener("pointerup", ({ clientY }) => endDrag((startY ?? clientY) - clientY));
  handle.addEventListener("pointercancel", () => endDrag(0));
  handle.addEventListener("click", ({ detail }) => {
    if (!wasSwipe || detail === 0) move(HEIGHTS[(HEIGHTS.indexOf(height) + 1) % HEIGHTS.length]);
  });
  // A low sheet has no room to read in.
  for (const type of ["touchmove", "wheel", "click", "keyup"])
    byId("panel").addEventListener(type, () => height === "low" && move("half"), { passive: true });
  const observer = new ResizeObserver(() => resizeSheet());
  for (const element of [document.body, byId("header")]) observer.observe(element);
}
