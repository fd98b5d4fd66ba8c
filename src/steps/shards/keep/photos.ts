import { getFact, presentFact } from "../../../catalog/facts.js";
import { type KeptFacts, WITHDRAWN } from "../../../catalog/kept-facts.js";
import { GONE_REASONS } from "../../../model/facts.js";
import { counted, countedWith } from "../../../model/units.js";
import { whyUnusable } from "../../../places/credit.js";
import { sealsOf } from "../../../shards/photo-seals.js";
import type { StepContext } from "../../../work/context.js";
import { getFailure } from "../../../work/failures.js";

/**
 * Takes the photos that this run found deleted, hidden or no longer free out of every shard, whatever the
 * revisions say. An earlier shard may have the same file under a name that redirects to it.
 */
export async function withdrawPhotos(context: StepContext, kept: KeptFacts): Promise<void> {
  const { catalog, report } = context;
  let count = 0;

  /** `key` is one under which this run has asked. */
  function isWithdrawn(key: string, title: string): boolean {
    const own = getFact(catalog, "commons", key);
    if (!own) return GONE_REASONS.includes(getFailure(catalog, "commons", key)?.reason ?? "");
    if (own.status === "missing") return true;
    const earlier = kept.descriptionsOf(title);
    if (earlier.some(({ revision }) => revision > own.revision) || !whyUnusable(own)) return false;
    // A file that was never free stays for a producer that goes on requesting it.
    const isRequestedAsBefore = getFact(catalog, "file", key) && kept.versionsOf("file", key).length > 0;
    return !isRequestedAsBefore || earlier.some(({ usable }) => usable);
  }

  await context.forEach(kept.describedFiles(), ({ title }) => {
    const leadsTo = (key: string): string | undefined => {
      const own = presentFact(catalog, "commons", key);
      return own && `File:${own.filename}`;
    };
    const keys = [...new Set([title, ...kept.descriptionsOf(title).map(({ key }) => key)])];
    const lost = keys.filter((key) => isWithdrawn(key, title));
    // A redirect that is gone, or leads elsewhere now, says nothing about the file that it led to.
    const isFileLost = lost.some((key) => (leadsTo(key) ?? key) === title);
    const withdrawn = keys.filter(
      (key) => lost.includes(key) || (isFileLost && (leadsTo(key) ?? title) === title),
    );
    if (withdrawn.some((key) => kept.versionsOf("file", key).length > 0)) count++;
    for (const key of withdrawn) {
      kept.setWinner("file", key, WITHDRAWN);
      kept.setWinner("commons", key, getFact(catalog, "commons", key) ? undefined : WITHDRAWN);
    }
  });
  if (count > 0) report.info(`Removed ${counted(count, "photo")} that Commons no longer offers freely.`);
}

/**
 * A description and its photo win apart, so the photo may not be the one that the description credits. Then
 * another version of it is shipped if that fits, and else none.
 */
export async function matchPhotosToCredits(context: StepContext, kept: KeptFacts): Promise<void> {
  const { catalog, report } = context;
  const withdrawn: string[] = [];
  await context.forEach(kept.contestedDescriptions(), ({ key }) => {
    if (kept.winnerOf("file", key) === WITHDRAWN) return;
    const ownDescription = getFact(catalog, "commons", key);
    const winner = kept.winnerOf("commons", key);
    const earlierDescription = kept.versionsOf("commons", key).find(({ id }) => id === winner);
    const credited = earlierDescription?.seals ?? (ownDescription ? sealsOf(ownDescription) : []);
    const isCredited = (seals: string[]): boolean => seals.some((seal) => credited.includes(seal));

    const ownPhoto = getFact(catalog, "file", key);
    const earlierPhotos = kept.versionsOf("file", key);
    if (ownPhoto ? isCredited(sealsOf(ownPhoto)) : earlierPhotos.length === 0) return;
    const fitting = earlierPhotos.find(({ seals }) => isCredited(seals));
    kept.setWinner("file", key, fitting?.id ?? WITHDRAWN);
    if (!fitting) withdrawn.push(key);
  });
  if (withdrawn.length > 0) {
    report.warn(
      `Left out ${countedWith(withdrawn[0], withdrawn.length, "photo")} whose credit belongs to a ` +
        "different revision of the file. " +
        "To restore such photos, request them in a job that downloads them from Commons again.",
    );
  }
}
