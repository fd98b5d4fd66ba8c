import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Inputs } from "../../inputs/inputs-file.js";
import { checkedLanguages } from "../../inputs/languages.js";
import { type Access, type AccessOptions, accessOf, requireContactFor } from "../../net/access.js";
import { typedAddress } from "../../net/hosts.js";
import { proxiesOf } from "../../net/proxy.js";
import { DUMP_HOST } from "../../sources/downloads/dump-host.js";
import { DownloadFolder } from "../../sources/downloads/folder.js";
import { InputError } from "../../system/errors.js";
import { checkOutputFolder } from "../../system/output-file.js";
import { earlierResult, type JobView } from "../../work/job.js";
import { note } from "../../work/notes.js";
import type { StepOptions } from "../../work/options.js";
import type { FetchOptions } from "./options.js";

const DEFAULT_LANGUAGES = ["en"];

/** A call's options, with what it leaves out taken from the calls before it. */
export interface Choices extends Required<Pick<FetchOptions, "region" | "source" | "languages">> {
  dumps?: string;
  mirror?: string;
}

/** Those of the last call. They outlive a restart, which looks for newer files of the same kind. */
export const CHOICES = note<Choices>("job", "fetch choices");

export function choicesOf(job: JobView, options: FetchOptions, inputs?: Inputs): Choices {
  const earlier = CHOICES.get(job.catalog);
  const region = options.region ?? earlier?.region;
  if (region === undefined) throw new InputError("Name a region with --region, such as --region andorra.");
  const typed = checkedLanguages(options.languages);
  const unwritten = earlierResult(job) && inputs?.languages ? [] : (earlier?.languages ?? []);
  const kept = options.restart && typed.length > 0 ? [] : [...unwritten, ...(inputs?.languages ?? [])];
  const languages = [...new Set([...typed, ...kept])];
  return {
    region,
    source: options.source ?? earlier?.source ?? "api",
    languages: languages.length > 0 ? languages : DEFAULT_LANGUAGES,
    dumps: options.dumps === undefined ? earlier?.dumps : resolve(options.dumps),
    mirror: mirrorOf(options)?.href ?? earlier?.mirror,
  };
}

export function mirrorOf({ mirror }: { mirror?: string }): URL | undefined {
  return mirror === undefined ? undefined : typedAddress(mirror, "--mirror", "https://HOST/wikimedia/dumps");
}

export function folderOf({ dumps }: Choices, { work, reserve }: StepOptions): DownloadFolder {
  return new DownloadFolder(dumps ?? join(work, "dumps"), reserve);
}

/** Refuses before the first request. Whatever is fetched, Wikimedia is asked sooner or later. */
export function checkedAccess(options: AccessOptions, folder: DownloadFolder, inputs?: Inputs): Access {
  const access = accessOf(options, inputs);
  requireContactFor(access, new URL(DUMP_HOST));
  proxiesOf();
  if (!existsSync(folder.path)) checkOutputFolder(folder.path);
  return access;
}
