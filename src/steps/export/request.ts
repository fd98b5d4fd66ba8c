import { dirname } from "node:path";
import { requireFile } from "../../inputs/file-identity.js";
import { checkedLanguages } from "../../inputs/languages.js";
import { type Choice, checkedRules } from "../../places/choice.js";
import type { Parts, Slimming } from "../../places/formats/format.js";
import { FORMATS, type Format } from "../../places/formats/list.js";
import { resolveArea } from "../../sources/osm/area.js";
import { InputError } from "../../system/errors.js";
import { checkedOutputFile, checkOutputFolder } from "../../system/output-file.js";
import { shellWord } from "../../system/shell.js";
import { jobsAmong } from "../../work/job.js";
import type { JobView } from "../../work/step.js";
import type { ExportOptions, RunOptions } from "../options.js";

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
  /** The choice in a form that is small enough to remember. */
  choiceKey: object;
  /** How `run` would be given the export's area, or its own box. Empty without either. */
  areaFlags: string;
  qrank?: string;
}

function formatOf(out: string): Format {
  const format = FORMATS.find(({ suffix }) => out.toLowerCase().endsWith(suffix));
  if (format) return format;
  const suffixes = FORMATS.map(({ suffix }) => suffix).join(", ");
  throw new InputError(`Cannot tell the format of ${out} from its name. End the name in one of ${suffixes}.`);
}

function furtherWorks({ work, also = [] }: ExportOptions): string[] {
  return jobsAmong([work, ...also]).slice(1);
}

/** `ofJob` are the job's own rules, and `flag` is the one that named the file. */
export type Options = ExportOptions & { ofJob?: Partial<RunOptions>; flag?: string };

/** The job's rules are defaults. Among several jobs, each has applied its own. */
async function choiceOf(
  job: JobView,
  { ofJob, ...own }: Options,
): Promise<Pick<Request, "choice" | "choiceKey" | "areaFlags">> {
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  const defaults = furtherWorks(own).length > 0 ? {} : ofJob;
  const rules = { ...defaults, ...Object.fromEntries(given), work: own.work };
  const area = await resolveArea(job, rules);
  const within = area?.shape.lines ? ` --within ${area.shape.within}` : "";
  const isOwnBox = own.bbox && !own.area;
  const choice = { bbox: rules.bbox, ...checkedRules(rules) };
  return {
    choice: { ...choice, area: area?.shape },
    choiceKey: { ...choice, area: area?.boundary ?? area?.digest },
    areaFlags: isOwnBox
      ? `--area=${own.bbox}`
      : area
        ? `--area ${shellWord(String(rules.area))}${within}`
        : "",
  };
}

export async function requestOf(job: JobView, options: Options): Promise<Request> {
  const { flag = "--out", qrank, languages, photos = true, text = true, overwrite, maxLoss } = options;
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
    languages: languages?.length ? checkedLanguages(languages) : undefined,
    ...(await choiceOf(job, options)),
    qrank,
    overwrite,
    maxLoss,
  };
}
