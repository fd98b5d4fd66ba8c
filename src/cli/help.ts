import { fileURLToPath } from "node:url";
import { type Command, Help, type HelpConfiguration, type Option } from "commander";

/** The headings of the flags that many commands share. Help lists them after a command's own. */
export const SHARED_GROUPS = { running: "Run control:", output: "Output:" } as const;

function groupItems<Item extends Command | Option>(
  this: Help,
  all: Item[],
  visible: Item[],
  groupOf: (item: Item) => string,
): Map<string, Item[]> {
  const turn = (heading: string): number => Object.values<string>(SHARED_GROUPS).indexOf(heading);
  const groups = [...Help.prototype.groupItems.bind(this)(all, visible, groupOf)];
  return new Map(groups.sort(([one], [other]) => turn(one) - turn(other)));
}

/** Commander's own wording would differ from that of the flags whose default only a step knows. */
function optionDescription({ description, argChoices = [], defaultValue }: Option): string {
  const namesChoices = argChoices.every((choice) => description.includes(choice));
  const choices = namesChoices ? "" : `: ${argChoices.join(", ")}`;
  return `${description}${choices}${defaultValue === undefined ? "" : ` (default: ${defaultValue})`}`;
}

export const HELP: HelpConfiguration = { groupItems, optionDescription };

export function exampleText(example: string): string {
  return `\nExample:\n${example.replace(/^/gm, "  ")}`;
}

/** The manual is installed with the program, so help can name its folder. */
export function manualText(): string {
  const docs = fileURLToPath(new URL("../../docs/", import.meta.url));
  return [
    "",
    'Run "wiki COMMAND --help" to see the options of a command.',
    `Step-by-step guides: ${docs}guides/`,
    `Reference manual:    ${docs}README.md`,
  ].join("\n");
}

export const REGION_EXAMPLE =
  "wiki run --work andorra --region andorra --languages ca,en --contact YOUR_EMAIL \\\n" +
  "  --main-photos --export andorra.gpkg";
