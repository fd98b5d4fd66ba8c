// Makes commander's flags from the declarations of options.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { z } from "zod";
import { infoOf, numbersIn, type Shape, spelled } from "../work/options.js";
import { box, commaList, notEmpty, percentage } from "./flags.js";

const PARSERS = {
  text: notEmpty,
  path: notEmpty,
  paths: (text: string, earlier: string[] = []) => [...earlier, notEmpty(text)],
  list: commaList,
  box,
  area: (text: string) => {
    const numbers = numbersIn(text);
    return numbers ? box(numbers.join()) : notEmpty(text.trim());
  },
  percent: percentage,
};

function numberOf(schema: z.ZodType): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && schema.safeParse(Number(text)).success) return Number(text);
    throw new InvalidArgumentError(`Give ${infoOf(schema).expected}.`);
  };
}

function flagsOf(name: string, schema: z.ZodType): Option[] {
  const { kind, argument, help, kept, isOnByDefault, choices } = infoOf(schema);
  const flag = spelled(name, "-");
  if (kind === "switch") {
    const [usual, opposite] = isOnByDefault ? [`--no-${flag}`, `--${flag}`] : [`--${flag}`, `--no-${flag}`];
    const both = [
      new Option(usual, help),
      new Option(opposite, `override a ${usual} that is saved in WORK/job.json`),
    ];
    // With the --no- form first, commander would make the switch true by default.
    return kept !== "setting" ? [both[0]] : isOnByDefault ? both.reverse() : both;
  }
  const option = new Option(`--${flag} <${argument}>`, help).makeOptionMandatory(
    !schema.safeParse(undefined).success,
  );
  if (choices) return [option.choices(choices)];
  // An empty contact stands for none.
  if (name === "contact") return [option];
  return [
    option.argParser((kind === "number" ? numberOf(schema) : PARSERS[kind]) as (text: string) => unknown),
  ];
}

/** Adds a flag for each option that has a help, unless the command has it already. */
export function addFlags(command: Command, options: Shape): Command {
  const known = command.options.map((option) => option.attributeName());
  for (const [name, schema] of Object.entries(options)) {
    if (!infoOf(schema).help || known.includes(name)) continue;
    for (const flag of flagsOf(name, schema)) command.addOption(flag);
  }
  return command;
}
