import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { FETCHED_INPUTS } from "../../catalog/sources.js";
import { type InputsOptions, inputsPath } from "../../inputs/inputs-file.js";
import { wikipediaLanguage } from "../../model/wikipedias.js";
import type { LocalFile } from "../../sources/downloads/remote-file.js";
import { portablePath, writeAtomically } from "../../system/files.js";
import { readJsonFile } from "../../system/typed-files.js";
import type { Catalog } from "../../work/catalog.js";
import type { Entries } from "./sources.js";

const BY_LANGUAGE = ["wikipedia", "langlinks"];

type Content = Record<string, unknown>;

/** The key under which a code stands in `wikipedia` or `langlinks`, whichever of its names the user typed. */
function placeOf(content: Content, key: string): [Content, string] {
  const [name, language] = key.split(".");
  if (!BY_LANGUAGE.includes(name)) return [content, key];
  content[name] ??= {};
  const byLanguage = content[name] as Content;
  return [
    byLanguage,
    Object.keys(byLanguage).find((code) => wikipediaLanguage(code) === language) ?? language,
  ];
}

/** inputs.json, of which fetch changes only what it put there itself. A key may be `wikipedia.LANGUAGE`. */
export class InputsDraft {
  readonly path: string;
  private readonly content: Content;
  private readonly written: [string, unknown][];

  constructor(
    private readonly catalog: Catalog,
    options: InputsOptions,
  ) {
    this.path = inputsPath(options);
    const anyKeys = z.record(z.string(), z.unknown());
    this.content = existsSync(this.path) ? readJsonFile(this.path, anyKeys, "{}") : {};
    this.written = FETCHED_INPUTS.get(catalog) ?? [];
  }

  valueOf(key: string): unknown {
    const [holder, name] = placeOf({ ...this.content }, key);
    return holder[name];
  }

  isUsers(key: string): boolean {
    const value = this.valueOf(key);
    return value !== undefined && !this.written.some((entry) => isDeepStrictEqual(entry, [key, value]));
  }

  /** A path below inputs.json is relative to it, so that the two can be moved together. */
  named({ path, sha256 }: LocalFile): LocalFile {
    return { path: portablePath(dirname(this.path), path), sha256 };
  }

  has({ path }: LocalFile): boolean {
    return existsSync(resolve(dirname(this.path), path));
  }

  /** An entry without a value is removed. */
  wouldChange(entries: Entries, languages: string[]): boolean {
    return !isDeepStrictEqual(this.content, this.merged(entries, languages));
  }

  async write(entries: Entries, languages: string[]): Promise<void> {
    if (!this.wouldChange(entries, languages)) return;
    const content = this.merged(entries, languages);
    const given = Object.entries(entries).filter(([, value]) => value !== undefined);
    const added = given.filter((entry) => !this.written.some((old) => isDeepStrictEqual(old, entry)));
    // The note goes first, so that a kill cannot make an entry look like the user's.
    FETCHED_INPUTS.set(this.catalog, [...this.written, ...added]);
    await writeAtomically(this.path, `${JSON.stringify(content, null, 2)}\n`);
  }

  writtenKeys(): string[] {
    return this.written.map(([key]) => key);
  }

  private merged(entries: Entries, languages: string[]): Content {
    const content = structuredClone(this.content);
    for (const [key, value] of Object.entries(entries)) {
      if (this.isUsers(key) || isDeepStrictEqual(value, this.valueOf(key))) continue;
      const [holder, name] = placeOf(content, key);
      if (value === undefined) delete holder[name];
      else holder[name] = value;
    }
    return { ...content, languages };
  }
}
