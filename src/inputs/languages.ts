import { unknownLanguage } from "../model/languages.js";
import { wikipediaLanguage } from "../model/wikipedias.js";
import { InputError } from "../system/errors.js";
import type { Inputs } from "./inputs-file.js";

interface LanguagesOptions {
  languages?: string[];
}

/** The codes under which we keep the Wikipedias that a user has listed in an option. */
export function checkedLanguages(typed: string[] = [], place = "--languages"): string[] {
  const languages = typed.map((code) => {
    const language = wikipediaLanguage(code);
    if (language) return language;
    throw new InputError(`${place}: ${unknownLanguage(code)}`);
  });
  return [...new Set(languages)];
}

/** Those that a job with a region fetches. */
export function askedLanguages({ languages }: LanguagesOptions): string[] {
  return languages?.length ? checkedLanguages(languages) : ["en"];
}

/** Every language that a call names, in the user's order. */
export function namedLanguages(options: LanguagesOptions, inputs?: Inputs): string[] {
  return [...new Set([...listedIn(options, inputs), ...Object.keys(inputs?.wikipedia ?? {})])];
}

/** The languages that the user has put in an order. */
export function listedIn(options: LanguagesOptions, inputs?: Inputs): string[] {
  return [...new Set([...checkedLanguages(options.languages), ...(inputs?.languages ?? [])])];
}
