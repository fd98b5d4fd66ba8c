import { hashOf, readAddress } from "./address.js";
import { Places } from "./data/places.js";
import { byId, el } from "./dom.js";
import { placeRow } from "./lists.js";
import type { Scene } from "./scene.js";

const TYPING_PAUSE_MS = 150;

export async function showSearch({ overview, language, show }: Scene, text: string): Promise<void> {
  const box = byId("search") as HTMLInputElement;
  if (document.activeElement !== box) box.value = text;
  const places = (await new Places(overview.places, language).search(text)).found;
  const none = overview.places ? "No place has such a name." : "The places are not indexed yet.";
  show(
    `Search for “${text}”`,
    places.length === 0
      ? Object.assign(el("p.muted", none), { role: "status" })
      : el("ul.rows.found", ...places.map(placeRow)),
  );
}

export function wireSearchBox(box: HTMLInputElement): void {
  let typing: number | undefined;
  const search = (): void => {
    clearTimeout(typing);
    const text = box.value.trim();
    const hash = text === "" ? "#/" : hashOf("search", text);
    // One search is one step back, however many keys it took.
    if (readAddress().view === "search") location.replace(hash);
    else location.assign(hash);
  };
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    const isShown = byId("panel").querySelector("h1")?.textContent === `Search for “${box.value.trim()}”`;
    const first = isShown ? document.querySelector<HTMLElement>(".found a") : null;
    if (!first) return search();
    first.focus();
    if (event.key === "Enter") first.click();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
