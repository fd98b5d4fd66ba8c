import type { Fact } from "../../model/facts.js";
import { counted } from "../../model/units.js";
import { type Unusable, whyUnusable } from "../../places/credit.js";
import { describedBy, dig, versionOf, witnessedBy } from "../../shards/photo-seals.js";
import { nameOf } from "./fact-rules.js";
import type { Complain } from "./faults.js";

const WITNESSES = ["revision_before", "revision_after"] as const;

/**
 * Checks one shard's `file` facts against their assets, witnesses and descriptions. It takes the members in
 * their order.
 */
export class PhotoRules {
  /** Of each present `commons` fact. */
  private readonly descriptions = new Map<string, { urls: unknown[]; version: string }>();
  /** The size of each asset so far. */
  private readonly assets = new Map<unknown, number>();
  /** The `file` fact whose asset must be the next member. */
  private awaiting?: Fact;

  constructor(private readonly complain: Complain) {}

  takeFact(fact: Fact): void {
    this.end();
    if (fact.status !== "present") return;
    if (fact.kind === "file") this.checkFile(fact);
    if (fact.kind === "commons") this.descriptions.set(fact.key, describedBy(fact));
  }

  takeAsset(digest: string, size: number): void {
    const file = this.awaiting;
    const isRepeated = this.assets.has(digest);
    this.assets.set(digest, size);
    if (isRepeated) this.complain("asset", `the asset ${digest} is there twice`);
    else if (dig(file, "asset", "sha256") !== digest)
      this.complain("asset", `the asset ${digest} follows no file fact that names it`);
    else this.checkSize(file as Fact);
    if (dig(file, "asset", "sha256") === digest) this.awaiting = undefined;
  }

  end(): void {
    if (this.awaiting) this.complain("asset", `${nameOf(this.awaiting)} is not followed by its asset`);
    this.awaiting = undefined;
  }

  private checkFile(file: Fact): void {
    const digest = dig(file.asset, "sha256");
    if (dig(file.asset, "path") !== `assets/${digest}`)
      this.complain("asset", `${nameOf(file)} has an asset path that is not its digest`);
    if (this.assets.has(digest)) this.checkSize(file);
    else this.awaiting = file;

    const fault = (text: string): void => this.complain("witness", `${nameOf(file)} ${text}`);
    const versions = WITNESSES.flatMap((witness) => {
      const version = witnessedBy(file, witness);
      if (version) return version;
      fault(`lacks the witness ${witness}`);
      return [];
    });
    if (new Set(versions).size > 1) fault("has witnesses that disagree");
    const description = this.descriptions.get(file.key);
    if (!description) fault("has no present commons fact, which holds its credit");
    else {
      if (!description.urls.includes(dig(file.asset, "url")))
        fault("has an asset URL that its commons fact does not give");
      const own = versionOf(
        `File:${file.filename}`,
        file.revision,
        JSON.parse(description.version).description,
      );
      if ([own, ...versions].some((version) => version !== description.version))
        fault("has a different revision from its commons fact");
    }
  }

  private checkSize(file: Fact): void {
    const size = this.assets.get(dig(file.asset, "sha256"));
    if (size !== dig(file.asset, "bytes"))
      this.complain("asset", `${nameOf(file)} states a size that differs from its asset's ${size} bytes`);
  }
}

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

  takeFact(fact: Fact): void {
    const { kind, key, status } = fact;
    if (status !== "present") return;
    if (kind === "file" && this.reasons.has(key)) this.shipped.add(key);
    const reason = kind === "commons" && whyUnusable(fact);
    if (reason) this.reasons.set(key, WORDING[reason]);
  }

  warning(): string {
    const examples = [...this.shipped].slice(0, NAMED).map((key) => `${key} ${this.reasons.get(key)}`);
    return (
      `${counted(this.count, "photo")} cannot be credited: ${examples.join("; ")}` +
      `${this.count > NAMED ? "; and more" : ""}. To leave such photos out, remove them from requests.json ` +
      "and run wiki commons with --restart."
    );
  }
}
