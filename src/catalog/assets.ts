import { join } from "node:path";

/** Where a work directory keeps the photo with this digest. */
export function assetFile(work: string, sha256: string): string {
  return join(work, "assets", sha256.slice(0, 2), sha256);
}
