// The items of a Wikipedia's articles in a part of the earth, by GeoData's search.
import { z } from "zod";
import { answers } from "../../catalog/answers.js";
import { putCandidate, UNLINKED } from "../../catalog/unlinked.js";
import type { Area } from "../../model/area.js";
import { RADIANS } from "../../model/distances.js";
import type { Box } from "../../model/grid.js";
import { itemNumber } from "../../model/qid.js";
import { excerpt, outcomeOf, RetryableFailure } from "../../net/failures.js";
import type { ActionApi } from "../../net/mediawiki/action-api.js";
import type { StepContext } from "../../work/context.js";
import { type Fault, putFailure } from "../../work/failures.js";
import type { Apis } from "../apis.js";

/** 19.5 km, since a box may have 400 km². */
const BOX_DEGREES = 0.175;
/** 25 m. The quarters of a narrower box could have less than the 100 m² that a box needs. */
const NARROWEST_DEGREES = 0.000225;
/** An answer ends at 500 hits, and then leaves out those whose page has just been deleted. */
const MAY_BE_CUT = 490;

export interface ArticlesInBox {
  items: number[];
  mayBeCut: boolean;
}

/** By the API's address and the box. */
const SEARCHED = answers<ArticlesInBox>("geosearch");

const answerSchema = z.object({
  batchcomplete: z.literal(true),
  warnings: z.object({ geosearch: z.object({ warnings: z.string() }).optional() }).optional(),
  query: z
    .object({
      pages: z.array(z.object({ pageprops: z.object({ wikibase_item: z.string().optional() }).optional() })),
    })
    .optional(),
});

function nameOf([west, south, east, north]: Box): string {
  return [north, west, south, east].map((degrees) => degrees.toFixed(7)).join("|");
}

export async function askArticlesIn(api: ActionApi, box: Box): Promise<ArticlesInBox> {
  const search = { generator: "geosearch", ggsbbox: nameOf(box), ggslimit: "max" };
  const { query, warnings } = await api.ask(
    { action: "query", formatversion: "2", ...search, prop: "pageprops", ppprop: "wikibase_item" },
    answerSchema,
  );
  // That is how a search that ran out of time says that its results are partial.
  if (warnings?.geosearch)
    throw new RetryableFailure("api_error", `The search warned: ${excerpt(warnings.geosearch.warnings)}`);
  const pages = query?.pages ?? [];
  return {
    items: pages.flatMap(({ pageprops }) => itemNumber(pageprops?.wikibase_item) ?? []),
    mayBeCut: pages.length >= MAY_BE_CUT,
  };
}

/** The boxes are those of one grid over the earth, so that other areas and other jobs can use their answers. */
export function* searchBoxes(area: Pick<Area, "touches">): Generator<Box> {
  const rows = Math.ceil(180 / BOX_DEGREES);
  for (let row = 0; row < rows; row++) {
    const [south, north] = [row, row + 1].map((edge) => (edge * 180) / rows - 90);
    if (!area.touches([-180, south, 180, north])) continue;
    const columns = Math.ceil((360 * Math.cos(((south + north) / 2) * RADIANS)) / BOX_DEGREES);
    for (let column = 0; column < columns; column++) {
      const [west, east] = [column, column + 1].map((edge) => (edge * 360) / columns - 180);
      if (area.touches([west, south, east, north])) yield [west, south, east, north];
    }
  }
}

function quartersOf([west, south, east, north]: Box): Box[] {
  const [lon, lat] = [(west + east) / 2, (south + north) / 2];
  return [
    [west, south, lon, lat],
    [lon, south, east, lat],
    [west, lat, lon, north],
    [lon, lat, east, north],
  ];
}

/** Makes a candidate of each item that the search of one Wikipedia gives. A box without an answer gets a failure row. */
export async function searchWikipedia(
  context: StepContext,
  apis: Apis,
  { language, address }: { language: string; address: string },
  area: Pick<Area, "touches">,
): Promise<void> {
  const { catalog, step, report } = context;
  const keyOf = (name: string): string => `${address} ${name}`;
  const factOf = (name: string) => ({ kind: UNLINKED, key: `${language}:${name}` });
  const fail = (name: string, fault: Fault): void => putFailure(catalog, step, { ...factOf(name), ...fault });
  for (let level = [...searchBoxes(area)]; level.length > 0; ) {
    const boxes = new Map(level.map((box) => [nameOf(box), box]));
    const due = [...boxes.keys()].filter((name) => !SEARCHED.get(catalog, keyOf(name)));
    await apis.askEach<ArticlesInBox>(
      due,
      {
        ask: async ([name]) =>
          new Map([[name, await outcomeOf(askArticlesIn(apis.at(address), boxes.get(name) as Box))]]),
        keep: (name, found) => SEARCHED.set(catalog, step, keyOf(name), found),
        fail,
        factOf,
        sharing: { address, kind: "geosearch", answerIn: (job, name) => SEARCHED.get(job, keyOf(name)) },
      },
      report.stage(`searching ${language} Wikipedia for unlinked places`, {
        total: due.length,
        unit: "boxes",
      }),
    );
    level = [];
    await context.forEach(boxes, ([name, box]) => {
      const found = SEARCHED.get(catalog, keyOf(name));
      for (const item of found?.items ?? []) putCandidate(catalog, item);
      if (!found?.mayBeCut) return;
      if (box[3] - box[1] >= NARROWEST_DEGREES)
        level.push(...quartersOf(box).filter((each) => area.touches(each)));
      else {
        const detail =
          "More articles have this position than one search can return. " +
          "To get them all, use the Wikidata dump.";
        fail(name, { reason: "too_many_articles", detail });
      }
    });
  }
}
