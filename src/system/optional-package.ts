import { createRequire } from "node:module";
import { InputError, messageOf } from "./errors.js";

/** Loads one of package.json's `optionalDependencies`. `user` is what needs it, for the message. */
export function loadOptional<Package>(name: string, user: string): Package {
  try {
    // `import` would first scan all of the package's files for their exports.
    return createRequire(import.meta.url)(name);
  } catch (cause) {
    const [reason] = messageOf(cause).split("\n");
    const remedy = "Install it by running `npm install --include=optional` in the folder of wiki-shards";
    throw new InputError(`${user} needs the optional package ${name}. ${remedy}. (${reason})`, { cause });
  }
}
