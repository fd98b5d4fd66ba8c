import { wikipediaLanguage } from "../../model/wikipedias.js";
import { InputError } from "../../system/errors.js";

const LANGUAGE_TAG = /^[a-z]{2,3}(-[a-z\d]{1,8})*$/;

/** `pt-br` and then `pt`, also under the usual code of a language that has several, as `deu` and `de`. */
function fallbacksOf(tag: string): string[] {
  const parts = tag.split("-");
  const shorter = parts.map((_, cut) => parts.slice(0, parts.length - cut).join("-"));
  return [...shorter, LANGUAGE_TAG.test(tag) ? new Intl.Locale(parts[0]).language : tag];
}

/**
 * Those of a file's languages that the user reads, the best first. `typed` has locales as systems and browsers
 * give them: `pt-BR`, `en_GB.UTF-8`, or `fr-CH, fr;q=0.9, *;q=0.5`.
 */
export function preferredLanguages(available: string[], typed?: string | readonly string[] | null): string[] {
  const wanted = String(typed ?? "")
    .split(/[,:]/)
    .flatMap((locale) => {
      const tag = locale
        .replace(/[.@;].*/s, "")
        .trim()
        .toLowerCase()
        .replaceAll("_", "-");
      if (["", "*", "c", "posix"].includes(tag)) return [];
      if (LANGUAGE_TAG.test(tag) || wikipediaLanguage(tag)) return fallbacksOf(tag);
      throw new InputError(
        `"${locale.trim()}" is not a language code. ` +
          "Give a code, a locale or a list, such as de, pt-BR or fr,en. " +
          `The file has: ${available.join(", ")}.`,
      );
    });
  const codes = wanted.map((code) => wikipediaLanguage(code) ?? code);
  return [...new Set(codes)].filter((code) => available.includes(code));
}
