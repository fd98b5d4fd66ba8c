import { statSync } from "node:fs";
import { InputError } from "../../system/errors.js";
import type { Request } from "./request.js";

/** Throws if the export would destroy someone's work. The file itself tells, so it may be any job's. */
export async function refuseOverwriting({ out, format, overwrite }: Request): Promise<void> {
  if (overwrite || !statSync(out, { throwIfNoEntry: false })?.size) return;
  if (await format.isUntouched(out)) return;
  throw new InputError(
    `${out} was not written by wiki, or another program has changed it since. ` +
      "Give the path of a new file, or add --overwrite to replace this one with all that it holds.",
  );
}
