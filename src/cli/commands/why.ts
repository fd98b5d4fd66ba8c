import type { Command } from "commander";
import type { Stage } from "../../inspect/why/stages.js";
import { action } from "../call.js";
import { readingCommand } from "../flags.js";

function describeWay(stages: Stage[], indent = ""): string[] {
  return stages.flatMap(({ kind, key, state, reason, note, is_former, next = [] }) => {
    const ending = state === "present" ? "" : `  [${state}${state === "failed" ? `: ${reason}` : ""}]`;
    const role = is_former ? `former ${kind}` : kind;
    return [
      `${indent}${role} ${key}${ending}${note ? `  ${note}` : ""}`.replaceAll("\n", " "),
      ...describeWay(next, `${indent}  `),
    ];
  });
}

export function addWhy(program: Command): void {
  readingCommand(program, "why <id...>", {
    summary: "Explain why an OSM object, item or article is or is not in the output",
    operands: [
      "an OSM object (n123), a Wikidata item (Q42), an article (de:Title), or the URL of one of these",
    ],
    example:
      "wiki why --work work n123\nwiki why --work work Q42\nwiki why --work work https://de.wikipedia.org/wiki/Zugspitze",
  }).action(
    action<unknown, [string[]]>(async (call, words) => {
      const { explain } = await import("../../inspect/why/index.js");
      const id = words.join(" ");
      const way = await explain(call.options.work, id);
      call.result({ id, way }, describeWay(way).join("\n"));
    }),
  );
}
