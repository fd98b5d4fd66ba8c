import type { Request } from "../../catalog/requests.js";
import { bareName, fileKey } from "../../model/commons-names.js";
import { titleFault } from "../../model/titles.js";
import { RetryableFailure } from "../../net/failures.js";

/** Why a key cannot be asked for. A `|` would even split it into two titles. */
export function nameFault(key: string): RetryableFailure | undefined {
  const fault = titleFault(bareName(key));
  return fault === undefined
    ? undefined
    : new RetryableFailure("bad_name", `No page can have this name: ${fault}.`);
}

/**
 * A photo is shipped with its description, which holds its credit. That comes first, should a stop fall
 * between the two.
 */
export function photoRequests(identity: string, name: string): Request[] {
  const key = fileKey(name);
  return [
    { identity, kind: "commons", key },
    { identity, kind: "file", key },
  ];
}
