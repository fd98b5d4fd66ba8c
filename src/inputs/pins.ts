import { existsSync, statSync } from "node:fs";
import { sha256OfFile } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import type { Reporter } from "../system/progress.js";
import { absent, fingerprintOf, probeOf, requireFile } from "./file-identity.js";
import type { InputFile } from "./inputs-file.js";

/** A smaller file is hashed even for someone who is waiting. */
const QUICKLY_HASHED_BYTES = 64 * 2 ** 20;

/** The file that a step began with in one role. */
export interface Pin {
  role: string;
  path: string;
  fingerprint: string;
  probe: string;
  /** Null until the hash that runs beside the scan is done. */
  sha256: string | null;
  /** Reading it failed, so another file may take its place. */
  damaged: number;
}

export interface Identifying {
  signal: AbortSignal;
  report: Reporter;
  /** Takes a large file for the earlier one if their probes agree. */
  isGlance?: boolean;
  /** The digest that an earlier call has computed for a file with this fingerprint. */
  knownDigest(fingerprint: string): string | undefined;
  /** The fingerprint of the file for which the job has last accepted this stated digest. */
  statedFor(digest: string): string | undefined;
}

/**
 * How a file relates to the pin of its role:
 * - `same`: what was read from the earlier one holds. So it does for a role that is new.
 * - `replaced`: it may take the earlier one's place, but nothing that was read from that one holds.
 * - `changed`: it is another input.
 */
export type Likeness = "same" | "replaced" | "changed";

/** A plan may not write, and a call plans more than once. This keeps it from hashing a file twice. */
const hashedHere = new Map<string, string>();

/**
 * Hashes a file now only if that alone can tell whether it is the earlier one. A stated digest is trusted for
 * the file that it first came with, and checked once that has been touched or replaced.
 */
export async function identify(how: Identifying, role: string, file: InputFile, earlier?: Pin): Promise<Pin> {
  requireFile(file);
  const fingerprint = fingerprintOf(file.path);
  const isUntouched = fingerprint === earlier?.fingerprint;
  const probe = isUntouched ? earlier.probe : await probeOf(file.path);
  const stated = file.sha256;
  let sha256 = hashedHere.get(fingerprint) ?? how.knownDigest(fingerprint);
  if (stated) {
    const trustedFor =
      how.statedFor(stated) ?? (earlier?.sha256 === stated ? earlier.fingerprint : fingerprint);
    if (trustedFor !== fingerprint) sha256 ??= await hashNow(how, role, file, fingerprint);
    if (sha256 && sha256 !== stated) throw notAsStated(file);
    sha256 = stated;
  } else if (earlier?.sha256 && earlier.probe === probe) {
    sha256 ??= (isUntouched ? undefined : await hashNow(how, role, file, fingerprint)) ?? earlier.sha256;
  }
  return { role, path: file.path, fingerprint, probe, sha256: sha256 ?? null, damaged: 0 };
}

/** Undefined where a glance would have to wait for it. */
async function hashNow(
  how: Identifying,
  role: string,
  { path }: InputFile,
  fingerprint: string,
): Promise<string | undefined> {
  const total = statSync(path).size;
  if (how.isGlance && total > QUICKLY_HASHED_BYTES) return undefined;
  const stage = how.report.stage(`checking ${role}`, { total, unit: "bytes" });
  const digest = await sha256OfFile(path, how.signal, stage.advance);
  hashedHere.set(fingerprint, digest);
  return digest;
}

/** No restart helps here, so it is an error and not a plan. */
function notAsStated({ namedAt, path }: InputFile): InputError {
  return new InputError(
    `${namedAt ? `${namedAt}: ` : ""}${path} has changed, and does not have the SHA-256 that is stated for it. ` +
      'Put the right file back, or correct or remove its "sha256". ' +
      "If wiki fetch downloaded the file, run wiki fetch --restart to download it again.",
  );
}

/** A file that is not on the disk counts as the earlier one, if the digest of that is known. */
export async function compareWithPin(
  how: Identifying,
  role: string,
  file: InputFile,
  earlier: Pin | undefined,
): Promise<{ pin: Pin; likeness: Likeness }> {
  if (!existsSync(file.path)) {
    if (!earlier?.sha256) throw absent(file);
    const isOther = file.sha256 !== undefined && file.sha256 !== earlier.sha256;
    return { pin: { ...earlier, path: file.path }, likeness: isOther ? "changed" : "same" };
  }
  const pin = await identify(how, role, file, earlier);
  if (!earlier) return { pin, likeness: "same" };
  const isUntouched = pin.fingerprint === earlier.fingerprint;
  // Even with the same digest: that may be a trusted one, or that of a file which was then overwritten.
  if (earlier.damaged && !isUntouched) return { pin, likeness: "replaced" };
  // The earlier digest may have been stated for a file that did not have it.
  const isSame = earlier.sha256 && pin.sha256 ? earlier.sha256 === pin.sha256 : isUntouched;
  if (isSame && pin.probe === earlier.probe) {
    return {
      pin: { ...pin, sha256: pin.sha256 ?? earlier.sha256, damaged: earlier.damaged },
      likeness: "same",
    };
  }
  if (file.isUnlisted) return { pin: earlier, likeness: "same" };
  // It was moved before its hash was known, so nothing proves it to be the same, or another.
  const mayBeSame = earlier.sha256 === null && earlier.probe === pin.probe;
  return { pin, likeness: mayBeSame || earlier.damaged ? "replaced" : "changed" };
}
