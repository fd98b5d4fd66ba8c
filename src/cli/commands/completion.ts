import { Argument, type Command } from "commander";
import { hostOf } from "../call.js";

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .description("Print the script that completes commands, flags and paths in a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh"]))
    .addHelpText("after", "\nExample:\n  source <(wiki completion bash)")
    .action(async (shell: "bash" | "zsh") => {
      const { grammarOf } = await import("../completion/grammar.js");
      const { scriptOf } = await (shell === "bash"
        ? import("../completion/bash.js")
        : import("../completion/zsh.js"));
      hostOf(program).stdout.write(scriptOf(grammarOf(program)));
    });
}
