import type { Fact } from "../../model/facts.js";
import { counted } from "../../model/units.js";
import { photoCredit, type Unusable } from "../../places/credit.js";

const WORDING: Record<Unusable["unusable"], string> = {
  non_free: "has no licence that is known to be free",
  gfdl_only: "is under the GFDL alone",
  no_author: "needs an author and names none",
  no_licence: "names no licence",
};
const NAMED = 5;

/** Finds the shipped photos that cannot be credited. They break no rule of the format. */
export class CreditRules {
  /** Why each such file's description falls short. In a shard it comes before the photo. */
  private readonly reasons = new Map<string, string>();
  private readonly shipped = new Set<string>();

  get count(): number {
    return this.shipped.size;
  }

  takeFact({ kind, key, status, filename, imageinfo, categories }: Fact): void {
    if (status !== "present") return;
    if (kind === "file" && this.reasons.has(key)) this.shipped.add(key);
    if (kind !== "commons") return;
    const names = Array.isArray(categories) ? categories.map(String) : [];
    const credit = photoCredit({ filename: String(filename), imageinfo, categories: names });
    if ("unusable" in credit) this.reasons.set(key, WORDING[credit.unusable]);
  }

  warning(): string {
    const examples = [...this.shipped].slice(0, NAMED).map((key) => `${key} ${this.reasons.get(key)}`);
    return (
      `${counted(this.count, "photo")} cannot be credited: ${examples.join("; ")}` +
      `${this.count > NAMED ? "; and more" : ""}. To leave such photos out, take them from requests.json ` +
      "and call wiki commons with --restart."
    );
  }
}
