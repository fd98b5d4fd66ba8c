import type { SiteInfo } from "../../dumps/xml-site.js";
import { InputError } from "../../system/errors.js";
import type { StepContext } from "../../work/context.js";
import { note } from "../../work/notes.js";
import type { Changed, JobView } from "../../work/step.js";
import { Wiki } from "../wikitext/wiki.js";

export interface NamespaceOptions {
  /** The namespaces to take: numbers, names, `main` or `all`. */
  namespaces?: string[];
}

/** The numbers are sorted. */
export type Namespaces = number[] | "all";

export interface PlannedNamespaces {
  chosen: Namespaces;
  /** The refusal, if they are not those that the command began with. */
  changed?: Changed;
  pin(context: StepContext): void;
}

/** The articles' namespace has no name of its own. */
const MAIN = /^\(?(?:main|articles?)\)?$/i;

export function isChosen(namespaces: Namespaces, namespace: number): boolean {
  return namespaces === "all" || namespaces.includes(namespace);
}

/** Reads `--namespaces` for a plan. `usual` is the command's default. */
export function planNamespaces(
  { catalog, step }: JobView,
  { namespaces: typed }: NamespaceOptions,
  site: SiteInfo,
  usual: Namespaces = "all",
): PlannedNamespaces {
  const chosen = typed ? namespacesNamed(typed, site) : usual;
  const pinNote = note<Namespaces>(step, "namespaces");
  const earlier = pinNote.get(catalog) ?? chosen;
  const changed: Changed = {
    state: "changed",
    input: "namespaces",
    problem: `${step} began with --namespaces ${earlier}.`,
    remedy: "Give the same namespaces, or add --restart to start again.",
  };
  return {
    chosen,
    changed: `${earlier}` === `${chosen}` ? undefined : changed,
    pin(context) {
      pinNote.set(context.catalog, chosen);
      context.catalog.commit();
    },
  };
}

/** Refuses to take from a store what was left out of it. */
export function requireStored(chosen: Namespaces, stored: Namespaces | undefined, work: string): void {
  const absent = chosen === "all" ? [] : chosen.filter((id) => !isChosen(stored ?? "all", id));
  if (absent.length === 0) return;
  throw new InputError(
    `The store in ${work} was made with --namespaces ${stored}, so it lacks ${absent}. ` +
      "Choose from the stored namespaces, or make it again with: wiki store make --restart",
  );
}

function namespacesNamed(typed: string[], site: SiteInfo): Namespaces {
  const wiki = new Wiki(site, site.language ?? "en");
  const listed = site.namespaces.filter(({ id }) => id >= 0);
  const numberOf = (name: string): number => {
    const id = /^\d+$/.test(name) ? Number(name) : (wiki.namespaceId(name) ?? (MAIN.test(name) ? 0 : -1));
    // The oldest dumps list none.
    if (id === 0 || (id > 0 && (listed.length === 0 || listed.some((each) => each.id === id)))) return id;
    const known = listed.map((each) => `${each.id} ${each.name || "main"}`).join(", ");
    throw new InputError(
      `--namespaces: this wiki has no pages in a namespace "${name}". ` +
        `Give all, or a comma-separated list of numbers or names${known && `: ${known}`}.`,
    );
  };
  const names = typed.map((name) => name.replace(/:$/, ""));
  const numbers = names.filter((name) => name.toLowerCase() !== "all").map(numberOf);
  return numbers.length < names.length ? "all" : [...new Set(numbers)].sort((a, b) => a - b);
}
