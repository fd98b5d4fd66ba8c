import type { Command } from "commander";
import { addAliases } from "./commands/aliases.js";
import { addGraph } from "./commands/graph.js";
import { addSearch } from "./commands/search.js";
import { addStore } from "./commands/store.js";
import { addTables } from "./commands/tables.js";

export function addCorpusCommands(program: Command): void {
  program.commandsGroup("A wiki's text and links:");
  addStore(program);
  addSearch(program);
  addTables(program);
  addAliases(program);
  addGraph(program);
}
