import { counted } from "../../model/units.js";
import type { Overview } from "../answers.js";
import { amendAddress, hashAt, readAddress } from "./address.js";
import { byId, type Child, el, inward, languageName, problem } from "./dom.js";
import { JOB_VIEWS } from "./job/views.js";
import { longList, placeRow } from "./lists.js";
import type { PlaceMap } from "./map.js";
import { showPlace } from "./place-view.js";
import type { Scene, View } from "./scene.js";
import { showSearch } from "./search-view.js";
import { raiseSheet } from "./sheet.js";

/** Each view, and the tab that it belongs to. */
const VIEWS = new Map<string, [View, tab: string]>([
  ["", [showHome, ""]],
  ["place", [showPlace, ""]],
  ["search", [showSearch, ""]],
  ...JOB_VIEWS,
]);

/** Keeps the address, the map and the panel in step. */
export class Router {
  private overview?: Overview;
  /** The one that the reader chose. */
  private language?: string;
  private visit = new AbortController();
  /** Whether the map has been put somewhere. Until then its position is not worth keeping. */
  private isPlaced = false;
  /** The address that the panel shows, without its query. */
  private shownPath?: string;
  private tilesOf?: string;
  private readonly languages = byId("language") as HTMLSelectElement;

  constructor(private readonly map: PlaceMap) {
    addEventListener("hashchange", () => this.route());
    this.languages.addEventListener("change", () => this.chooseLanguage(this.languages.value));
    map.gl.on("moveend", () => this.keepCamera());
  }

  /** Shows everything anew. */
  follow(overview: Overview): void {
    this.overview = overview;
    const { languages = [] } = overview.places ?? {};
    this.languages.replaceChildren(...languages.map((code) => new Option(languageName(code), code)));
    this.languages.hidden = languages.length < 2;
    byId("tabs").hidden = !overview.is_job;
    this.tilesOf = undefined;
    this.map.showLand();
    void this.route();
  }

  /** Opens what was clicked on the map, which stays where it is. */
  openInPlace(view: string, argument: string): void {
    if (`${view}/${argument}` === this.shownPath) return;
    location.hash = hashAt({ view, argument, language: this.language, camera: this.map.camera });
  }

  private chooseLanguage(language: string): void {
    amendAddress({ language });
    void this.route();
  }

  /** In the address, so that Back, a reload and a shared link return to it. */
  private keepCamera(): void {
    const { view, argument } = readAddress();
    if (this.isPlaced && `${view}/${argument}` === this.shownPath) amendAddress({ camera: this.map.camera });
  }

  /** Gives the language to show. A link names none, and keeps the reader's. */
  private settleLanguage({ places }: Overview): string {
    const { language, camera } = readAddress();
    this.language = camera ? language : (language ?? this.language);
    amendAddress({ language: this.language });
    const shown = places?.languages.find((each) => each === this.language) ?? places?.languages[0] ?? "";
    this.languages.value = shown;
    if (this.tilesOf !== shown) this.map.showPlaces(shown, String(Date.now()));
    this.tilesOf = shown;
    return shown;
  }

  private async route(): Promise<void> {
    const { map, overview } = this;
    if (!overview) return;
    this.visit.abort();
    this.visit = new AbortController();
    const { signal } = this.visit;
    const { view: name, argument, camera } = readAddress();
    const language = this.settleLanguage(overview);
    const path = `${name}/${argument}`;
    const isNew = path !== this.shownPath;
    this.shownPath = undefined;
    map.gl.stop();
    map.isHeld = false;
    if (camera) map.gl.jumpTo(camera);
    else if (!this.isPlaced) map.fit(overview.places?.bounds);
    map.isHeld = camera !== undefined;
    this.isPlaced ||= camera !== undefined || overview.places !== undefined;
    this.shownPath = path;
    map.clear();

    const [view, tab] = VIEWS.get(name) ?? [];
    map.dimPlaces(Boolean(tab));
    for (const link of document.querySelectorAll<HTMLAnchorElement>("#tabs a"))
      link.ariaCurrent = String(link.hash === `#/${tab}`);
    const show = (title: string, ...children: Child[]): void => {
      if (!signal.aborted) fillPanel(title, children, isNew);
    };
    try {
      if (!view || (tab !== "" && !overview.is_job)) throw new Error(`There is no page “${name}” here.`);
      const chooseLanguage = (chosen: string): void => this.chooseLanguage(chosen);
      await view({ map, overview, language, chooseLanguage, signal, show }, decodeURIComponent(argument));
    } catch (error) {
      const cause = error instanceof URIError ? new Error("This address is cut short or mistyped.") : error;
      show("Nothing to show", problem(cause), el("p", inward("a", "#/", "Back to the places")));
    }
    if (signal.aborted) return;
    if (isNew && name !== "") raiseSheet();
    if (!map.gl.isMoving()) this.keepCamera();
  }
}

/** A panel that is only brought up to date keeps its scroll position, and leaves the keyboard where it is. */
function fillPanel(title: string, children: Child[], isNew: boolean): void {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const heading = Object.assign(el("h1", title), { tabIndex: -1, dir: "auto" });
  panel.replaceChildren(el("div", heading, ...children));
  document.title = `${title} · wiki-shards`;
  if (isNew) panel.parentElement?.scrollTo(0, 0);
  if ((isNew || hadFocus) && document.activeElement !== byId("search"))
    heading.focus({ preventScroll: true });
}

/** Lists what the map shows, so that the keyboard and a screen reader reach every place. */
async function showHome({ map, overview: { title, places }, signal, show }: Scene): Promise<void> {
  if (!places) return show(title, el("p.muted", "There are no places yet."));
  const heading = el("h2", "In view");
  const list = el("div");
  let shown: string | undefined;
  const update = (): void => {
    const inView = map.placesInView();
    // A list that is made anew loses the keyboard's place in it.
    if (shown === JSON.stringify(inView)) return;
    shown = JSON.stringify(inView);
    heading.textContent = `${counted(inView.length, "place")} in view`;
    list.replaceChildren(longList(inView, placeRow));
  };
  const { unsubscribe } = map.gl.on("idle", update);
  signal.addEventListener("abort", unsubscribe);
  map.gl.triggerRepaint();
  show(
    title,
    el("p.muted", `${counted(places.count, "place")}. Zoom in for the lesser known.`),
    heading,
    list,
    el("p.credit.footnote", places.attribution),
  );
}
