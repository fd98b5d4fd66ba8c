import type { Listed, Paged } from "../answers.js";
import { hashOf } from "./address.js";
import { button, type Child, el, inward, problem } from "./dom.js";
import { kindIcon } from "./icons.js";
import { kindName } from "./kinds.js";
import { currentVisit } from "./visits.js";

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

export function formatDistance(metres: number): string {
  if (metres < 995) return `${metres < 10 ? Math.round(metres) : Math.round(metres / 10) * 10} m`;
  return `${Number((metres / 1000).toFixed(1))} km`;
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

/** A list that shows its first page, and a button for each further one. Back returns to as many rows. */
export function pagedList<Row>(
  first: Paged<Row>,
  load: (after: string) => Promise<Paged<Row>>,
  render: (row: Row) => HTMLElement,
  selector = "ul.rows",
): HTMLElement {
  const list = el(selector);
  const footer = el("div");
  const { opened } = currentVisit();
  // A view may have many lists, and makes them in no fixed order.
  const key = JSON.stringify(first.rows[0]);
  function append({ rows, next }: Paged<Row>): HTMLElement[] {
    const items = rows.map(render);
    list.append(...items);
    footer.replaceChildren();
    if (next === undefined) return items;
    footer.append(button("button.more", "Show more", () => more(next, true)));
    if (list.childElementCount < (opened.get(key) ?? 0)) void more(next, false);
    return items;
  }
  async function more(after: string, isAsked: boolean): Promise<void> {
    footer.inert = true;
    try {
      const page = await load(after).finally(() => footer.removeAttribute("inert"));
      const [item] = append(page);
      if (!isAsked) return;
      opened.set(key, list.childElementCount);
      item?.querySelector("a")?.focus();
    } catch (error) {
      footer.replaceChildren(footer.firstChild as Node, problem(error));
    }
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
