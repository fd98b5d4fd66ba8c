import { setFlagsFromString } from "node:v8";
import { type Command, CommanderError } from "commander";
import { codeOf } from "../system/errors.js";
import { VERSION } from "../system/version.js";
import { type Host, Program } from "./call.js";
import { addArticles } from "./commands/articles.js";
import { addCache } from "./commands/cache.js";
import { addCandidates } from "./commands/candidates.js";
import { addCommons } from "./commands/commons.js";
import { addCompletion } from "./commands/completion.js";
import { addDiff } from "./commands/diff.js";
import { addDoctor } from "./commands/doctor.js";
import { addExport } from "./commands/export.js";
import { addFacts } from "./commands/facts.js";
import { addFailures } from "./commands/failures.js";
import { addFetch } from "./commands/fetch.js";
import { addImport } from "./commands/import.js";
import { addLint } from "./commands/lint.js";
import { addPlaces } from "./commands/places.js";
import { addPrepare } from "./commands/prepare.js";
import { addRun, REGION_EXAMPLE } from "./commands/run.js";
import { addShards } from "./commands/shards.js";
import { addStatus } from "./commands/status.js";
import { addSubjects } from "./commands/subjects.js";
import { addVerify } from "./commands/verify.js";
import { addView } from "./commands/view.js";
import { addWhy } from "./commands/why.js";
import { isResumable } from "./flags.js";
import { exampleText, HELP } from "./help.js";

// The files in commands/ hold flags and wording only, and import their work when it is called, so that every
// command starts fast.
export async function buildProgram(firstArgument?: string, host: Host = process): Promise<Command> {
  const program = new Program(host)
    .description(
      "Joins OpenStreetMap to Wikidata, Wikipedia and Commons. Writes a region's places, with texts and " +
        "credited photos, as one file for any map app, and the facts behind them as geographic shards.",
    )
    .configureHelp(HELP)
    .addHelpText("after", exampleText(REGION_EXAMPLE))
    .version(VERSION)
    .showHelpAfterError("Add --help to see the usage and an example.")
    .helpCommand(false)
    // So that -Vienna in a query is not -V.
    .enablePositionalOptions()
    .exitOverride();

  program.commandsGroup("A region in one command:");
  addRun(program);

  program.commandsGroup("Its steps, in order:");
  addFetch(program);
  addSubjects(program);
  addImport(program);
  addArticles(program);
  addCommons(program);
  addShards(program);
  addExport(program);
  // A step does not wait for the other commands to be declared.
  if (program.commands.some((step) => step.name() === firstArgument)) return program;

  program.commandsGroup("Use the places:");
  addPlaces(program);
  addView(program);

  program.commandsGroup("Look at a job:");
  addStatus(program);
  addFailures(program);
  addLint(program);
  addWhy(program);
  addVerify(program);

  program.commandsGroup("For a producer:");
  addPrepare(program);
  addCandidates(program);
  addFacts(program);
  addCache(program);
  addDiff(program);

  program.commandsGroup("Set up:");
  addDoctor(program);
  addCompletion(program);

  const { addCorpusCommands } = await import("./corpus-commands.js");
  addCorpusCommands(program);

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
