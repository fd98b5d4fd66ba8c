import { type Command, InvalidArgumentError } from "commander";
import type { ListedPlace, Loss, Share } from "../../inspect/diff/compare.js";
import type { DiffResult } from "../../inspect/diff/index.js";
import { counted, formatCount } from "../../model/units.js";
import { InputError } from "../../system/errors.js";
import { action } from "../call.js";
import { oneLine } from "../display.js";
import { limitOption, percentage, plainCommand } from "../flags.js";

function describeShare(noun: string, { old, gone }: Share): string {
  if (old === 0) return `there were no ${noun}`;
  // Rounded up, so that a share past the limit never reads as the limit itself.
  const percent = Math.ceil((10_000 * gone) / old) / 100;
  return `${formatCount(gone)} of ${formatCount(old)} ${noun} (${percent}%)`;
}

function countOrAll(text: string): number {
  if (/^(\d+|all)$/i.test(text)) return /\d/.test(text) ? Number(text) : Number.POSITIVE_INFINITY;
  throw new InvalidArgumentError('Give a whole number, or "all".');
}

function describeLoss({ removed, texts, photo }: Loss): string {
  const lost = [texts.length > 0 && `text in ${texts.join(", ")}`, photo && "photo"].filter(Boolean);
  return removed ? "removed" : `lost its ${lost.join(" and its ")}`;
}

function describeList<Place extends ListedPlace>(
  what: string,
  places: Place[],
  detailOf?: (place: Place) => string,
): string[] {
  const lines = places.map((place) => {
    const facts = [place.kind, `rank ${place.rank.toFixed(2)}`, place.id].filter(Boolean);
    const detail = detailOf ? `: ${detailOf(place)}` : "";
    return oneLine(`  ${place.name ?? "(no name)"}  (${facts.join(", ")})${detail}`);
  });
  return lines.length > 0 ? [`The highest-ranked ${what}:`, ...lines] : [];
}

function describe(result: DiffResult): string {
  const { added, removed, changed, lost_text, lost_photos, shares } = result;
  const gone = Object.entries(shares).map(([noun, share]) => describeShare(noun, share));
  return [
    `${counted(added, "place")} added, ${formatCount(removed)} removed, ${formatCount(changed)} changed. ` +
      `Of the changed places, ${formatCount(lost_text)} lost a text and ${formatCount(lost_photos)} lost their photo.`,
    `Gone: ${gone.join("; ")}.`,
    ...describeList("losses", result.losses, describeLoss),
    ...describeList("additions", result.additions),
    ...describeList("changes", result.changes, ({ fields }) => fields.join(", ")),
  ].join("\n");
}

export function addDiff(program: Command): void {
  plainCommand(program, "diff <old> <new>", {
    summary: "Compare two GeoPackages of places, or two folders of shards",
    operands: ["the earlier GeoPackage or folder", "the later GeoPackage or folder"],
    example: "wiki diff november.gpkg december.gpkg --max-loss 5",
  })
    .option(
      "--max-loss <percent>",
      "exit with code 2 if more than this percentage of the places, texts or photos is gone (default: " +
        "no limit)",
      percentage,
    )
    .addOption(
      limitOption('how many losses, additions and changes to list, or "all" (default: 20)').argParser(
        countOrAll,
      ),
    )
    .action(
      action<{ maxLoss?: number; limit?: number }, [string, string]>(async (call, earlier, later) => {
        const { diff } = await import("../../inspect/diff/index.js");
        const result = await diff({ ...call.options, old: earlier, new: later });
        if (result.over_max_loss.length === 0) return call.result(result, describe(result));
        call.findings = result;
        if (!call.options.json) call.result(result, describe(result));
        const over = result.over_max_loss.map((noun) => describeShare(noun, result.shares[noun]));
        throw new InputError(
          `${later} lacks ${over.join(" and ")} of ${earlier}, ` +
            `which is more than ${call.options.maxLoss}%. ` +
            "Find the cause with wiki failures and wiki why before you publish it.",
        );
      }),
    );
}
