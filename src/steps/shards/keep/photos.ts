import { getFact } from "../../../catalog/facts.js";
import { type KeptFacts, WITHDRAWN } from "../../../catalog/kept-facts.js";
import { counted } from "../../../model/units.js";
import { sealsOf } from "../../../shards/photo-seals.js";
import type { StepContext } from "../../../work/context.js";

/**
 * A description and its photo win apart, so the photo may not be the one that the description credits. Then
 * another version of it is shipped if that fits, and else none.
 */
export async function matchPhotosToCredits(context: StepContext, kept: KeptFacts): Promise<void> {
  const { catalog, report } = context;
  const withdrawn = new Examples();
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
    if (!fitting) withdrawn.add(key);
  });
  if (withdrawn.count > 0) {
    report.warn(
      `Left out ${withdrawn} whose description is of another revision. ` +
        "Request them in a job that asks Commons afresh, and they are shipped again.",
    );
  }
}

/** Counts photos, and names the first. */
class Examples {
  count = 0;
  private first?: string;

  add(key: string): void {
    this.count++;
    this.first ??= key;
  }

  toString(): string {
    return `${counted(this.count, "photo")} (${this.first}${this.count > 1 ? ", …" : ""})`;
  }
}
