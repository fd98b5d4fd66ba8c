import { z } from "zod";
import { excerpt } from "../../net/failures.js";
import { WikiError } from "../../system/errors.js";

/** What the dump hosts give one connection. */
export const DOWNLOAD_BYTES_A_SECOND = 4.5e6;
const PLAIN_NAME = /^\w[\w.+-]{0,199}$/;

export const remoteFileSchema = z.object({
  /** Its name in a folder of downloads. */
  name: z.string(),
  address: z.string(),
  algorithm: z.enum(["md5", "sha1", "sha256"]),
  /** As published, in lower case. */
  digest: z.hex(),
  bytes: z.number().optional(),
  /** The listing has rounded `bytes`. */
  isSizeRough: z.boolean().optional(),
});

/** A file as its listing describes it. Jobs store these. */
export type RemoteFile = z.infer<typeof remoteFileSchema>;

/** A file that has passed its check. */
export interface LocalFile {
  path: string;
  sha256: string;
}

/** The server no longer has what a listing described. A new listing may name another file. */
export class Outdated extends WikiError {
  constructor(
    readonly finding: string,
    remedy = "The listing still names that file, so try again later.",
  ) {
    super("failed", `${finding} ${remedy}`);
  }
}

/** A name from a listing, which must not lead out of a folder or an address. */
export function plainName(name: string, listing: string): string {
  if (PLAIN_NAME.test(name)) return name;
  throw new WikiError("failed", `${listing} names "${excerpt(name)}", which is not a plain file name.`);
}

/** The digests by name in the output of md5sum, sha1sum or sha256sum. */
export function digestsIn(text: string, algorithm: RemoteFile["algorithm"]): Map<string, string> {
  const digits = { md5: 32, sha1: 40, sha256: 64 }[algorithm];
  const lines = text.matchAll(new RegExp(`^([0-9a-f]{${digits}}) [ *]?(\\S.*)$`, "gim"));
  return new Map(Array.from(lines, ([, digest, name]) => [name.trim(), digest.toLowerCase()]));
}

export function totalBytes(files: RemoteFile[]): number {
  return files.reduce((sum, file) => sum + (file.bytes ?? 0), 0);
}
