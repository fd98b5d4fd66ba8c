import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { requireFile } from "../../inputs/file-identity.js";
import type { InputsOptions } from "../../inputs/inputs-file.js";
import type { Box } from "../../model/grid.js";
import { unknownLanguage } from "../../model/languages.js";
import { wikipediaLanguage } from "../../model/wikipedias.js";
import type { AccessOptions } from "../../net/access.js";
import type { Choice } from "../../places/choice.js";
import type { Parts } from "../../places/formats/format.js";
import { FORMATS, type Format } from "../../places/formats/list.js";
import { checkedKinds } from "../../places/kind.js";
import { InputError } from "../../system/errors.js";
import { checkedOutputFile, checkOutputFolder } from "../../system/output-file.js";
import type { StepOptions } from "../../work/options.js";

export interface GuardOptions {
  /** Replace an output that wiki did not write, or that was edited. */
  overwrite?: boolean;
  /** The percentage of its places, texts or photos that a job may have lost since the last export. Default: 10. */
  maxLoss?: number;
}

export interface ExportOptions extends StepOptions, GuardOptions, InputsOptions, AccessOptions {
  /** The file to write. Its suffix gives the format: `.gpkg`, `.pmtiles` or `.geojsonl`. */
  out: string;
  /** Further work directories, which are only read. */
  also?: string[];
  /** Which languages go in, the first preferred. Default: the job's. */
  languages?: string[];
  /** Only the places whose position is in this box. */
  bbox?: Box;
  kinds?: string[];
  minRank?: number;
  /** A QRank file, to rank by page views too, or "latest" to download one. */
  qrank?: string;
  /** The folder for that download. Default: dumps in the work directory. */
  dumps?: string;
  /** False leaves the photos out. */
  photos?: boolean;
  /** False leaves the articles' texts out. */
  text?: boolean;
}

/** The options, checked. */
export interface Request extends GuardOptions {
  out: string;
  format: Format;
  parts: Parts;
  /** Each once, and without the step's own. */
  furtherWorks: string[];
  languages?: string[];
  choice: Choice;
  qrank?: string;
}

function formatOf(out: string): Format {
  const format = FORMATS.find(({ suffix }) => out.toLowerCase().endsWith(suffix));
  if (format) return format;
  const suffixes = FORMATS.map(({ suffix }) => suffix).join(", ");
  throw new InputError(`The name ${out} says no format of places. End it in one of ${suffixes}.`);
}

function checkedLanguage(typed: string): string {
  const language = wikipediaLanguage(typed);
  if (language === undefined) throw new InputError(unknownLanguage(typed));
  return language;
}

function furtherWorks({ work, also = [] }: ExportOptions): string[] {
  const real = (path: string): string => (existsSync(path) ? realpathSync(path) : resolve(path));
  const distinct = new Map(also.map((path) => [real(path), path]));
  distinct.delete(real(work));
  return [...distinct.values()];
}

/** `flag` is the one that named the file. */
export function requestOf(options: ExportOptions, flag: string): Request {
  const { bbox, kinds, minRank, qrank, languages, photos = true, text = true, overwrite, maxLoss } = options;
  const out = checkedOutputFile(flag, options.out, options.work, qrank === undefined ? [] : [qrank]);
  const format = formatOf(options.out);
  checkOutputFolder(dirname(out));
  if (qrank !== undefined) requireFile({ path: qrank });
  return {
    out,
    format,
    parts: { ...format.parts, articles: format.parts.articles && text, photo: format.parts.photo && photos },
    furtherWorks: furtherWorks(options),
    languages: languages?.length ? [...new Set(languages.map(checkedLanguage))] : undefined,
    choice: { bbox, kinds: kinds?.length ? checkedKinds(kinds) : undefined, minRank },
    qrank,
    overwrite,
    maxLoss,
  };
}
