import { type Command, Help, type HelpConfiguration, type Option } from "commander";

/** The headings of the flags that many commands share. Help lists them after a command's own. */
export const SHARED_GROUPS = { running: "Running:", output: "Output:" } as const;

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

export const REGION_EXAMPLE =
  "wiki run --work andorra --region andorra --languages ca,en --contact YOUR_EMAIL \\\n" +
  "  --main-photos --export andorra.gpkg";
