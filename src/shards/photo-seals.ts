import { canonicalJson } from "../model/facts.js";
import { sha256 } from "../system/digest.js";

/** What lies below a value, whatever shape a damaged fact has. */
export function dig(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((at, key) => (at as Record<string | number, unknown> | null | undefined)?.[key], value);
}

/** One upload of a file with one revision of its description. */
export function versionOf(title: unknown, upload: unknown, description: unknown): string {
  return canonicalJson({
    title,
    sha1: dig(upload, "sha1"),
    timestamp: dig(upload, "timestamp"),
    description,
  });
}

/** The version that a `commons` fact describes, and the addresses from which its photo may come. */
export function describedBy(commons: object): { version: string; urls: unknown[] } {
  const title = `File:${dig(commons, "filename")}`;
  return {
    version: versionOf(title, dig(commons, "file_revision"), dig(commons, "revision")),
    urls: ["thumburl", "url"].map((field) => dig(commons, "imageinfo", field)).filter(Boolean),
  };
}

/** The version that a witness of a `file` fact saw, if it has that witness. */
export function witnessedBy(file: object, witness: "revision_before" | "revision_after"): string | undefined {
  const page = dig(file, witness, "query", "pages", "compact");
  const info = dig(page, "imageinfo", 0);
  return info ? versionOf(dig(page, "title"), info, dig(info, "description_revision")) : undefined;
}

/** A `file` fact may be shipped with a `commons` fact only if the two share a seal. Other facts have none. */
export function sealsOf(fact: { kind: string; status?: unknown }): string[] {
  const seal = (version: unknown, url: unknown): string => sha256(`${version} ${url}`);
  if (fact.status !== "present") return [];
  if (fact.kind === "file") return [seal(witnessedBy(fact, "revision_before"), dig(fact, "asset", "url"))];
  if (fact.kind !== "commons") return [];
  const { version, urls } = describedBy(fact);
  return urls.map((url) => seal(version, url));
}
