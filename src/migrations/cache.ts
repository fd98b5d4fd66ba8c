// A cache may be read-only, and jobs of an earlier release may still fill it. So each old entry is converted
// when it is asked for, and stored in today's format by the job that uses it.
import { join } from "node:path";

/** Version 1 holds the digest once, and version 2 twice. `read` gives "" for a file that is not there. */
export function migratedDigestEntry(
  folder: string,
  fingerprint: string,
  read: (path: string) => string,
): string {
  const digest = read(join(folder, `sha256-v1.${fingerprint}`));
  return `${digest} ${digest}`;
}

/** Version 1 of the answers has the same bytes, but does not say whether the service or a gateway answered. */
export const UNROUTED_ANSWERS = "answers-v1";

/** So only the kinds are of use that a server confirms by naming their very revision or upload. */
export function migratedAnswer<Answer extends { checkedAt: number }>(
  kind: string,
  readUnrouted: () => Answer | undefined,
): Answer | undefined {
  const answer = ["item", "sitelink", "lead", "picture"].includes(kind) ? readUnrouted() : undefined;
  return answer && { ...answer, checkedAt: Number.NEGATIVE_INFINITY };
}

/** The first release, whose side files have version 1, leaves the time of modification as it is. */
export function marksNoUse(sideFileVersion: number): boolean {
  return sideFileVersion === 1;
}
