import { Argument, type Command } from "commander";
import { hostOf } from "../call.js";

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .description("Print a tab-completion script for bash or zsh")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh"]))
    .addHelpText("after", "\nExample:\n  source <(wiki completion bash)")
    .action(async (shell: "bash" | "zsh") => {
      const { bashScript, grammarOf, zshScript } = await import("../completion.js");
      hostOf(program).stdout.write((shell === "bash" ? bashScript : zshScript)(grammarOf(program)));
    });
}
