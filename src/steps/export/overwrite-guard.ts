import { statSync } from "node:fs";
import type { Format } from "../../places/formats/list.js";
import { InputError } from "../../system/errors.js";

interface Output {
  out: string;
  format: Pick<Format, "isUntouched">;
  overwrite?: boolean;
}

/** Throws if the export would destroy someone's work. The file itself tells, so it may be any job's. */
export async function refuseOverwriting({ out, format, overwrite }: Output): Promise<void> {
  if (overwrite || !statSync(out, { throwIfNoEntry: false })?.size) return;
  if (await format.isUntouched(out)) return;
  throw new InputError(
    `${out} was not written by wiki, or another program has changed it since. ` +
      "Give the path of a new file, or add --overwrite to replace this one and lose its content.",
  );
}
