import assert from "node:assert/strict";
import { test } from "node:test";
import { clockShift, faultsOfStep, recorded } from "./compare.js";
import { play, TODAY } from "./play.js";
import { RELEASES } from "./scenarios.js";

const { now } = Date;

for (const [release, { scenarios }] of Object.entries(RELEASES)) {
  for (const [name, scenario] of Object.entries(scenarios)) {
    test(`${release} ${name}: ${scenario.about}`, async (t) => {
      const shift = clockShift(release);
      Date.now = () => now() + shift;
      t.after(() => Object.assign(Date, { now }));
      const released = recorded(release, name);
      const today = await play(TODAY, release, scenario);
      const faults = scenario.steps.flatMap((step, at) => faultsOfStep(step, released[at], today[at]));
      assert.ok(faults.length === 0, faults.join("\n"));
    });
  }
}
