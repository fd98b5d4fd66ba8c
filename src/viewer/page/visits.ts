// How the reader left each step of the history, so that Back returns to it.
import type { SheetHeight } from "./sheet.js";

export interface Visit {
  scrollTop: number;
  /** How far each list or text was opened, by a key of its own. */
  opened: Map<string, number>;
  /** The link by which the reader left. */
  leftBy?: string;
  sheet?: SheetHeight;
}

const visits = new Map<string, Visit>();
let current: Visit = { scrollTop: 0, opened: new Map() };

export function currentVisit(): Visit {
  return current;
}

/** False from a change of the address until `enterVisit`. */
export function isInVisit(): boolean {
  return visits.get(history.state) === current;
}

/** Says whether this step of the history is new. A new one may take up where an earlier one was left. */
export function enterVisit(earlier?: Visit): boolean {
  const known = visits.get(history.state);
  current = known ?? { scrollTop: 0, ...earlier, opened: new Map(earlier?.opened) };
  if (known) return false;
  // The history outlives a reload, and this module's memory does not.
  const key = `${performance.timeOrigin} ${visits.size}`;
  visits.set(key, current);
  history.replaceState(key, "");
  return true;
}
