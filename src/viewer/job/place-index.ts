import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explained, messageOf, WikiError } from "../../system/errors.js";
import { isWritable } from "../../system/sqlite.js";
import type { Catalog } from "../../work/catalog.js";
import { holderOf } from "../../work/lock.js";
import { getStep } from "../../work/steps.js";
import { Atlas } from "../atlas.js";
import { basisIn, basisOf, INDEX_FILE, writeIndex } from "./index-file.js";

/** Keeps the index of a job's places current. One that a step outdates serves on until the next is made. */
export class PlaceIndex {
  atlas: Atlas | undefined;
  /** From 0 to 1, while one is being made. */
  progress?: number;
  /** Why the last one could not be made. It is tried again when the job has changed. */
  failure?: { basis: string; message: string };
  private making?: Promise<void>;
  private temporaryFolder?: string;
  private readonly stop = new AbortController();

  constructor(private readonly work: string) {}

  follow(catalog: Catalog): void {
    // Until import ends, the catalog lacks the indexes that lead from a subject to its objects. The places of
    // an earlier import could not be opened.
    if (!getStep(catalog, "import")?.done) {
      this.serve(undefined);
      return;
    }
    const basis = basisOf(catalog);
    const isCurrent = this.atlas !== undefined && basisIn(this.atlas) === basis;
    if (this.making || isCurrent || this.failure?.basis === basis || this.takeStored(basis)) return;
    const isChanging = ["subjects", "import", "articles"].includes(holderOf(this.work)?.step ?? "");
    if (this.atlas && isChanging) return;
    this.failure = undefined;
    this.progress = 0;
    this.making = this.make()
      .catch((error) => {
        this.failure = { basis, message: messageOf(explained(error, this.work)) };
      })
      .finally(() => {
        this.making = this.progress = undefined;
      });
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.making;
    this.atlas?.close();
    if (this.temporaryFolder) rmSync(this.temporaryFolder, { recursive: true, force: true });
  }

  private async make(): Promise<void> {
    if (!isWritable(this.work)) this.temporaryFolder ??= mkdtempSync(join(tmpdir(), "wiki-view-"));
    const path = join(this.temporaryFolder ?? this.work, INDEX_FILE);
    await writeIndex(this.work, path, this.stop.signal, (share) => {
      this.progress = share;
    });
    this.serve(new Atlas(path));
  }

  private serve(atlas: Atlas | undefined): void {
    this.atlas?.close();
    this.atlas = atlas;
  }

  /** That of an earlier viewer, or of one beside this. False if it is absent, outdated or damaged. */
  private takeStored(basis: string): boolean {
    try {
      const stored = new Atlas(join(this.work, INDEX_FILE));
      const isCurrent = basisIn(stored) === basis;
      if (isCurrent) this.serve(stored);
      else stored.close();
      return isCurrent;
    } catch (error) {
      if (error instanceof WikiError) return false;
      throw error;
    }
  }
}
