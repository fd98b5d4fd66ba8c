import assert from "node:assert/strict";
import { once } from "node:events";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PATHS } from "../../dist/viewer/paths.js";
import { startWiki } from "../support/wiki.js";

const started = [];
after(() => {
  for (const { child } of started) child.kill();
});

/**
 * Starts `wiki view`, which ends with the test file. `ask` gives the overview, a card or an answer about a job, and `indexed` the
 * overview once no index is being made.
 */
export async function view(args, options) {
  const command = startWiki(["view", ...args, "--json"], options);
  started.push(command);
  await Promise.race([once(command.child.stdout, "data"), command.ended]);
  assert.match(command.output.stdout, /"url"/, command.output.stderr);
  const { url } = JSON.parse(command.output.stdout);
  const ask = async (question, { id, ...parameters } = {}) => {
    const path = { overview: "overview.json", card: id && PATHS.card(id) }[question];
    const query = new URLSearchParams(path || id === undefined ? parameters : { id, ...parameters });
    return (await fetch(`${url}${path ?? `api/${question}`}?${query}`)).json();
  };
  const indexed = async () => {
    const overview = await ask("overview");
    return overview.progress === undefined ? overview : sleep(20).then(indexed);
  };
  const stop = () => command.child.kill() && command.ended;
  return { ...command, url, ask, indexed, stop };
}
