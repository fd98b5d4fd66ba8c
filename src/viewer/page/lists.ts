import type { Listed, Paged } from "../answers.js";
import { hashOf } from "./address.js";
import { button, type Child, el, inward, problem } from "./dom.js";
import { kindIcon } from "./icons.js";
import { kindName } from "./kinds.js";

const ROWS_A_PAGE = 50;

export function listRow(
  hash: string,
  mark: Child,
  title: string,
  subtitle: string,
  ...end: Child[]
): HTMLElement {
  const text = el("span.text", el("span.title", title), subtitle !== "" && el("span.muted", subtitle));
  return el("li", inward("a.row", hash, mark, text, el("span.end", ...end)));
}

function formatDistance(metres: number): string {
  return metres < 995 ? `${Math.round(metres / 10) * 10} m` : `${(metres / 1000).toFixed(1)} km`;
}

export function placeRow({ id, name, kind, description, distance }: Listed): HTMLElement {
  return listRow(
    hashOf("place", id),
    kindIcon(kind),
    name ?? id,
    [kindName(kind), description].filter(Boolean).join(" · "),
    distance !== undefined && el("span.muted", formatDistance(distance)),
  );
}

/** A list that shows its first page, and a button for each further one. */
export function pagedList<Row>(
  first: Paged<Row>,
  load: (after: string) => Promise<Paged<Row>>,
  render: (row: Row) => HTMLElement,
  selector = "ul.rows",
): HTMLElement {
  const list = el(selector);
  const footer = el("div");
  function append({ rows, next }: Paged<Row>): HTMLElement[] {
    const items = rows.map(render);
    list.append(...items);
    footer.replaceChildren(
      ...(next === undefined ? [] : [button("button.more", "Show more", () => more(next))]),
    );
    return items;
  }
  function more(after: string): void {
    footer.inert = true;
    load(after)
      .then((page) => append(page)[0]?.querySelector("a")?.focus())
      .catch((error) => footer.append(problem(error)))
      .finally(() => footer.removeAttribute("inert"));
  }
  append(first);
  return el("div", list, footer);
}

/** The same, for rows that are all at hand. */
export function longList<Row>(
  rows: Row[],
  render: (row: Row) => HTMLElement,
  selector?: string,
): HTMLElement {
  const from = (start: number): Paged<Row> => {
    const end = start + ROWS_A_PAGE;
    return { rows: rows.slice(start, end), next: end < rows.length ? String(end) : undefined };
  };
  return pagedList(from(0), async (after) => from(Number(after)), render, selector);
}
