import { type Answer, type AnswerStore, WITHDRAWN } from "../../cache/answer-store.js";
import type { Upload } from "../../catalog/requests.js";
import type { FactOf } from "../../model/fact-types.js";
import { losesLicence } from "./withdrawals.js";

export type CommonsKind = "category" | "commons" | "mediainfo" | "file";

/** What the cache has of Commons. Without a cache, it has nothing and keeps nothing. */
export class SharedAnswers {
  constructor(private readonly store?: AnswerStore) {}

  get isInUse(): boolean {
    return this.store !== undefined;
  }

  fact<Kind extends CommonsKind>(kind: Kind, key: string): Answer<FactOf<Kind>> | undefined {
    return this.store?.get(kind, key);
  }

  putFact(fact: FactOf<CommonsKind>, checkedAt: number): void {
    const { kind, key, identity } = fact;
    const revision = typeof fact.revision === "number" ? fact.revision : undefined;
    const earlier = kind === "commons" ? this.fact(kind, key)?.value : undefined;
    if (earlier && losesLicence(earlier, fact as FactOf<"commons">) && this.fact("file", key)) {
      this.store?.put(WITHDRAWN, key, { value: true, checkedAt });
    }
    this.store?.put(kind, key, { value: fact, checkedAt, identity, revision });
  }

  forgetDescription(key: string): void {
    this.store?.remove("commons", key);
  }

  /** Whether some job has had this file's photo, and it then lost its licence. */
  wasWithdrawn(key: string): boolean {
    return this.store?.has(WITHDRAWN, key) ?? false;
  }

  picture({ pageid, sha1, timestamp }: Upload): Buffer | undefined {
    const entry = this.store?.get<Upload>("picture", String(pageid));
    return entry?.value.sha1 === sha1 && entry.value.timestamp === timestamp ? entry.body : undefined;
  }

  /** A file's new upload takes the place of its last. */
  putPicture(upload: Upload, body: Buffer): void {
    this.store?.put("picture", String(upload.pageid), { value: upload, checkedAt: Date.now(), body });
  }
}
