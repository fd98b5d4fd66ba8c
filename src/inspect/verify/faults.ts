/** The rules of the shard format, in the groups that docs/commands/verify.md lists. */
export type Rule =
  | "index"
  | "digest"
  | "archive"
  | "member"
  | "order"
  | "fact"
  | "same_bytes"
  | "asset"
  | "witness"
  | "closure";

export interface Fault {
  rule: Rule;
  /** The file, within the output folder. */
  path: string;
  text: string;
}

/** Tells of a fault in one file. */
export type Complain = (rule: Rule, text: string) => void;

const LISTED_OF_A_RULE = 100;

/** Counts every fault, and keeps the first of each rule. */
export class Faults {
  readonly listed: Fault[] = [];
  readonly counts: Partial<Record<Rule, number>> = {};

  about(path: string): Complain {
    return (rule, text) => {
      const count = (this.counts[rule] ?? 0) + 1;
      this.counts[rule] = count;
      if (count <= LISTED_OF_A_RULE) this.listed.push({ rule, path, text });
    };
  }
}
