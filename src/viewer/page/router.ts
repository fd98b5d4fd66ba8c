import type { Overview } from "../answers.js";
import { type Address, amendAddress, hashWith, readAddress } from "./address.js";
import { ChoiceControls, isOfKinds } from "./choices.js";
import { Places } from "./data/places.js";
import { byId, type Child, el, inward, problem } from "./dom.js";
import { showHome } from "./home-view.js";
import { JOB_VIEWS } from "./job/views.js";
import type { PlaceMap } from "./map.js";
import { fillPanel, leavePanel } from "./panel.js";
import { showPlace } from "./place-view.js";
import { showRoute } from "./route-view.js";
import type { Scene, View } from "./scene.js";
import { followSearch, showSearch } from "./search-view.js";
import { type SheetHeight, setSheet, sheetHeight } from "./sheet.js";
import { currentVisit, enterVisit, isInVisit, type Visit } from "./visits.js";

/** Each view, and the tab that it belongs to. */
const VIEWS = new Map<string, [View, tab: string]>([
  ["", [showHome, ""]],
  ["place", [showPlace, ""]],
  ["search", [showSearch, ""]],
  ["route", [showRoute, ""]],
  ...JOB_VIEWS,
]);
const CLOSABLE = ["place", "search"];
/** A phone's keyboard would cover the results in a lower sheet. */
const SHEET_HEIGHTS: Record<string, SheetHeight> = { "": "low", search: "full" };

/** Keeps the address, the map and the panel in step. */
export class Router {
  private readonly controls = new ChoiceControls(() => this.route());
  private overview?: Overview;
  private source?: { places: Places; language: string };
  private showing = new AbortController();
  /** Whether the map has been put somewhere. Until then its position is not worth keeping. */
  private isPlaced = false;
  /** Set until a view has had its say on where the map goes. */
  private isLoading = true;
  private isFirst = true;
  /** The last view that was no place. Closing a place returns to it. */
  private list?: { address: Address; visit: Visit };
  private toResume?: Visit;

  constructor(private readonly map: PlaceMap) {
    addEventListener("popstate", () => this.route());
    map.gl.on("moveend", () => this.keepCamera());
    byId("close").addEventListener("click", () => this.close());
    addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && this.close());
  }

  /** Shows everything anew. */
  follow(overview: Overview): void {
    this.overview = overview;
    this.source = undefined;
    this.controls.offer(overview.places?.languages ?? []);
    byId("tabs").hidden = !overview.is_job;
    this.map.showLand();
    void this.route();
  }

  /** Opens what was clicked on the map, which stays where it is. */
  openInPlace(view: string, id: string): void {
    const [now, argument] = [readAddress(), encodeURIComponent(id)];
    if (now.view !== view || now.argument !== argument)
      location.assign(hashWith({ view, argument, camera: this.map.camera }));
  }

  /** The map stays where it is. */
  private close(): void {
    const { view } = readAddress();
    if (!CLOSABLE.includes(view)) return;
    const list = view === "place" ? this.list : undefined;
    const to = { view: list?.address.view ?? "", argument: list?.address.argument ?? "" };
    const hash = hashWith({ ...to, camera: this.map.camera });
    // The places in view are others once the map has moved.
    const isSameList = to.view !== "" || hash === hashWith({ ...to, camera: list?.address.camera });
    this.toResume = isSameList ? list?.visit : undefined;
    location.assign(hash);
  }

  /** In the address, so that Back, a reload and a shared link return to it. */
  private keepCamera(): void {
    if (!this.isPlaced || this.isLoading || !isInVisit()) return;
    amendAddress({ camera: this.map.camera });
    if (this.list?.visit === currentVisit()) this.list.address = readAddress();
  }

  /** Back changes neither the language nor the filter: only a new address does. */
  private settleChoices(overview: Overview, isNew: boolean): Pick<Scene, "places" | "language" | "isWanted"> {
    if (isNew) this.controls.adopt(readAddress());
    amendAddress(this.controls.choices);
    const language = this.controls.show(overview.places?.languages ?? []);
    if (this.source?.language !== language)
      this.source = { places: new Places(overview.places, language), language };
    const { kinds } = this.controls.choices;
    const isWanted: Scene["isWanted"] = ({ kind }) => isOfKinds(kinds, kind);
    this.map.places.setSource(this.source.places, isWanted);
    return { ...this.source, isWanted };
  }

  private placeMap({ camera }: Address, { places }: Overview): void {
    const { map } = this;
    map.gl.stop();
    map.isHeld = false;
    if (camera) map.gl.jumpTo(camera);
    else if (!this.isPlaced) map.fit(places?.bounds);
    map.isHeld = camera !== undefined;
    this.isPlaced ||= camera !== undefined || places !== undefined;
    map.clear();
  }

  private async route(): Promise<void> {
    const { map, overview, isFirst } = this;
    if (!overview) return;
    this.showing.abort();
    this.showing = new AbortController();
    const { signal } = this.showing;
    // Otherwise the view is the same, with other choices or newer data.
    const hasMoved = !isInVisit();
    leavePanel();
    currentVisit().sheet = sheetHeight();
    const isNew = enterVisit(this.toResume);
    const isStillNew = isNew || (!hasMoved && this.isLoading);
    [this.toResume, this.isFirst, this.isLoading] = [undefined, false, true];

    const chosen = this.settleChoices(overview, isNew);
    const address = readAddress();
    const { view: name, argument } = address;
    const [view, tab] = VIEWS.get(name) ?? [];
    if (name !== "place" && view) this.list = { address, visit: currentVisit() };
    const isTyped = hasMoved && followSearch(address);
    setSheet(currentVisit().sheet ?? SHEET_HEIGHTS[name] ?? "half");
    this.placeMap(address, overview);
    map.dimPlaces(Boolean(tab));
    byId("close").hidden = !CLOSABLE.includes(name);
    for (const link of document.querySelectorAll<HTMLAnchorElement>("#tabs a"))
      link.ariaCurrent = String(link.hash === `#/${tab}`);

    const show = (title: string, ...children: Child[]): void => {
      if (signal.aborted) return;
      fillPanel(title, children, hasMoved && !isFirst && !isTyped);
      document.title = name === "" ? title : `${title} · ${overview.title}`;
    };
    try {
      if (!view || (tab !== "" && !overview.is_job)) throw new Error(`There is no page “${name}” here.`);
      const chooseLanguage = (language: string): void => this.controls.chooseLanguage(language);
      await view({ map, overview, ...chosen, chooseLanguage, signal, show }, decodeURIComponent(argument));
    } catch (error) {
      const cause = error instanceof URIError ? new Error("This address is cut short or mistyped.") : error;
      show("Nothing to show", problem(cause), el("p", inward("a", "#/", "Back to the places")));
    }
    if (signal.aborted) return;
    this.isLoading = false;
    // The position in a link may have been made for a larger screen.
    if (isStillNew && map.isHeld) map.revealChosen();
    if (!map.gl.isMoving()) this.keepCamera();
  }
}
