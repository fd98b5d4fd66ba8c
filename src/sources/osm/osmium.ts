import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { checkNamed } from "../../inputs/file-identity.js";
import type { InputFile } from "../../inputs/inputs-file.js";
import { InputError, TryLaterError } from "../../system/errors.js";
import { readRange } from "../../system/files.js";
import { findProgram, ProgramError, programOutput } from "../../system/programs.js";
import type { StepContext } from "../../work/context.js";

export type OsmiumContext = Pick<StepContext, "signal" | "report" | "threads" | "checkDisk">;

const OLDEST_VERSION = "1.13.2";

/** Checks osmium and its version, and gives the extract's format. */
export async function checkExtract(file: InputFile, signal: AbortSignal): Promise<string> {
  await checkVersion(findOsmium(), signal);
  return checkNamed(file, osmFormat);
}

async function checkVersion(osmium: string, signal: AbortSignal): Promise<void> {
  const answer = await text(programOutput(osmium, ["--version"], { signal, isGuarded: true }));
  const version = /osmium version (\d[\d.]*)/.exec(answer)?.[1];
  if (version === undefined || version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) >= 0) return;
  throw new InputError(
    `${osmium} is osmium ${version}, and the subjects step needs ${OLDEST_VERSION} or newer. ` +
      "Install a newer osmium-tool, or set WIKI_OSMIUM to the path of one.",
  );
}

/** Its path if it is there, and the environment variable that names it if one does. */
export function lookForOsmium(): { osmium?: string; variable?: string } {
  const variable = ["WIKI_OSMIUM", "OBC_OSMIUM"].find((name) => process.env[name]);
  return { osmium: findProgram(variable ? (process.env[variable] as string) : "osmium"), variable };
}

export function findOsmium(): string {
  const { osmium, variable } = lookForOsmium();
  if (osmium) return osmium;
  const install = 'Install it with "sudo apt-get install osmium-tool" or "brew install osmium-tool"';
  if (variable)
    throw new InputError(
      `${variable} is "${process.env[variable]}", and no osmium is there. Correct it. ${install}.`,
    );
  throw new InputError(
    `The subjects step needs osmium, which is not on the PATH. ${install}, or set WIKI_OSMIUM to its path.`,
  );
}

const FORMATS: [RegExp, string][] = [
  [/^.{4,8}OSMHeader/s, "pbf"],
  [/^BZh/, "osm.bz2"],
  [/^\p{Cc}\u008b/u, "osm.gz"],
  [/^\u00ff\u00e0.o5m2/s, "o5m"],
  [/^(\u00ef\u00bb\u00bf)?\s*<(\?xml|osm)/, "osm"],
  [/^\s*(#|[nwr]-?\d+\s)/, "opl"],
];

/** osmium goes by a file's suffix unless it is told the format, and a name means nothing here. */
async function osmFormat(path: string): Promise<string> {
  const head = (await readRange(path, 0, 256)).toString("latin1");
  const format = FORMATS.find(([start]) => start.test(head))?.[1];
  if (format) return format;
  const seems =
    head === ""
      ? "is empty"
      : /<html|<!doctype/i.test(head)
        ? "seems to be an HTML error page"
        : "is not OpenStreetMap data";
  throw new InputError(`${path} ${seems}. Give an extract such as malta-latest.osm.pbf.`);
}

/** Runs osmium on one extract, with its temporary files in a folder of their own. */
export class Osmium {
  private readonly program = findOsmium();

  constructor(
    private readonly context: OsmiumContext,
    private readonly extract: string,
    private readonly folder: string,
  ) {}

  async *run(args: string[], onPercent?: (percent: number) => void): AsyncGenerator<Buffer> {
    this.context.report.detail(`osmium ${args.join(" ")}`);
    const onStderr = (text: string): void => {
      const percent = /(\d+)% *\r?$/.exec(text);
      if (percent) onPercent?.(Number(percent[1]));
    };
    try {
      yield* programOutput(this.program, args, {
        signal: this.context.signal,
        cwd: resolve(this.folder),
        isGuarded: true,
        onStderr,
      });
    } catch (error) {
      if (!(error instanceof ProgramError) || error.signal) throw error;
      const complaint = error.complaint.replace(/[^\r\n]*\d+% *[\r\n]|^[^\n]*\r/g, "").trim();
      if (/No space left|disk space|quota/i.test(complaint)) {
        throw new TryLaterError(
          "disk",
          `osmium cannot write to ${this.folder}: the disk is full. ` +
            "Free some space and run the same command again.",
        );
      }
      const remedy = /order|twice/i.test(complaint)
        ? 'Sort it with "osmium sort", without history'
        : "Download it again";
      throw new InputError(`osmium cannot read ${this.extract}: ${complaint || error.message} ${remedy}.`, {
        cause: error,
      });
    }
  }
}
