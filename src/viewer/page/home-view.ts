import { counted } from "../../model/units.js";
import { hashOf } from "./address.js";
import { button, el, inward } from "./dom.js";
import { longList, placeRow } from "./lists.js";
import { routeFileButton } from "./route-view.js";
import type { Scene } from "./scene.js";

/** Lists what the map shows, so that the keyboard and a screen reader reach every place. */
export async function showHome({ map, overview: { title, places }, signal, show }: Scene): Promise<void> {
  if (!places) return show(title, el("p.muted", "There are no places yet."));
  const heading = Object.assign(el("h2", "In view"), { ariaLive: "polite" });
  const list = el("div");
  const showAll = (): void => {
    map.isHeld = false;
    map.fit(places.bounds);
  };
  let shown: string | undefined;
  map.places.watch(signal, (inView) => {
    // A list that is made anew loses the keyboard's place in it.
    const ids = inView?.map(({ id }) => id).join() ?? "failed";
    if (shown === ids) return;
    shown = ids;
    if (!inView) {
      heading.textContent = "The places in view could not be loaded";
      return list.replaceChildren();
    }
    heading.textContent = `${counted(inView.length, "place")} in view`;
    list.replaceChildren(
      inView.length > 0 ? longList(inView, placeRow) : button("button.more", "Show the whole map", showAll),
    );
  });
  const { route } = map.places;
  show(
    title,
    el("p.muted", `${counted(places.count, "place")}. Zoom in to see more of them.`),
    el(
      "p.actions",
      route
        ? inward("a.action", hashOf("route", String(route.within)), "Places along your route")
        : routeFileButton("Places along a GPX route…"),
    ),
    heading,
    list,
    el("p.credit.footnote", places.attribution),
  );
}
