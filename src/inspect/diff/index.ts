import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import { explained, InputError, isSqliteDamage } from "../../system/errors.js";
import { type ProgressEvent, Reporter } from "../../system/progress.js";
import { type Database, openDatabase, TEMPORARY } from "../../system/sqlite.js";
import { type Comparison, compare, type Side, type SideName } from "./compare.js";
import { attachGeoPackage } from "./geopackage-side.js";

const DEFAULT_LIMIT = 20;

export interface DiffOptions extends Record<SideName, string> {
  /** The percentage of the places, of the texts and of the photos that may be gone. */
  maxLoss?: number;
  /** How many places to list of the losses, of the additions and of the changes. It may be Infinity. */
  limit?: number;
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}

export interface DiffResult extends Comparison, Record<SideName, string> {
  /** Those of the shares of which more than `maxLoss` is gone. */
  over_max_loss: (keyof Comparison["shares"])[];
}

/** Compares two GeoPackages of places, or two folders of shards. */
export async function diff(options: DiffOptions): Promise<DiffResult> {
  const { maxLoss = 100, limit = DEFAULT_LIMIT, signal } = options;
  const report = new Reporter("diff", options.onProgress);
  const database = openDatabase(TEMPORARY, "write");
  let sides: Record<SideName, Side> | undefined;
  try {
    sides = await attachSides(database, options, report);
    // Room for the indexes that are probed at random.
    database.exec("PRAGMA old.cache_size = -65536; PRAGMA new.cache_size = -98304");
    const comparison = await compare(database, sides, { limit, report, signal });
    warnOfOtherContents(database, sides, comparison, report);
    const over = Object.entries(comparison.shares).filter(
      ([, { old, gone }]) => (100 * gone) / old > maxLoss,
    );
    const overMaxLoss = over.map(([name]) => name) as DiffResult["over_max_loss"];
    return { old: options.old, new: options.new, ...comparison, over_max_loss: overMaxLoss };
  } catch (error) {
    if (isSqliteDamage(error)) for (const side of Object.values(sides ?? {})) side.checkSound?.();
    throw explained(error, tmpdir());
  } finally {
    database.close();
  }
}

async function attachSides(
  database: Database,
  options: DiffOptions,
  report: Reporter,
): Promise<Record<SideName, Side>> {
  const paths = [options.old, options.new];
  if (paths.includes("")) throw new InputError(`The path of ${options.old ? "NEW" : "OLD"} is empty.`);
  const folders = paths.filter((path) => statSync(path).isDirectory());
  if (folders.length === 0) {
    return {
      old: attachGeoPackage(database, "old", options.old),
      new: attachGeoPackage(database, "new", options.new),
    };
  }
  if (folders.length === 1) {
    const file = paths.find((path) => path !== folders[0]);
    throw new InputError(
      `${folders[0]} is a folder and ${file} is a file. Give two GeoPackages, or two folders of shards.`,
    );
  }
  const { attachShards, openFolder } = await import("./shards-side.js");
  const [earlier, later] = paths.map(openFolder);
  const { signal } = options;
  return {
    old: await attachShards(database, "old", earlier, { other: later, report, signal }),
    new: await attachShards(database, "new", later, { other: earlier, report, signal }),
  };
}

/** A forgotten flag is a loss like any other to those who get the file. It only has another remedy. */
function warnOfOtherContents(
  database: Database,
  sides: Record<SideName, Side>,
  { shares: { photos } }: Comparison,
  report: Reporter,
): void {
  const onlyIn = (side: Side, other: Side): string =>
    side.languages.filter((language) => !other.languages.includes(language)).join(", ");
  const { path } = sides.new;
  const dropped = onlyIn(sides.old, sides.new);
  if (dropped)
    report.warn(
      `${path} has no texts in ${dropped}, so those texts count as lost, and their places count as changed.`,
    );
  const gained = onlyIn(sides.new, sides.old);
  if (gained)
    report.warn(`Only ${path} has texts in ${gained}, so each place with such a text counts as changed.`);
  const hasLostAll = photos.old > 0 && photos.gone === photos.old;
  if (hasLostAll && !database.prepare("SELECT 1 FROM new.photos").get())
    report.warn(
      `${path} has no photos, so all photos count as lost. ` +
        "Was it made with --no-photos, or without the commons step?",
    );
}
