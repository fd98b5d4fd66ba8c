import { isOneSlipApart } from "../model/slips.js";
import { InputError } from "../system/errors.js";

/** In a word this long, a second slip still leaves its meaning plain. */
const LONG_KEY = 8;

/** Refuses a key that is nearly a known one, since its value would be lost. Any other may be a comment. */
export function checkKeys(typed: object, known: string[], place: string, warn: (text: string) => void): void {
  for (const key of Object.keys(typed).filter((key) => !known.includes(key))) {
    const meant = known.find((each) => bare(each) === bare(key)) ?? known.find((each) => isNear(key, each));
    if (meant) throw new InputError(`${place}: the key "${key}" is unknown. Did you mean "${meant}"?`);
    const listed = known.filter((each) => each !== "$schema").join(", ");
    warn(`${place}: the key "${key}" is unknown and ignored. The keys are ${listed}.`);
  }
}

function bare(key: string): string {
  return key.toLowerCase().replace(/[^a-z\d]/g, "");
}

function isNear(typed: string, known: string): boolean {
  const [a, b] = [bare(typed), bare(known)];
  if (Math.abs(a.length - b.length) > 2) return false;
  const forms = (word: string): string[] =>
    b.length < LONG_KEY
      ? [word]
      : [word, ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1))];
  return forms(a).some((form) => isOneSlipApart(form, b)) || forms(b).some((form) => isOneSlipApart(form, a));
}
