import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ASKED } from "../../catalog/sources.js";
import { REGION_OUTLINE, wantsUnlinked } from "../../catalog/unlinked.js";
import type { Inputs } from "../../inputs/inputs-file.js";
import { askedLanguages, checkedLanguages } from "../../inputs/languages.js";
import { type Access, type AccessOptions, accessOf, requireContactFor } from "../../net/access.js";
import { typedAddress } from "../../net/hosts.js";
import { proxiesOf } from "../../net/proxy.js";
import { DUMP_HOST } from "../../sources/downloads/dump-host.js";
import { DownloadFolder } from "../../sources/downloads/folder.js";
import { InputError } from "../../system/errors.js";
import { checkOutputFolder } from "../../system/output-file.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepOptions } from "../../work/options.js";
import { getStep } from "../../work/steps.js";
import type { FetchOptions } from "../options.js";

/** A call's options, checked, and with their defaults. */
export interface Choices extends Required<Pick<FetchOptions, "region" | "source" | "languages">> {
  dumps?: string;
  mirror?: string;
}

export function choicesOf(catalog: Catalog, options: FetchOptions, inputs?: Inputs): Choices {
  const { region, source = "api", dumps } = options;
  if (region === undefined) throw new InputError("Name a region with --region, such as --region andorra.");
  const asked = askedLanguages(options);
  const dropped = ASKED.get(catalog)?.languages.filter((language) => !asked.includes(language)) ?? [];
  const kept = (inputs?.languages ?? []).filter((language) => !dropped.includes(language));
  const languages = [...new Set([...checkedLanguages(options.languages), ...kept])];
  return {
    region,
    source,
    languages: languages.length > 0 ? languages : asked,
    dumps: dumps && resolve(dumps),
    mirror: mirrorOf(options)?.href,
  };
}

export function noteChoices(
  catalog: Catalog,
  options: FetchOptions,
  { region, source, languages }: Choices,
): void {
  const asked = askedLanguages(options);
  ASKED.set(catalog, { region, source, languages: languages.filter((language) => asked.includes(language)) });
}

/** Only the search for unlinked places needs it. */
export function lacksOutline(catalog: Catalog, options: FetchOptions): boolean {
  return wantsUnlinked(catalog, options) && REGION_OUTLINE.get(catalog) === undefined;
}

/**
 * Whether `run` fetches. A finished fetch is no part of it, so not even --restart touches the downloads, unless
 * the call names a flag of fetch or the settings ask for something else.
 */
export function isFetchWanted(
  catalog: Catalog,
  options: FetchOptions,
  typed: Partial<FetchOptions>,
): boolean {
  const flag = (["source", "dumps", "mirror"] as const).find((name) => typed[name] !== undefined);
  const { region, source = "api" } = options;
  if (region === undefined && flag) throw new InputError(`--${flag} needs --region.`);
  if (region === undefined) return false;
  if (flag || typed.region || typed.languages || !getStep(catalog, "fetch")?.done) return true;
  if (lacksOutline(catalog, options)) return true;
  const asked = ASKED.get(catalog);
  const isKept = (language: string) => options.languages?.length || asked?.languages.includes(language);
  const languages = askedLanguages(options).filter(isKept);
  return region !== asked?.region || source !== asked.source || String(languages) !== String(asked.languages);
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
