// A user's program, written against the documented types of the releases. It must compile and run unchanged.
import {
  type ArticlesOptions,
  type ArticlesResult,
  type Asset,
  type Box,
  type CandidatesOptions,
  type CommonsOptions,
  type CommonsResult,
  type ErrorCode,
  type ExportOptions,
  extractSubjects,
  type Fact,
  type FactKind,
  type FactsOptions,
  fetchCommons,
  type ImportOptions,
  type ImportResult,
  importArticles,
  importWikidata,
  openShards,
  type ProgressEvent,
  type RunOptions,
  type ShardEntry,
  type ShardIndex,
  type Shards,
  type ShardsOptions,
  type ShardsResult,
  type StageProgress,
  type StepMessage,
  type StepOptions,
  type SubjectsOptions,
  type SubjectsResult,
  type VerifyOptions,
  WikiError,
  writeShards,
} from "wiki-shards";

const VALLEY: Box = [8.2, 46.5, 8.3, 46.7];

export async function produce(work: string, api: string) {
  const warnings: string[] = [];
  const onProgress = (event: ProgressEvent): void => {
    if (event.event !== "progress" && event.level === "warning") warnings.push(event.text);
  };
  // One object for all the steps.
  const options = { work, api, reserve: 0, threads: 1, signal: new AbortController().signal, onProgress };
  const early = await writeShards(options).catch((error: unknown) => error);
  const refusal: ErrorCode | undefined = early instanceof WikiError ? early.code : undefined;

  (await extractSubjects(options)) satisfies SubjectsResult;
  (await importWikidata(options)) satisfies ImportResult;
  (await importArticles(options)) satisfies ArticlesResult;
  (await fetchCommons(options)) satisfies CommonsResult;
  const { out }: ShardsResult = await writeShards(options);

  const shards: Shards = await openShards(out);
  const castle: Fact[] = await shards.factsOf("Q101", VALLEY);
  const languages = castle.filter((fact) => fact.kind === "article").map((fact) => String(fact.language));
  const photos: Asset[] = [];
  for await (const asset of shards.assets()) photos.push(asset);
  return { languages: languages.sort(), photos: photos.length, refusal, warnings };
}

// The rest is only compiled. A Fact is open: any field may be read from one, and any may be put into one.

export async function readFacts(shards: Shards, field: string): Promise<unknown[]> {
  const values: unknown[] = [];
  for await (const fact of shards.facts(VALLEY)) {
    const { kind, key, status, identity } = fact;
    [kind, key, status, identity] satisfies [FactKind, string, "present" | "missing", string | undefined];
    values.push(fact.lead_html, fact.not_a_field, fact[field], (fact.asset as { sha256: string }).sha256);
    fact.my_note = 1;
  }
  return values;
}

export const byHand = (kind: FactKind, status: Fact["status"]): Fact[] => [
  { kind, key: "Q1", status },
  { kind: "article", key: "en:A", status: "present", revision: "a string", my_note: [1] },
];

export const KINDS: FactKind[] = ["article", "category", "commons", "entity", "file", "link", "mediainfo"];
export const CODES: ErrorCode[] = ["input", "try-later", "failed"];
export const LEVELS: StepMessage["level"][] = ["warning", "info", "detail"];

const step: StepOptions = { work: "w", threads: 2, restart: true, reserve: 1 };
({ ...step, inputs: "i", osm: "o", out: "o", bbox: VALLEY }) satisfies SubjectsOptions;
({ ...step, inputs: "i", subjects: "s", cache: "c" }) satisfies ImportOptions;
({ ...step, inputs: "i", selected: "s", cache: "c" }) satisfies ArticlesOptions;
({ ...step, inputs: "i", requests: "r", mainPhotos: true, contact: "c", api: "a" }) satisfies CommonsOptions;
({ ...step, out: "o", counts: "c", done: "d", text: false }) satisfies ShardsOptions;

// Since the second release.
const access = { contact: "c", via: "v", cache: "c", maxAge: 1 };
({ ...step, ...access, decompressor: "builtin", languages: ["it"], reindex: true }) satisfies ImportOptions;
({ ...step, ...access, languages: ["it"] }) satisfies ArticlesOptions;
({ ...step, ...access }) satisfies CommonsOptions;
({ ...step, osm: ["a", "b"] }) satisfies SubjectsOptions;
({ ...step, keep: "k" }) satisfies ShardsOptions;
({ work: ["a", "b"], out: "o", languages: ["it"], bbox: VALLEY, kinds: ["peak"] }) satisfies ExportOptions;
({ ...step, out: "o", minRank: 0.5, qrank: "latest", dumps: "d", photos: false }) satisfies ExportOptions;
({
  ...step,
  ...access,
  export: "e",
  region: "r",
  source: "api",
  dumps: "d",
  mirror: "m",
}) satisfies RunOptions;
({ out: "o", keep: "k" }) satisfies VerifyOptions;
({ work: "w", out: "o" }) satisfies CandidatesOptions;
({ work: "w", selected: "s", requests: "r", out: "o", text: false }) satisfies FactsOptions;

export function mistyped(): void {
  // @ts-expect-error The options are typed.
  void importWikidata({ work: "w", threads: "two" });
}

type Counts = { present: number; missing: number };
type Numbers<Name extends string> = Record<Name, number>;

export function readResult(commons: CommonsResult) {
  commons satisfies { descriptions: Counts; mediainfo: Counts };
  commons satisfies Numbers<"requests" | "downloads" | "downloaded_bytes">;
  commons satisfies Numbers<"categories" | "photos" | "failures">;
}

export function readOutput({ index }: Shards, { sha256, bytes }: Asset): void {
  index satisfies { format?: number; counts: Numbers<string> };
  index.shards satisfies ({ path: string; sha256: string } & Numbers<"bytes" | "facts">)[];
  [sha256, bytes] satisfies [string, Uint8Array];
}

export function readProgress({ step, stage, done, total, unit, rate, seconds_left }: StageProgress): void {
  [step, stage, unit] satisfies string[];
  [total ?? done, rate ?? 0, seconds_left ?? 0] satisfies number[];
}

const entry: ShardEntry = { path: "common.tar.zst", sha256: "0", bytes: 1, facts: 1 };
export const index: ShardIndex = { shards: [entry], counts: { subjects: 1 } };
export const events: ProgressEvent[] = [
  { event: "progress", step: "import", stage: "reading", done: 1, unit: "bytes" },
  { event: "message", step: "import", level: "info", text: "Hello." },
];
