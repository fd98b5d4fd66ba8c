import { Option } from "commander";
import { notEmpty } from "./flags.js";

export function langOption(): Option {
  const description = "the language of the word lists (default: the dump's language)";
  return new Option("--lang <code>", description).argParser(notEmpty);
}

export function wordsOption(): Option {
  return new Option("--words <file>", "a JSON file with your own additions to the word lists").argParser(
    notEmpty,
  );
}

/** `usual` is the default, in words. */
export function namespacesOption(usual = "all"): Option {
  const description = `the namespaces to include, such as 0,14 or main,Category, or all (default: ${usual})`;
  return new Option("--namespaces <list>", description).argParser(namespaceList);
}

/** A name may hold a space, so one separates only numbers. A flag that is given twice adds to its list. */
function namespaceList(text: string, earlier: string[] = []): string[] {
  const names = text.split(/[,;]|(?<=\d) (?=\d)/).map((name) => name.trim());
  notEmpty(names.join(""));
  return [...earlier, ...names.filter(Boolean)];
}
