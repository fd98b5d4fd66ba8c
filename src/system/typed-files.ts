import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import type { z } from "zod";
import { formatBytes } from "../model/units.js";
import { codeOf, InputError, messageOf } from "./errors.js";

const MAX_JSON_FILE_BYTES = 500e6;
const MAX_SEARCHED_CHARACTERS = 20_000;

/**
 * Reads a JSON file that a person may have typed. `shape` shows a right one, for the message about a wrong
 * one.
 */
export function readJsonFile<T>(path: string, schema: z.ZodType<T>, shape: string): T {
  const text = typedText(readWhole(path, shape), path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(
      `${path}${lineOf(error, text)}: not JSON in UTF-8 (${messageOf(error)}). It should look like ${shape}`,
    );
  }
  return checked(value, schema, path, shape);
}

/** Another encoding would turn a name into one that nobody has, which would then be called missing. */
export function typedText(bytes: Buffer, path: string, firstLine = 1): string {
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes)) return text;
  const line = firstLine + text.split("\n").findIndex((each) => each.includes("\ufffd"));
  throw new InputError(`${path}, line ${line}: not JSON in UTF-8. Save the file as UTF-8.`);
}

/** The value if it fits the schema; else an error that names the place and the key. */
export function checked<T>(value: unknown, schema: z.ZodType<T>, place: string, shape: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  const key = path.length > 0 ? `, key "${path.join(".")}"` : "";
  throw new InputError(`${place}${key}: ${message}. It should look like ${shape}`);
}

function readWhole(path: string, shape: string): Buffer {
  try {
    if (statSync(path).size <= MAX_JSON_FILE_BYTES) return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT")
      throw new InputError(`${path} does not exist. Check the path, or write the file like ${shape}`);
    throw new InputError(`Cannot read ${path} (${messageOf(error)}). Check the path and its permissions.`);
  }
  throw new InputError(
    `${path} is larger than the limit of ${formatBytes(MAX_JSON_FILE_BYTES)}. ` +
      "Check that it is the right file.",
  );
}

function lineOf(error: unknown, text: string): string {
  const position = /position (\d+)/.exec(messageOf(error));
  if (position) return `, line ${text.slice(0, Number(position[1])).split("\n").length}`;
  // V8 gives no position for an unexpected token. It lies in the first line with which a start of the text has it.
  const lines = text.length <= MAX_SEARCHED_CHARACTERS ? text.split(/(?<=\n)/) : [];
  const at = lines.findIndex((_, last) => hasUnexpectedToken(lines.slice(0, last + 1).join("")));
  return at < 0 ? "" : `, line ${at + 1}`;
}

function hasUnexpectedToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return messageOf(error).startsWith("Unexpected token");
  }
}
