import { Argument, type Command } from "commander";
import { hostOf } from "../call.js";

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .description("Print the script that completes commands, flags and paths in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh"]))
    .addHelpText("after", "\nExample:\n  source <(wiki completion bash)")
    .action(async (shell: "bash" | "zsh") => {
      const { bashScript, grammarOf, zshScript } = await import("../completion.js");
      hostOf(program).stdout.write((shell === "bash" ? bashScript : zshScript)(grammarOf(program)));
    });
}
