// A wiki's text and link tables, for the corpus commands. They belong to no job, so the driver has no part.
import { existsSync } from "node:fs";
import { z } from "zod";
import { type AccessOptions, routeOf, warnOfOddContact } from "../../net/access.js";
import { Downloader } from "../../sources/downloads/downloader.js";
import { DUMP_HOST, listContent, listTables, type Table } from "../../sources/downloads/dump-host.js";
import { DownloadFolder } from "../../sources/downloads/folder.js";
import {
  type LocalFile,
  plainName,
  type RemoteFile,
  remoteFileSchema,
} from "../../sources/downloads/remote-file.js";
import { Session } from "../../sources/downloads/session.js";
import { sha256 } from "../../system/digest.js";
import { explained, InputError } from "../../system/errors.js";
import { writeAtomically } from "../../system/files.js";
import { Reporter } from "../../system/progress.js";
import { readJsonFile } from "../../system/typed-files.js";
import type { StepOptions } from "../../work/options.js";
import type { Estimate } from "../../work/step.js";
import { checkedAccess, mirrorOf } from "./choices.js";
import { estimateDownloads } from "./estimates.js";

/** A stored listing has its tables in this order and may end early, so a new one goes last. */
const TABLES: Table[] = ["page", "redirect", "pagelinks", "linktarget", "page_props"];

const files = z.array(remoteFileSchema);
const listedSchema = z.object({
  version: z.literal(2).or(z.literal(1)),
  route: z.string().optional(),
  text: files,
  tables: files,
});
type Listed = z.infer<typeof listedSchema>;

export interface CorpusOptions extends AccessOptions, Omit<StepOptions, "work"> {
  /** The name of its database, such as enwiktionary. */
  wiki: string;
  dumps: string;
  mirror?: string;
}

export interface CorpusResult {
  step: "fetch";
  wiki: string;
  /** The parts of the export, in the order of their pages. */
  text: LocalFile[];
  tables: Record<string, LocalFile>;
  downloaded_bytes: number;
}

class Corpus {
  private readonly listedPath: string;

  constructor(
    private readonly session: Session,
    readonly folder: DownloadFolder,
    private readonly options: CorpusOptions,
    /** A digest, since a gateway's address may hold a secret. */
    private readonly route: string,
  ) {
    this.listedPath = folder.recordPath(`${options.wiki}.listed`);
  }

  /** A rerun keeps to the files that the first call began with. */
  async listed(): Promise<Listed> {
    const earlier = await this.earlierListing();
    const { text, tables } = earlier ?? { text: await this.list("text"), tables: await this.list("tables") };
    return { version: 2, route: this.route, text, tables };
  }

  /** What a gateway listed holds only through that gateway. Without a route, the host is asked. */
  private async earlierListing(): Promise<Listed | undefined> {
    if (this.options.restart || !existsSync(this.listedPath)) return undefined;
    const listed = readJsonFile(this.listedPath, listedSchema, "what --restart writes there");
    for (const { name } of [...listed.text, ...listed.tables]) plainName(name, this.listedPath);
    if (listed.route) return listed.route === this.route ? listed : undefined;
    for (const { address, bytes } of listed.tables) {
      if ((await this.session.locate(address)).bytes !== bytes) return undefined;
    }
    return listed;
  }

  async fetch(): Promise<CorpusResult> {
    const { session, folder, options } = this;
    const listed = await this.listed();
    const lacking = folder.lackingBytes(...listed.text, ...listed.tables);
    if (lacking > 0) folder.requireRoom(lacking);
    await this.keep(listed);
    const downloader = new Downloader(session, folder, { mirror: mirrorOf(options) });
    const fetchAll = (kind: "text" | "tables"): Promise<LocalFile[]> =>
      downloader.fetchAll(listed[kind], async () => {
        listed[kind] = await this.list(kind);
        await this.keep(listed);
        return listed[kind];
      });
    const text = await fetchAll("text");
    const tables = Object.fromEntries((await fetchAll("tables")).map((file, at) => [TABLES[at], file]));
    return { step: "fetch", wiki: options.wiki, text, tables, downloaded_bytes: downloader.bytes };
  }

  private async list(kind: "text" | "tables"): Promise<RemoteFile[]> {
    const { session, options } = this;
    if (kind === "text") return listContent(session, options.wiki);
    return (await listTables(session, options.wiki, TABLES)).files;
  }

  private keep(listed: Listed): Promise<void> {
    const partial = `${this.listedPath}.${process.pid}`;
    return writeAtomically(this.listedPath, JSON.stringify(listed), { partial });
  }
}

async function withCorpus<T>(options: CorpusOptions, use: (corpus: Corpus) => Promise<T>): Promise<T> {
  if (!/^[a-z][a-z0-9_]{1,63}$/.test(options.wiki)) {
    throw new InputError(
      `--wiki: "${options.wiki}" is not a wiki's database name, such as enwiki or frwiktionary.`,
    );
  }
  const { signal = new AbortController().signal } = options;
  const report = new Reporter("fetch", options.onProgress);
  const folder = new DownloadFolder(options.dumps, options.reserve);
  try {
    mirrorOf(options);
    const access = checkedAccess(options, folder);
    warnOfOddContact(access, (text) => report.warn(text));
    return await Session.during({ access, signal, report }, (session) =>
      use(new Corpus(session, folder, options, sha256(routeOf(access, new URL(DUMP_HOST)).href))),
    );
  } catch (error) {
    throw signal.aborted ? signal.reason : explained(error, folder.path);
  }
}

export function fetchCorpus(options: CorpusOptions): Promise<CorpusResult> {
  return withCorpus(options, (corpus) => corpus.fetch());
}

/** What `fetchCorpus` would download. It changes nothing. */
export function estimateCorpus(options: CorpusOptions): Promise<Estimate> {
  return withCorpus(options, async (corpus) => {
    const { text, tables } = await corpus.listed();
    return estimateDownloads(corpus.folder, [...text, ...tables]);
  });
}
