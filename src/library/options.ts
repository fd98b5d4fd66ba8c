import { inspect } from "node:util";
import { isOneSlipApart } from "../model/slips.js";
import { OPTIONS, RUN_OPTIONS } from "../steps/options.js";
import { InputError } from "../system/errors.js";
import { infoOf, type Shape, type StepOptions } from "../work/options.js";

const ALL_NAMES = [...Object.values(OPTIONS), RUN_OPTIONS].flatMap(Object.keys);

/** A shorter name is one slip away from too many words that a program may use for its own keys. */
const LEAST_LETTERS_FOR_SLIPS = 6;

/**
 * Refuses a wrong value and a mistyped name. Programs pass one object to every function, so another
 * function's option is accepted, and any other key only warns. Returns the function's own options.
 */
export function checked<Options>(name: string, given: Options, own: Shape): Options {
  if (typeof given !== "object" || given === null) {
    throw new InputError(`${name} takes an object of options, not ${shown(given)}.`);
  }
  const values = given as Record<string, unknown>;
  const options: Record<string, unknown> = {};
  for (const [key, schema] of Object.entries(own)) {
    const value = values[key] ?? undefined;
    if (!schema.safeParse(value).success) {
      throw new InputError(`${key} must be ${infoOf(schema).expected}, not ${shown(values[key])}.`);
    }
    if (value !== undefined) options[key] = value;
  }
  const strangers = Object.keys(values).filter(
    (key) => !ALL_NAMES.includes(key) && !Object.hasOwn(own, key) && values[key] !== undefined,
  );
  for (const key of strangers) {
    const meant = meantBy(key, [...Object.keys(own), ...ALL_NAMES]);
    if (meant) throw new InputError(`${name} has no option "${key}". Did you mean ${meant}?`);
  }
  for (const key of strangers) warn(name, `${name} has no option "${key}", so it is ignored.`, options);
  return options as Options;
}

function shown(value: unknown): string {
  return inspect(value, {
    depth: 1,
    maxArrayLength: 4,
    maxStringLength: 80,
    breakLength: Number.POSITIVE_INFINITY,
  });
}

function warn(step: string, text: string, { onProgress }: Pick<StepOptions, "onProgress">): void {
  if (onProgress) onProgress({ event: "message", step, level: "warning", text });
  else process.emitWarning(text);
}

function meantBy(key: string, names: string[]): string | undefined {
  const typed = key.toLowerCase().replace(/[-_]/g, "");
  for (const name of names) {
    const right = name.toLowerCase();
    if (typed === `no${right}`) return `${name}: false`;
    const isOtherNumber = `${typed}s` === right || typed === `${right}s`;
    const isSlip = right.length >= LEAST_LETTERS_FOR_SLIPS && isOneSlipApart(typed, right);
    if (typed === right || isOtherNumber || isSlip) return name;
  }
  return undefined;
}
