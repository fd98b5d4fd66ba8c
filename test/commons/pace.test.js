// A whole job on the test clock, against a stand-in that enforces every published limit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { item } from "../../fixtures/formats.js";
import { commonsHandler } from "../../fixtures/stand-in/commons.js";
import { publishedLimits } from "../../fixtures/stand-in/limits.js";
import { apiJob, plainWorld, range, serve } from "../apis/support.js";
import { sleep, useClock } from "../support/clock.js";
import { ENV, photo, picture } from "./support.js";

const PLACES = 500;
const CLASSES = { levels: 12, each: 56 };
const ANSWER_MS = 150;
const THUMBNAIL_BYTES = 80_000;
const batches = (count) => Math.ceil(count / 50);

/**
 * When the last of `count` answers can have come, if each request starts as early as the rules allow. A rule
 * `[n, ms]` allows n starts in any ms. These figures are Wikimedia's and the contract's, not the product's.
 */
function soonest(count, rules) {
  const starts = [];
  for (let at = 0; at < count; at++)
    starts.push(Math.max(0, ...rules.map(([n, ms]) => (at < n ? 0 : starts[at - n] + ms))));
  return starts.at(-1) + ANSWER_MS;
}
const API = [
  [1, ANSWER_MS],
  [1, 250],
  [200, 60_000],
];
const THUMBNAILS = [
  [2, ANSWER_MS],
  [100, 10_000],
  [Math.floor(25e6 / 8 / THUMBNAIL_BYTES), 1000],
];

/** A level of classes is known only from the level before it. Only a photo's two checks must wait for it. */
const FEWEST = {
  import: batches(PLACES) + CLASSES.levels * batches(CLASSES.each),
  articles: batches(PLACES) + PLACES,
  commons: 3 * batches(PLACES) + PLACES,
};
const FORCED_MS = {
  import: soonest(FEWEST.import, API),
  articles: soonest(FEWEST.articles, API),
  commons: Math.max(soonest(3 * batches(PLACES), API), ANSWER_MS + soonest(PLACES, THUMBNAILS) + ANSWER_MS),
};

function places() {
  const classId = (level, n) => `Q${10_000 + level * 100 + (n % CLASSES.each)}`;
  const classes = range(CLASSES.levels).flatMap((level) =>
    range(CLASSES.each).map((n) =>
      item({
        id: classId(level, n),
        claims: level < CLASSES.levels ? { P279: [classId(level + 1, n)] } : {},
      }),
    ),
  );
  const items = range(PLACES).map((n) =>
    item({
      id: `Q${n}`,
      claims: { P31: [classId(1, n)], P18: [`${n}.png`] },
      sitelinks: { enwiki: `Place ${n}` },
    }),
  );
  return { ...plainWorld(PLACES), items: [...items, ...classes] };
}

test("500 places are never refused, in at most 1.25× the forced time, as --dry-run says", async (t) => {
  const world = places();
  const png = picture(1);
  const padding = Buffer.alloc(THUMBNAIL_BYTES - png.length);
  const thumbnail = Buffer.concat([png.subarray(0, -12), padding, png.subarray(-12)]);
  const files = range(PLACES).map((n) => photo(`${n}.png`, { bytes: () => png, thumbnail: () => thumbnail }));
  const clock = useClock(t);
  const server = await serve(t, world);
  server.handlers.push(commonsHandler(files));
  server.intercept = publishedLimits({ work: () => sleep(ANSWER_MS), bytesOf: () => THUMBNAIL_BYTES });
  const job = apiJob(world);
  const options = { env: { ...ENV, WIKI_WAIT_SCALE: undefined } };

  const results = {};
  for (const [step, forced] of Object.entries(FORCED_MS)) {
    const { steps } = await job.run("run", ["--dry-run", "--main-photos", ...server.flags], options);
    const estimate = steps.find((each) => each.step === step).seconds * 1000;
    const before = { ms: clock.elapsed, requests: server.log.length };
    results[step] = await job.run(
      step,
      [...server.flags, ...(step === "commons" ? ["--main-photos"] : [])],
      options,
    );
    const ms = clock.elapsed - before.ms;
    const requests = server.log.length - before.requests;
    const figures = `${step}: ${requests} requests in ${ms} ms, ${forced} forced, ${estimate} estimated`;
    t.diagnostic(figures);
    assert.deepEqual([server.intercept.refusals, requests], [[], FEWEST[step]], figures);
    assert.ok(ms >= forced && ms <= 1.25 * forced, figures);
    assert.ok(Math.abs(estimate / ms - 1) <= 0.1, figures);
  }
  assert.deepEqual([results.articles.articles.present, results.commons.photos], [PLACES, PLACES]);
});
