import type { Command } from "commander";

/** The placeholders, as in `--work <dir>`, that stand for a path. */
const PATHS: Record<string, "folder" | "file" | undefined> = {
  dir: "folder",
  out: "folder",
  file: "file",
  dump: "file",
  track: "file",
  old: "file",
  new: "file",
};

export interface Value {
  name: string;
  /** A list is of all the words that may stand there. */
  offer?: "folder" | "file" | string[];
}

/** What a shell needs to know of a command. */
export interface Grammar {
  /** From the program's name on. */
  words: string[];
  description: string;
  flags: { name: string; description: string; value?: Value }[];
  operands: (Value & { isRepeated: boolean })[];
  commands: Grammar[];
}

export function grammarOf(command: Command, parents: string[] = []): Grammar {
  const help = command.createHelp();
  const words = [...parents, command.name()];
  const flags = help.visibleOptions(command).flatMap(({ flags, short, long, description, argChoices }) => {
    const placeholder = /[<[](.*?)\.*[>\]]/.exec(flags)?.[1];
    const value = placeholder === undefined ? undefined : valueNamed(placeholder, argChoices);
    return [short, long].filter((name) => name !== undefined).map((name) => ({ name, description, value }));
  });
  const operands = command.registeredArguments.map((operand) => ({
    ...valueNamed(operand.name(), operand.argChoices),
    isRepeated: operand.variadic,
  }));
  const commands = help.visibleCommands(command).map((each) => grammarOf(each, words));
  return { words, description: command.description(), flags, operands, commands };
}

function valueNamed(name: string, choices?: string[]): Value {
  return { name, offer: choices ?? PATHS[name] };
}

/** A command, and all below it. */
export function flattened(grammar: Grammar): Grammar[] {
  return [grammar, ...grammar.commands.flatMap(flattened)];
}

/** As one word, in either shell. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Bash itself lists and quotes paths, when a function that offers no word asks it to. */
function bashOffer({ offer }: Pick<Value, "offer">): string {
  if (Array.isArray(offer)) return `words=${quoted(offer.join(" "))}`;
  return offer ? `compopt -o ${offer === "folder" ? "dirnames" : "default"}` : ":";
}

/** They match "COMMAND|PREVIOUS WORD|WORD AT THE CURSOR", and the first that does counts. */
function casesOf({ words, flags, operands, commands }: Grammar): string[] {
  const command = words.join(" ");
  const afterFlags = flags.flatMap(({ name, value }) =>
    value ? [`${quoted(`${command}|${name}|`)}*) ${bashOffer(value)} ;;`] : [],
  );
  const flagNames = { offer: flags.map(({ name }) => name) };
  const commandNames = commands.length > 0 && { offer: commands.map((each) => each.words[words.length]) };
  const otherwise = commandNames || (operands.find(({ offer }) => offer) ?? {});
  return [
    ...afterFlags,
    `${quoted(`${command}|`)}*${quoted("|-")}*) ${bashOffer(flagNames)} ;;`,
    `${quoted(`${command}|`)}*) ${bashOffer(otherwise)} ;;`,
  ];
}

export function bashScript(program: Grammar): string {
  const [name] = program.words;
  const all = flattened(program);
  return `_${name}() {
  local command=${name} previous=$3 current=$2 words= word
  # Bash makes three words of --flag=value.
  [[ $previous == = ]] && previous=\${COMP_WORDS[COMP_CWORD - 2]}
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$command $word" in
      ${all.map(({ words }) => quoted(words.join(" "))).join(" | ")}) command+=" $word" ;;
    esac
  done
  case "$command|$previous|$current" in
    ${all.flatMap(casesOf).join("\n    ")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -F _${name} ${name}
`;
}

function escaped(text: string): string {
  return text.replace(/[\\[\]:]/g, "\\$&");
}

function zshAction({ name, offer = [] }: Value): string {
  const action = Array.isArray(offer)
    ? `(${offer.join(" ")})`
    : { folder: "_files -/", file: "_files" }[offer];
  return `:${escaped(name)}:${action}`;
}

function functionName({ words }: Grammar): string {
  return `_${words.join("_")}`;
}

function functionOf(grammar: Grammar): string {
  const { words, flags, operands, commands } = grammar;
  // The star, since commander does not say which flags may be given again.
  const ofFlags = flags.map(({ name, description, value }) => {
    const joiner = name.startsWith("--") ? "=" : "+";
    return `*${name}${value ? joiner : ""}[${escaped(description)}]${value ? zshAction(value) : ""}`;
  });
  const ofOperands = operands.map((operand) => (operand.isRepeated ? "*" : "") + zshAction(operand));
  const ofCommands = commands.length > 0 ? [": :->command", "*:: :->below"] : [];
  const lines = [`_arguments ${[...ofFlags, ...ofOperands, ...ofCommands].map(quoted).join(" \\\n    ")}`];
  if (commands.length > 0) {
    const described = commands.map((each) => quoted(`${each.words[words.length]}:${each.description}`));
    const below = `${functionName(grammar)}_$line[1]`;
    lines.unshift("local context state state_descr line", "local -A opt_args");
    lines.unshift(`local -a choices=(\n    ${described.join("\n    ")}\n  )`);
    lines.push(
      "case $state in",
      "  command) _describe command choices ;;",
      `  below) (( $+functions[${below}] )) && ${below} ;;`,
      "esac",
    );
  }
  return `${functionName(grammar)}() {\n  ${lines.join("\n  ")}\n}\n`;
}

/** It works when sourced, and as a file in $fpath. */
export function zshScript(program: Grammar): string {
  const [name] = program.words;
  return `#compdef ${name}
${flattened(program).map(functionOf).join("")}
if [[ $funcstack[1] == _${name} ]]; then _${name} "$@"; else compdef _${name} ${name}; fi
`;
}
