import { existsSync } from "node:fs";
import type { Cache } from "../cache/cache.js";
import { fingerprintOf, probeOf } from "../inputs/file-identity.js";
import type { InputFile } from "../inputs/inputs-file.js";
import { compareWithPin, type Likeness, type Pin } from "../inputs/pins.js";
import { sha256OfFile } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { dropScans, readingOf } from "./checkpoints.js";
import type { StepContext } from "./context.js";
import { identifying, listPins, rememberDigest, savePin, statedFor } from "./pin-store.js";
import type { Changed, JobView } from "./step.js";

/** A file was touched while it was read, and may still be the same. The driver plans the step again. */
export class InputTouched extends InputError {}

/** An input that has been accepted for a step. */
export class PinnedInput {
  private hashing?: Promise<string>;

  constructor(
    private readonly context: StepContext,
    private readonly pin: Pin,
    private readonly options: { isTrusted: boolean; cache?: Cache; owner?: string },
  ) {}

  get role(): string {
    return this.pin.role;
  }

  get path(): string {
    return this.pin.path;
  }

  get probe(): string {
    return this.pin.probe;
  }

  /** False for a dump that was read by an earlier call and has been removed since. */
  get isOnDisk(): boolean {
    return existsSync(this.path);
  }

  /** The SHA-256. The first call starts the hash; it runs beside whatever the step does meanwhile. */
  digest(): Promise<string> {
    this.hashing ??= this.hash();
    return this.hashing;
  }

  /**
   * Call it before committing anything that was read. Even a file that has its old bytes again may have had
   * others meanwhile, so that reading is dropped, and a new plan finds out which file this now is.
   */
  async requireUntouched(): Promise<void> {
    if (fingerprintOf(this.path) === this.pin.fingerprint) return;
    const message = `${this.path} changed while it was being read. When it is complete, run the same command again.`;
    throw (await probeOf(this.path)) === this.probe ? new InputTouched(message) : new InputError(message);
  }

  /** Lets another file take its place, unless it is another step's input. */
  markDamaged(): void {
    const { catalog, step } = this.context;
    if (this.options.owner) return;
    savePin(catalog, step, Object.assign(this.pin, { damaged: 1 }));
  }

  private async hash(): Promise<string> {
    const { context, pin } = this;
    if (pin.sha256 === null) {
      const digest = await sha256OfFile(pin.path, context.signal);
      await this.requireUntouched();
      context.signal.throwIfAborted();
      rememberDigest(context.catalog, pin.fingerprint, digest);
      savePin(context.catalog, context.step, Object.assign(pin, { sha256: digest }));
    }
    if (!this.options.isTrusted) await this.options.cache?.storeDigest(pin.fingerprint, pin.sha256 as string);
    return pin.sha256 as string;
  }
}

interface Compared {
  file: InputFile;
  pin: Pin;
  earlier?: Pin;
  likeness: Likeness;
}

/** A step's files, by role, held against those that it began with. A plan makes it, and its run pins it. */
export class InputComparison<Role extends string = string> {
  private constructor(
    private readonly step: string,
    private readonly compared: Compared[],
    /** The roles of which something was read that no longer holds. */
    readonly replaced: Role[],
    private readonly earlierCount: number,
    private readonly cache?: Cache,
  ) {}

  static async of<Role extends string>(
    job: JobView,
    files: Record<Role, InputFile>,
    cache?: Cache,
    /** The roles whose pins the step is about to drop. */
    isUnpinned?: (role: string) => boolean,
  ): Promise<InputComparison<Role>> {
    const earlierPins = new Map(listPins(job.catalog, job.step).map((pin) => [pin.role, pin]));
    const compared: Compared[] = [];
    const replaced: Role[] = [];
    for (const [role, file] of Object.entries(files) as [Role, InputFile][]) {
      const earlier = isUnpinned?.(role) ? undefined : earlierPins.get(role);
      const entry = {
        file,
        earlier,
        ...(await compareWithPin(identifying(job, cache), role, file, earlier)),
      };
      compared.push(entry);
      const reading = readingOf(job.catalog, job.step, role);
      const isStale = entry.likeness === "replaced" ? reading !== "none" : mayHideDamage(entry, reading);
      if (isStale) replaced.push(role);
    }
    return new InputComparison(job.step, compared, replaced, earlierPins.size, cache);
  }

  /** The refusal for the first file that is another input. A new role is no change. */
  get changed(): Changed | undefined {
    const entry = this.compared.find(({ likeness }) => likeness === "changed");
    if (!entry?.earlier) return undefined;
    const { file, earlier } = entry;
    const place = file.namedAt ? `${file.namedAt}: the` : "The";
    const was = earlier.path === file.path ? "" : ` (${earlier.path})`;
    return {
      state: "changed",
      input: earlier.role,
      problem:
        `${place} input "${earlier.role}" has changed: ` +
        `${file.path} is not the file that ${this.step} began with${was}.`,
      remedy: "Restore the earlier file, or add --restart to start again with the new one.",
    };
  }

  /** Whether each file is the one that the step began with, and none is new. */
  get isAllSame(): boolean {
    return this.compared.every(({ earlier, likeness }) => earlier && likeness === "same");
  }

  /** The same, and the step began with no further one. */
  get isSameSet(): boolean {
    return this.isAllSame && this.compared.length === this.earlierCount;
  }

  pinOf(role: Role): Pin {
    return (this.compared.find(({ pin }) => pin.role === role) as Compared).pin;
  }

  /**
   * Makes these the step's inputs, and starts the hashes that are still needed. `forget` drops what was
   * derived from a replaced file, for a step that does not start over as a whole.
   */
  pin(context: StepContext, forget?: (role: Role) => void): Record<Role, PinnedInput> {
    const { catalog, step } = context;
    catalog.transaction(() => {
      for (const role of this.replaced) {
        dropScans(catalog, step, role);
        forget?.(role);
      }
      for (const { file, pin } of this.compared) {
        savePin(catalog, step, pin);
        if (file.sha256) statedFor(file.sha256).set(catalog, pin.fingerprint);
        else if (pin.sha256) rememberDigest(catalog, pin.fingerprint, pin.sha256);
      }
    });
    const inputs = this.compared.map(
      ({ pin, file }) =>
        new PinnedInput(context, pin, { isTrusted: file.sha256 !== undefined, cache: this.cache }),
    );
    void hashInTurn(inputs);
    return Object.fromEntries(inputs.map((input) => [input.role, input])) as Record<Role, PinnedInput>;
  }
}

/** A trusted digest calls two files the same even when the first was a bad download. */
function mayHideDamage({ file, pin, earlier }: Compared, reading: ReturnType<typeof readingOf>): boolean {
  if (!file.sha256 || !earlier || pin.fingerprint === earlier.fingerprint) return false;
  return reading === "unchecked";
}

/** One at a time, to spare the disk. A hash that fails here fails again where its digest is awaited. */
async function hashInTurn(inputs: PinnedInput[]): Promise<void> {
  for (const input of inputs) await input.digest().catch(() => {});
}
