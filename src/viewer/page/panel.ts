// The panel's scroll position and keyboard focus, from one view to the next.
import { byId, type Child, el } from "./dom.js";
import { currentVisit } from "./visits.js";

const panel = byId("panel");
const scroller = panel.parentElement as HTMLElement;
/** Until the reader acts, the panel is brought back to how it was left, also as late rows arrive. */
let restoring: { scrollTop: number; leftBy?: string } | undefined;
/** False while the panel still shows the view before. */
let isCurrent = false;

/** Without the query, which has the choices of the moment. */
const pathOf = (link: HTMLAnchorElement): string => link.hash.split("?")[0];

function restore(): void {
  if (!restoring || !isCurrent) return;
  scroller.scrollTop = restoring.scrollTop;
  const { leftBy } = restoring;
  const link = leftBy && [...panel.querySelectorAll("a")].find((each) => pathOf(each) === leftBy);
  if (link && document.activeElement?.tagName === "H1") link.focus({ preventScroll: true });
}

/** Call it before the visit changes. The panel is marked as busy until it is filled. */
export function leavePanel(): void {
  if (isCurrent) currentVisit().scrollTop = restoring?.scrollTop ?? scroller.scrollTop;
  isCurrent = false;
  panel.ariaBusy = "true";
}

/** The keyboard stays where it is, unless `takesFocus` or it was in the panel. */
export function fillPanel(title: string, children: Child[], takesFocus: boolean): void {
  const hadFocus = panel.contains(document.activeElement);
  const heading = Object.assign(el("h1", title), { tabIndex: -1, dir: "auto" });
  panel.replaceChildren(el("div", heading, ...children));
  panel.ariaBusy = "false";
  if (takesFocus || hadFocus) heading.focus({ preventScroll: true });
  restoring = { ...currentVisit() };
  isCurrent = true;
  restore();
}

/** The up and down arrows go from row to row. `onTop` is for going up from the first. */
export function wirePanel(onTop: () => void): void {
  new ResizeObserver(restore).observe(panel);
  const stopRestoring = (): void => {
    restoring = undefined;
  };
  for (const type of ["wheel", "pointerdown", "keydown", "click"])
    addEventListener(type, stopRestoring, { capture: true, passive: true });
  scroller.addEventListener("scroll", () => {
    const reachable = Math.min(restoring?.scrollTop ?? 0, scroller.scrollHeight - scroller.clientHeight);
    if (Math.abs(scroller.scrollTop - reachable) > 2) stopRestoring();
  });
  panel.addEventListener("click", ({ target }) => {
    const link = (target as Element).closest("a");
    currentVisit().leftBy = link ? pathOf(link) : undefined;
  });
  panel.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const rows = [...panel.querySelectorAll<HTMLElement>("a.row, button.more")];
    const at = rows.indexOf(event.target as HTMLElement);
    if (!step || at < 0) return;
    event.preventDefault();
    if (at + step < 0) onTop();
    else rows[at + step]?.focus();
  });
}
