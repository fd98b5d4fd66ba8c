// Every export is a promise to users: docs/library.md describes it, and test/library pins the list.
export type { CandidatesOptions, CandidatesResult } from "./inspect/candidates.js";
export type { FactsOptions, FactsResult } from "./inspect/loose-facts.js";
export type { VerifyOptions, VerifyResult } from "./inspect/verify/index.js";
export {
  candidates,
  type ExportOptions,
  exportPlaces,
  extractSubjects,
  facts,
  fetchCommons,
  importArticles,
  importWikidata,
  run,
  update,
  verify,
  writeShards,
} from "./library/calls.js";
export type { UpdateResult } from "./library/update.js";
export type { Fact, FactKind } from "./model/facts.js";
export type { Box } from "./model/grid.js";
export {
  type FoundPlace,
  type FullPlace,
  openPlaces,
  type PlaceOnRoute,
  type Places,
} from "./places/queries/open.js";
export type { ShardEntry, ShardIndex } from "./shards/format.js";
export { type Asset, openShards, type Shards } from "./shards/open.js";
export type { ArticlesResult } from "./steps/articles/index.js";
export type { CommonsResult } from "./steps/commons/index.js";
export type { ExportResult } from "./steps/export/index.js";
export type { ImportResult } from "./steps/import/index.js";
export type {
  ArticlesOptions,
  CommonsOptions,
  ImportOptions,
  RunOptions,
  ShardsOptions,
  SubjectsOptions,
  UpdateOptions,
} from "./steps/options.js";
export type { RunResult } from "./steps/run.js";
export type { ShardsResult } from "./steps/shards/index.js";
export type { SubjectsResult } from "./steps/subjects/index.js";
export { type ErrorCode, WikiError } from "./system/errors.js";
export type { ProgressEvent, StageProgress, StepMessage } from "./system/progress.js";
export type { StepOptions } from "./work/options.js";
