import { setFlagsFromString } from "node:v8";
import { type Command, CommanderError } from "commander";
import { codeOf } from "../system/errors.js";
import { VERSION } from "../system/version.js";
import type { StepName } from "../work/steps.js";
import { type Host, Program } from "./call.js";
import { isResumable } from "./flags.js";
import { exampleText, HELP, manualText, REGION_EXAMPLE } from "./help.js";

type Adder = (program: Command) => Promise<void>;

function step(name: Exclude<StepName, "fetch">): Adder {
  return async (program) => (await import("./commands/steps.js")).addStep(program, name);
}

// The files in commands/ hold flags and wording only, and import their work when it is called.
const COMMANDS: Record<string, Record<string, Adder>> = {
  "Build a region and keep it up to date:": {
    run: async (program) => (await import("./commands/run.js")).addRun(program),
    update: async (program) => (await import("./commands/update.js")).addUpdate(program),
  },
  "Run one step at a time (in this order):": {
    fetch: async (program) => (await import("./commands/fetch.js")).addFetch(program),
    subjects: step("subjects"),
    import: step("import"),
    articles: step("articles"),
    commons: step("commons"),
    shards: step("shards"),
    export: step("export"),
  },
  "Use the places:": {
    places: async (program) => (await import("./commands/places.js")).addPlaces(program),
    view: async (program) => (await import("./commands/view.js")).addView(program),
    site: async (program) => (await import("./commands/site.js")).addSite(program),
  },
  "Inspect a job and its output:": {
    status: async (program) => (await import("./commands/status.js")).addStatus(program),
    failures: async (program) => (await import("./commands/failures.js")).addFailures(program),
    lint: async (program) => (await import("./commands/lint.js")).addLint(program),
    why: async (program) => (await import("./commands/why.js")).addWhy(program),
    verify: async (program) => (await import("./commands/verify.js")).addVerify(program),
    diff: async (program) => (await import("./commands/diff.js")).addDiff(program),
  },
  "Produce shards for many regions:": {
    prepare: async (program) => (await import("./commands/prepare.js")).addPrepare(program),
    candidates: async (program) => (await import("./commands/candidates.js")).addCandidates(program),
    facts: async (program) => (await import("./commands/facts.js")).addFacts(program),
    cache: async (program) => (await import("./commands/cache.js")).addCache(program),
  },
  "Set up:": {
    doctor: async (program) => (await import("./commands/doctor.js")).addDoctor(program),
    completion: async (program) => (await import("./commands/completion.js")).addCompletion(program),
  },
  "Work with the text and links of a whole wiki:": {
    store: async (program) => (await import("./commands/store.js")).addStore(program),
    index: async (program) => (await import("./commands/search.js")).addSearch(program),
    tables: async (program) => (await import("./commands/tables.js")).addTables(program),
    aliases: async (program) => (await import("./commands/aliases.js")).addAliases(program),
    graph: async (program) => (await import("./commands/graph.js")).addGraph(program),
  },
};

/** Declares only the command that is called, so that it starts fast. Help and completion need them all. */
export async function buildProgram(firstArgument?: string, host: Host = process): Promise<Command> {
  const program = new Program(host)
    .description(
      "Turns an OpenStreetMap region into a file of places for a map app, with names from Wikidata, " +
        "text from Wikipedia and credited photos from Wikimedia Commons. It can also write the underlying " +
        "data as shards (one archive per map cell), and turn a wiki's text into searchable data.\n\n" +
        "A job is the work for one region. It keeps its settings and progress in a work directory " +
        "(--work), so you can stop it and resume later.",
    )
    .configureHelp(HELP)
    .addHelpText("after", () => `${exampleText(REGION_EXAMPLE)}\n${manualText()}`)
    .version(VERSION, "-V, --version", "print the version number")
    .helpOption("-h, --help", "show this help")
    .showHelpAfterError("Add --help to see the usage and an example.")
    .helpCommand(false)
    // So that -Vienna in a query is not -V.
    .enablePositionalOptions()
    .exitOverride();

  if (firstArgument === "--version") return program;
  const isOne =
    firstArgument !== "completion" &&
    Object.values(COMMANDS).some((group) => Object.hasOwn(group, firstArgument ?? ""));
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const [name, add] of Object.entries(group)) if (!isOne || name === firstArgument) await add(program);
  }
  return program;
}

export async function main(argv: string[], host: Host = process): Promise<void> {
  let goesOnUnheard = false;
  const program = (await buildProgram(argv[2], host)).hook("preAction", (_, command) => {
    goesOnUnheard = isResumable(command);
    if (host !== process) return;
    // V8 counts the buffers that pass through against its small heap, and would begin to mark all of it every
    // 25 MB. Not for a query: once a flag changes, Node compiles its own modules anew.
    if (isResumable(command)) setFlagsFromString("--no-incremental-marking");
    // An import has a few hot loops and hundreds of lukewarm functions, which each thread would optimise too.
    if (["import", "prepare"].includes(command.name())) setFlagsFromString("--interrupt-budget=1000000");
  });
  // A reader such as `head` may leave when it has seen enough. That ends a query, and hours of work go on
  // without it.
  host.stdout.on(
    "error",
    (error) => goesOnUnheard || host.exit(codeOf(error) === "EPIPE" ? host.exitCode : 1),
  );
  host.stderr.on("error", () => {});
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    host.exitCode = error.exitCode === 0 ? 0 : 2;
    if (error.exitCode !== 0 && argv.includes("--json")) {
      host.stdout.write(
        `${JSON.stringify({ event: "error", code: "input", message: error.message.replace(/^error: /, ""), exit: 2 })}\n`,
      );
    }
  }
}
