import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { requireFile } from "../../inputs/file-identity.js";
import { unknownLanguage } from "../../model/languages.js";
import { wikipediaLanguage } from "../../model/wikipedias.js";
import type { Choice } from "../../places/choice.js";
import type { Parts } from "../../places/formats/format.js";
import { FORMATS, type Format } from "../../places/formats/list.js";
import { checkedKinds } from "../../places/kind.js";
import { InputError } from "../../system/errors.js";
import { checkedOutputFile, checkOutputFolder } from "../../system/output-file.js";
import type { ExportOptions } from "../options.js";
import type { Slimming } from "./slim.js";

/** The options, checked. */
export interface Request extends Pick<ExportOptions, "overwrite" | "maxLoss"> {
  out: string;
  format: Format;
  parts: Parts;
  slimming?: Slimming;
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
  const photoWidth = format.hasPictures && photos ? options.photoWidth : undefined;
  const withoutHtml = options.html === false;
  return {
    out,
    format,
    parts: { ...format.parts, articles: format.parts.articles && text, photo: format.parts.photo && photos },
    slimming: withoutHtml || photoWidth ? { withoutHtml, photoWidth } : undefined,
    furtherWorks: furtherWorks(options),
    languages: languages?.length ? [...new Set(languages.map(checkedLanguage))] : undefined,
    choice: { bbox, kinds: kinds?.length ? checkedKinds(kinds) : undefined, minRank },
    qrank,
    overwrite,
    maxLoss,
  };
}
