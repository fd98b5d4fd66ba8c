// What a plan must know of the APIs before a step asks them.
import { lastObjectId } from "../catalog/browsing.js";
import { HAS_OBJECTS } from "../catalog/imported-subjects.js";
import { pinnedApis } from "../catalog/sources.js";
import { type ApiInput, type InputFile, isApi } from "../inputs/inputs-file.js";
import { readSubjects } from "../inputs/subjects-file.js";
import { formatCount, formatDuration } from "../model/units.js";
import { type Access, requireContactFor } from "../net/access.js";
import { proxiesOf } from "../net/proxy.js";
import { InputError } from "../system/errors.js";
import { shellWord } from "../system/shell.js";
import { getPin } from "../work/pin-store.js";
import type { Changed, JobView } from "../work/step.js";

export const MAX_API_SUBJECTS = 100_000;
/** About what the Wikidata dump takes to download and read. */
const DUMPS_SECONDS = 8 * 3600;

/** The refusal if a role was begun with one API and now has another or a dump, or the other way round. */
export function changedSource(
  { catalog, step }: JobView,
  role: string,
  given: ApiInput | InputFile | undefined,
): Changed | undefined {
  const api = pinnedApis(catalog, step)[role]?.api;
  const dump = getPin(catalog, step, role)?.path;
  if (!given || !(api ?? dump)) return undefined;
  if (api === (isApi(given) ? given.api : undefined)) return undefined;
  const now = isApi(given) ? given.api : given.path;
  return {
    state: "changed",
    input: role,
    problem:
      `${given.namedAt}: the input "${role}" has changed: ` +
      `${step} began with ${api ?? dump}, and now it is ${now}.`,
    remedy: "Restore the earlier input, or add --restart to start again with the new one.",
  };
}

/** Refuses a call before it has changed anything. The client would refuse its first request. */
export function requireAccess(access: () => Access, addresses: string[]): void {
  if (addresses.length === 0) return;
  for (const address of addresses) requireContactFor(access(), new URL(address));
  proxiesOf();
}

/** Counts up to just past the limit of the APIs. Undefined while the subjects file is yet to be written. */
export async function countSubjects(job: JobView, path: string): Promise<number | undefined> {
  if (HAS_OBJECTS.get(job.catalog)) return lastObjectId(job.catalog);
  if (job.waitsFor.has("subjects")) return undefined;
  let count = 0;
  for await (const subjects of readSubjects(path, job.report)) {
    count += subjects.length;
    if (count > MAX_API_SUBJECTS) break;
  }
  return count;
}

/** `subjects` is a count, never an estimate. */
export function requireFewSubjects({ work }: JobView, subjects: number | undefined, role: string): void {
  if (subjects === undefined || subjects <= MAX_API_SUBJECTS) return;
  const account = role === "wikidata" ? "" : " Articles then need a Wikimedia Enterprise account.";
  throw new InputError(
    `The job has more than ${formatCount(MAX_API_SUBJECTS)} subjects, ` +
      `which is too many for the "${role}" API.${account} ${howToUseDumps(work)}`,
  );
}

/** Why dumps would be the better choice, if they would. */
export function adviceOnDumps(work: string, subjects: number, apiSeconds: number): string | undefined {
  if (subjects > MAX_API_SUBJECTS) {
    const limit = formatCount(MAX_API_SUBJECTS);
    return `The job may have more than ${limit} subjects, too many for the APIs. ${howToUseDumps(work)}`;
  }
  if (apiSeconds <= DUMPS_SECONDS) return undefined;
  return `The APIs may take ${formatDuration(apiSeconds)}, so dumps may be faster. ${howToUseDumps(work)}`;
}

function howToUseDumps(work: string): string {
  return `To use dumps, run: wiki fetch --work ${shellWord(work)} --region NAME --source dumps --restart`;
}
