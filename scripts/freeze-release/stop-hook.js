// Loaded into the release with --import, so that it stops at an exact point. FREEZE_STOP is JSON:
//   checkout  that of the release
//   modules   where it has the classes that are followed
//   when      an SQL condition on the catalog, tested after each commit
//   stage     or the start of the name of a stage, at whose beginning to stop
//   signal    default: SIGKILL
//   unhashed  the role of an input whose digest never comes, as with a dump of 100 GB
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

const { checkout, modules, when, stage, signal = "SIGKILL", unhashed } = JSON.parse(process.env.FREEZE_STOP);
const load = (path) => import(pathToFileURL(join(checkout, "dist", path)));

/** Calls `after` on the object, with the arguments, whenever the method has returned. */
function follow({ prototype }, method, after) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    const result = original.apply(this, args);
    after(this, ...args);
    return result;
  };
}

let hasStopped = false;
function stopIf(hasCome) {
  if (hasStopped || !hasCome) return;
  hasStopped = true;
  process.kill(process.pid, signal);
}

if (isMainThread) {
  const { Catalog } = await load(modules.catalog);
  const { Reporter } = await load("system/progress.js");
  const { PinnedInput } = await load(modules.pins);
  if (when) follow(Catalog, "commit", (catalog) => stopIf(catalog.value(`SELECT ${when}`)));
  if (stage) follow(Reporter, "stage", (_, name) => stopIf(name.startsWith(stage)));
  const { hash } = PinnedInput.prototype;
  PinnedInput.prototype.hash = function () {
    return this.role === unhashed ? new Promise(() => {}) : hash.call(this);
  };
}
