// Only what a release's user docs show is a promise, so all else is left out of its recorded answers.
import { execFileSync } from "node:child_process";
import { isForUsers } from "../../test/release/surface.js";

const STEPS = ["fetch", "subjects", "import", "articles", "commons", "shards", "export"];
const manuals = new Map();

/** The release's pages for users, by their path in docs/ without the suffix. */
function manualOf(commit) {
  const git = (...args) =>
    execFileSync("git", args, { cwd: new URL("../..", import.meta.url), encoding: "utf8" });
  if (!manuals.has(commit)) {
    const pages = git("ls-tree", "-r", "--name-only", `${commit}:docs`).split("\n").filter(isForUsers);
    const texts = pages.map((page) => [page.slice(0, -3), git("show", `${commit}:docs/${page}`)]);
    manuals.set(commit, { ...Object.fromEntries(texts), README: git("show", `${commit}:README.md`) });
  }
  return manuals.get(commit);
}

/** The names that a text shows as `name`, in `{a, b}`, or as a key in JSON. */
const namesIn = (text) =>
  new Set(text.match(/`\w+`|`\{[\w, ]+\}`|"\w+"[:,}]/g).flatMap((code) => code.match(/\w+/g)));

export const documentedExports = (commit) => namesIn(manualOf(commit).library);

/** The fields of all events, and those of a command whose page says what `--json` gives. */
function fieldsOf(commit, command) {
  const manual = manualOf(commit);
  const { producer, cli, places, [`commands/${command}`]: page } = manual;
  const events = (producer ?? cli).split(/\n#+ /).find((section) => section.startsWith("JSON events"));
  return namesIn(
    [events, page.includes("--json`") ? page : "", command === "places" ? places : ""].join("\n"),
  );
}

export function documentedFlags(commit, commands) {
  const shown = new Set(
    Object.values(manualOf(commit))
      .join("\n")
      .match(/(?<![\w-])--?[a-z][\w-]*/g),
  );
  const only = (flags) => Object.fromEntries(Object.entries(flags).filter(([flag]) => shown.has(flag)));
  return Object.fromEntries(Object.entries(commands).map(([command, flags]) => [command, only(flags)]));
}

function withOnly(names, value) {
  if (Array.isArray(value)) return value.map((entry) => withOnly(names, entry));
  if (value === null || typeof value !== "object") return value;
  const shown = Object.entries(value).filter(([name]) => names.has(name));
  return Object.fromEntries(shown.map(([name, field]) => [name, withOnly(names, field)]));
}

/** What a step of a scenario showed, with only the fields that the pages of its command name. */
export function documentedAnswer(commit, step, { stderr: _, ...answer }) {
  if (!step.command && !step.castle) return answer;
  const [command] = [step.command ?? "places"].flat()[0].split(" ");
  const namesOf = (name) => fieldsOf(commit, name);
  const names = namesOf(command);
  const ofStep = (result) => withOnly(namesOf(result.step), result);
  const result = withOnly(names, answer.result);
  // The results of `run` and `status` hold those of the steps, which have pages of their own.
  for (const name of command === "run" ? STEPS : []) {
    if (answer.result[name]?.step) result[name] = ofStep(answer.result[name]);
  }
  for (const [at, state] of (command === "status" ? answer.result.steps : []).entries()) {
    // The docs do not say when a step has a reason.
    delete result.steps[at].reason;
    if (state.result) result.steps[at].result = withOnly(namesOf(state.step.split(" ")[0]), state.result);
  }
  const events = answer.events?.map((event) =>
    event.event === "step" ? { event: "step", step: event.step } : withOnly(names, event),
  );
  return { ...answer, result, events };
}
