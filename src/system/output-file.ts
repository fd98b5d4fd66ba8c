import { accessSync, constants, existsSync, lstatSync, opendirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InputError, withPath } from "./errors.js";
import { headOfFile } from "./files.js";

/** What docs/work-directory.md lists, apart from the outputs whose path a flag gives. */
const WORK_FILES = [
  /^(catalog\.sqlite.*|lock(\..*)?|busy|(job|inputs|imports|selected|requests)\.json)$/,
  /^(wikidata\.(index|redirects)|snapshots|previous|assets|view\.index)$/,
  /^(aliases\.sqlite|graph\.bin|store|search|\w+-staging)$/,
];

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/**
 * Refuses a path at which an output would destroy something else, since it appears by rename. Returns where
 * to write: a symbolic link is followed.
 */
export function checkedOutputFile(flag: string, path: string, work: string, inputs: string[] = []): string {
  const refusal = (what: string): InputError =>
    new InputError(`${path} is ${what}. Give ${flag} the path of a file to write.`);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory() || path.endsWith(sep)) throw refusal("a folder");
  if (found && !found.isFile()) throw refusal("not a regular file");
  const real = realPath(resolve(path));
  if (inputs.some((input) => realPath(resolve(input)) === real)) throw refusal("an input of this command");
  const [name] = relative(realPath(resolve(work)), real).split(sep);
  // A plan comes before the work directory is made.
  if (name === "") throw refusal("the work directory");
  if (WORK_FILES.some((pattern) => pattern.test(name)))
    throw refusal("one of the work directory's own files");
  return found && lstatSync(path).isSymbolicLink() ? real : path;
}

/**
 * Refuses to replace a file that does not begin like this output, as after a mistyped path. An empty file and
 * an earlier output pass, and so does any file in the work directory, which may be a damaged one.
 */
export function refuseOtherContent(flag: string, path: string, work: string, start: RegExp): void {
  if (!existsSync(path) || realPath(resolve(dirname(path))) === realPath(resolve(work))) return;
  const text = headOfFile(path, 1024).toString().trim();
  if (text === "" || start.test(text)) return;
  throw new InputError(
    `${flag} would replace ${path}, which this command did not write. Remove it, or give another path.`,
  );
}

/** Refuses a path at which no folder can be made or written to. It makes none, so a plan may call it. */
export function checkOutputFolder(folder: string): void {
  const path = resolve(folder);
  if (!existsSync(path)) checkOutputFolder(dirname(path));
  else {
    try {
      opendirSync(path).closeSync();
    } catch (error) {
      // Node 20 leaves the path out of this error.
      throw withPath(error, folder);
    }
    accessSync(path, constants.W_OK);
  }
}
