import { counted } from "../../model/units.js";
import { type Address, hashOf, readAddress } from "./address.js";
import { byId, el } from "./dom.js";
import { longList, placeRow } from "./lists.js";
import type { Scene } from "./scene.js";

const TYPING_PAUSE_MS = 150;

const box = byId("search") as HTMLInputElement;
let typing: number | undefined;
/** The text that the box has put into the address, until the router has seen it. */
let typed: string | undefined;
/** The text whose results are in the panel. */
let shown: string | undefined;
/** A key that was pressed before the results were there. */
let waitingKey: string | undefined;

function useFirstResult(key: string): void {
  const first = document.querySelector<HTMLElement>(".found a");
  first?.focus();
  if (key === "Enter") first?.click();
}

function summaryOf(count: number, isCut: boolean): string {
  if (count === 0)
    return isCut ? "Nothing was found. Try the name from its beginning." : "No place has such a name.";
  const more = isCut ? ". There may be more, so type more of the name if yours is not here." : "";
  return counted(count, "place") + more;
}

export async function showSearch(scene: Scene, text: string): Promise<void> {
  const { overview, places, isWanted, signal, show } = scene;
  const { found, isCut } = await places.search(text);
  signal.throwIfAborted();
  // A name that was typed is wanted, so the filter hides no result. It only says which come first.
  const [wanted, others] = [found.filter(isWanted), found.filter((place) => !isWanted(place))];
  const summary =
    overview.places || found.length > 0 ? summaryOf(found.length, isCut) : "The places are not indexed yet.";
  show(
    `Search for “${text}”`,
    Object.assign(el("p.muted", summary), { role: "status" }),
    wanted.length > 0 && longList(wanted, placeRow, "ul.rows.found"),
    others.length > 0 && el("h2", "Of other kinds"),
    others.length > 0 && longList(others, placeRow, "ul.rows.found"),
  );
  shown = text;
  const key = text === box.value.trim() && waitingKey;
  if (!key) return;
  waitingKey = undefined;
  useFirstResult(key);
}

/** Makes the box hold the search of a new address. Says whether the address came from the box. */
export function followSearch({ view, argument }: Address): boolean {
  // Unlike decodeURIComponent, this does not throw on a mistyped address.
  const decoded = new URLSearchParams(`text=${argument.replace(/[+&]/g, encodeURIComponent)}`).get("text");
  const text = view === "search" ? (decoded ?? "") : "";
  const isTyped = text === typed;
  [typed, shown] = [undefined, undefined];
  if (isTyped) return true;
  clearTimeout(typing);
  waitingKey = undefined;
  box.value = text;
  return false;
}

/** For the up arrow on the first result. */
export function returnToSearchBox(): void {
  if (shown !== undefined) box.focus();
}

export function wireSearchBox(): void {
  const search = (): void => {
    clearTimeout(typing);
    const text = box.value.trim();
    const isSearching = readAddress().view === "search";
    if (text === "" && !isSearching) return;
    typed = text;
    // One search is one step back, however many keys it took.
    location[isSearching ? "replace" : "assign"](text === "" ? hashOf("") : hashOf("search", text));
  };
  box.addEventListener("input", () => {
    clearTimeout(typing);
    waitingKey = undefined;
    typing = setTimeout(search, TYPING_PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (shown === box.value.trim()) return useFirstResult(event.key);
    waitingKey = event.key;
    search();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
