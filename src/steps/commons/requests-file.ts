import { createReadStream, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Request } from "../../catalog/requests.js";
import { categoryKey, fileKey } from "../../model/commons-names.js";
import { IDENTITY, tidyIdentity } from "../../model/identity.js";
import { counted, formatBytes } from "../../model/units.js";
import { InputError, messageOf } from "../../system/errors.js";
import type { CommonsAmounts } from "./estimate.js";
import { photoRequests } from "./names.js";
import { type ListName, RequestsParser, SHAPE } from "./requests-parser.js";

const MAX_FILE_BYTES = 500e6;
const BATCH_REQUESTS = 400_000;

export interface RequestsOptions {
  work: string;
  /** The path of requests.json. Default: in the work directory, if it is there. */
  requests?: string;
}

export function requestsPath(options: RequestsOptions): string {
  return options.requests ?? join(options.work, "requests.json");
}

/** Undefined without the file. One that the caller named must exist. */
export function openRequests(options: RequestsOptions): RequestsFile | undefined {
  const path = requestsPath(options);
  if (existsSync(path)) return new RequestsFile(path);
  if (options.requests === undefined) return undefined;
  throw new InputError(`${path} does not exist. Check the path, or write the file like ${SHAPE}`);
}

/** requests.json, which may be a planet's, so it is never held whole. */
export class RequestsFile {
  /** What came through a pipe, which can be read only once. */
  private piped?: Buffer[];

  constructor(readonly path: string) {}

  /** Throws at the first mistake. A name counts each time that it is requested. */
  async check(warn: (text: string) => void, signal?: AbortSignal): Promise<CommonsAmounts> {
    const counts = { categories: 0, commons: 0, files: 0 };
    let strangers = 0;
    let firstStranger: string | undefined;
    const parser = new RequestsParser(this.path, {
      onIdentity(typed) {
        const identity = tidyIdentity(typed);
        if (IDENTITY.test(identity)) return;
        firstStranger ??= identity;
        strangers++;
      },
      onName: (list) => counts[list]++,
    });
    for await (const bytes of this.chunks()) {
      signal?.throwIfAborted();
      parser.write(bytes);
    }
    parser.end();
    if (strangers > 0) {
      const others = strangers > 1 ? ` and ${counted(strangers - 1, "other")}` : "";
      warn(
        `${this.path}, key "${firstStranger}"${others}: not an identity such as Q42 or wiki-de-123, ` +
          "so what it requests will not be in any shard.",
      );
    }
    const { categories, commons, files } = counts;
    return { categories, descriptions: commons + files, files };
  }

  /**
   * The requests, in batches that are large and sorted by key. In the file's order, nearly every request
   * would make the catalog rewrite a page of its index.
   */
  async *read(batchSize = BATCH_REQUESTS): AsyncIterable<Request[]> {
    const batch: Request[] = [];
    let identity = "";
    const parser = new RequestsParser(this.path, {
      onIdentity(typed) {
        identity = tidyIdentity(typed);
      },
      onName: (list, name) => batch.push(...requestsOf(identity, list, name)),
    });
    for await (const bytes of this.chunks()) {
      parser.write(bytes);
      if (batch.length >= batchSize) yield batch.splice(0).sort(byKey);
    }
    parser.end();
    yield batch.sort(byKey);
  }

  private async *chunks(): AsyncIterable<Buffer> {
    if (this.piped) return yield* this.piped;
    try {
      const stats = statSync(this.path);
      this.requireWithinLimit(stats.size);
      if (stats.isFile()) return yield* createReadStream(this.path);
      const piped: Buffer[] = [];
      let size = 0;
      for await (const bytes of createReadStream(this.path)) {
        size += bytes.length;
        this.requireWithinLimit(size);
        piped.push(bytes);
        yield bytes;
      }
      this.piped = piped;
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(
        `Cannot read ${this.path} (${messageOf(error)}). Check the path and its permissions.`,
      );
    }
  }

  private requireWithinLimit(size: number): void {
    if (size <= MAX_FILE_BYTES) return;
    throw new InputError(
      `${this.path} is larger than the limit of ${formatBytes(MAX_FILE_BYTES)}. ` +
        "Split it, and run wiki commons once for each part. The results accumulate.",
    );
  }
}

/** The sort is stable, so a photo's description stays before it. */
function byKey(a: Request, b: Request): number {
  return a.key < b.key ? -1 : Number(a.key > b.key);
}

function requestsOf(identity: string, list: ListName, name: string): Request[] {
  if (list === "files") return photoRequests(identity, name);
  if (list === "commons") return [{ identity, kind: "commons", key: fileKey(name) }];
  return [{ identity, kind: "category", key: categoryKey(name) }];
}
