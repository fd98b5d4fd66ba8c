// Writes the JSON Schemas of inputs.json and job.json from the schemas that check those files. Build first.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { inputsSchema } from "../dist/inputs/inputs-file.js";
import { SETTINGS } from "../dist/steps/settings.js";
import { infoOf, spelled } from "../dist/work/options.js";

const settings = Object.entries(SETTINGS).map(([name, option]) => {
  const { help, isOnByDefault } = infoOf(option);
  return [spelled(name, "_"), option.describe(isOnByDefault ? `if false, ${help}` : help)];
});
const jobSchema = z.looseObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe("the format of this file"),
  ...Object.fromEntries(settings),
});

/** The text of each file, by its path. */
export function schemaFiles() {
  return Object.entries({ inputs: inputsSchema, job: jobSchema }).map(([name, schema]) => {
    const { $schema, ...rules } = z.toJSONSchema(schema, { io: "input" });
    const text = JSON.stringify({ $schema, title: `${name}.json of wiki-shards`, ...rules }, null, 2);
    return [fileURLToPath(new URL(`../${name}.schema.json`, import.meta.url)), `${text}\n`];
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of schemaFiles()) writeFileSync(path, text);
}
