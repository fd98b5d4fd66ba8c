// What the page asks of any source.
import { InputError } from "../system/errors.js";
import type { Listed, Overview } from "./answers.js";
import type { Route, Source } from "./source.js";
import { tileTemplates } from "./tile-template.js";

const MOST_RESULTS = 30;

/** The place that the text is the id of, if any, then those that it is a name of. */
async function find(source: Source, text: string, language: string): Promise<Listed[]> {
  const found = source.atlas?.search(text, language, MOST_RESULTS) ?? [];
  const card = await source.card(text.trim(), language).catch(noneIfUnknown);
  if (!card) return found;
  const { id, name, kind, description } = card;
  return [{ id, name, kind, description }, ...found.filter((place) => place.id !== id)];
}

function noneIfUnknown(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}

export function routesOn(source: Source, tiles?: string): Map<string, Route> {
  const run = new Date().toISOString();
  const overview = async (): Promise<Overview> => ({
    ...(await source.overview()),
    run,
    places: source.atlas?.overview,
    tiles: tiles === undefined ? undefined : tileTemplates(tiles),
  });
  return new Map<string, Route>([
    ["/api/overview", overview],
    ["/api/card", (the) => source.card(the("id"), the("language"))],
    ["/api/find", (the) => find(source, the("text"), the("language"))],
    ...source.routes,
  ]);
}
