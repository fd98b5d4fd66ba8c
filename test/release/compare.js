// What "keeps working" means for JSON: fields may be added, and none may go, or change its type or value.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { frozen } from "./services.js";

/** Fields of wording, of time, and of how the work was done. Only their types are promised. */
const FREE_FIELDS = new Set([
  ...["message", "detail", "note", "notice", "error", "next.reason", "next.command", "hits.text"],
  ...["started_at", "updated_at", "seconds", "progress", "version", "work", "score", "excerpt"],
  ...["lead_html", "notices_html", "author_html", "locales", "requests"],
  ...["steps.plan", "steps.result", "result.export", "faults.text", "dot"],
]);
/** Lists that may gain entries, such as a new step. */
const GROWING_LISTS = new Set(["steps", "events", "way", "next", "places"]);

const typeOf = (value) => (Array.isArray(value) ? "array" : value === null ? "null" : typeof value);
const shown = (value) => JSON.stringify(value)?.slice(0, 300);

/** A line for each way in which `today` breaks a program that was written against `released`. */
export function breaks(released, today, { typesOnly = false, exact = [], path = [] } = {}) {
  const differs = [`${path.join(".")}: the release gave ${shown(released)}, and today gives ${shown(today)}`];
  const type = typeOf(released);
  const fields = path.filter((key) => !/^\d+$/.test(key));
  const isFree = [fields.at(-1), fields.slice(-2).join(".")].some((name) => FREE_FIELDS.has(name));
  const options = { typesOnly: (typesOnly || isFree) && !exact.includes(fields.at(-1)), exact, path };
  if (options.typesOnly && released === null && today !== undefined) return [];
  if (type !== typeOf(today)) return differs;
  if (type === "array" && (options.typesOnly || GROWING_LISTS.has(path.at(-1)))) {
    return released.flatMap((entry) => breaksOfClosest(entry, today, options));
  }
  if (type === "array" && released.length !== today.length) return differs;
  if (type !== "array" && type !== "object") return options.typesOnly || released === today ? [] : differs;
  return Object.keys(released).flatMap((key) =>
    breaks(released[key], today[key], { ...options, path: [...path, key] }),
  );
}

function breaksOfClosest(released, entries, options) {
  const candidates = entries.length > 0 ? entries : [undefined];
  const lists = candidates.map((entry) => breaks(released, entry, options));
  return lists.sort((a, b) => a.length - b.length)[0];
}

export function assertKeeps(released, today) {
  assert.deepEqual(breaks(released, today), []);
}

export function recorded(release, name) {
  return JSON.parse(readFileSync(frozen(release, `answers/${name}.json`), "utf8"));
}

/** What to add to the clock to be back at the freezing. Else stored answers would grow old, and be checked. */
export const clockShift = (release) => Math.min(0, Date.parse(recorded(release, "frozen").at) - Date.now());

/** A line for each way in which a step of scenarios.js went worse today than in the release. */
export function faultsOfStep(step, { asked, ...released }, today) {
  const name = `[${step.command ?? step.file ?? step.shards ?? step.castle ?? "view"}]`;
  if (released.exit !== today.exit) {
    return [`${name} ended with ${today.exit}, and in the release with ${released.exit}\n${today.stderr}`];
  }
  const again = asked
    ? today.asked.filter((thing) => !asked.includes(thing) && !step.mayAsk?.test(thing))
    : [];
  return [
    ...again.map((thing) => `${name} asked for ${thing}, which the release did not need`),
    ...breaks(released, today, { typesOnly: step.typesOnly, exact: step.exact, path: [name] }),
  ];
}
