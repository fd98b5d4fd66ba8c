// `--qrank latest`: the file is downloaded once for a job, and again only after --restart.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readInputsIfAny } from "../../inputs/inputs-file.js";
import { accessOf } from "../../net/access.js";
import type { Catalog } from "../../work/catalog.js";
import type { StepContext } from "../../work/context.js";
import { backoffsIn } from "../../work/network.js";
import { note } from "../../work/notes.js";
import type { ExportOptions } from "../options.js";

export const LATEST = "latest";

const DOWNLOADED = note<string>("export", "latest qrank");

export function downloadedQRank(catalog: Catalog): string | undefined {
  const path = DOWNLOADED.get(catalog);
  return path !== undefined && existsSync(path) ? path : undefined;
}

export async function downloadQRank(context: StepContext, options: ExportOptions): Promise<string> {
  const { catalog, work, signal, report } = context;
  const { fetchQRank } = await import("../../sources/downloads/qrank.js");
  const inputs = readInputsIfAny(options, (text) => report.warn(text));
  const session = { access: accessOf(options, inputs), signal, report, backoffs: backoffsIn(catalog) };
  const { path } = await fetchQRank(session, options.dumps ?? join(work, "dumps"), options.reserve);
  DOWNLOADED.set(catalog, path);
  return path;
}
