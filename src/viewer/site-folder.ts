// The folder of a site. Its owner may keep other files beside the page, and they are never touched.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  opendirSync,
  readdirSync,
  readFileSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { InputError, refuseNewerFormat } from "../system/errors.js";
import { isRunning, targetOfPartial, writeAtomically } from "../system/files.js";
import { checkOutputFolder } from "../system/output-file.js";
import { DATA_FOLDER, readDataPath } from "./paths.js";

/** Says that a folder is a site, and which of the files beside the data folder are the site's. */
const RECORD_FILE = "wiki-site.json";
const FORMAT = { format: "wiki-shards site", version: 1 };
const RECORD = z.object({
  format: z.literal(FORMAT.format),
  version: z.number(),
  files: z.array(z.string()),
});
/** A data folder that is being written or removed, with its writer's process id. */
const SPARE_FOLDER = new RegExp(`^\\.${DATA_FOLDER}\\.(\\d+)\\.(?:new|old)$`);
/** A file manager leaves these in any folder that it shows. */
const LITTER = /^(?:\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/;

type Write = (path: string, content: string | Uint8Array) => void;

/** A symbolic link is not one: what it leads to lies outside the site. */
const isRealFolder = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Without listing a large folder at once. */
function* filesUnder(root: string, folder = ""): Generator<string> {
  const entries = opendirSync(join(root, folder), { bufferSize: 1024 });
  try {
    for (let entry = entries.readSync(); entry; entry = entries.readSync()) {
      if (entry.isDirectory()) yield* filesUnder(root, `${folder}${entry.name}/`);
      else if (!LITTER.test(entry.name)) yield folder + entry.name;
    }
  } finally {
    entries.closeSync();
  }
}

export class SiteFolder {
  constructor(private readonly out: string) {}

  /**
   * `fill` writes the data under another name, so an earlier site stays whole until the new one is. After a kill,
   * the next call clears up.
   */
  async replace(
    page: Map<string, string | Uint8Array>,
    fill: (write: Write) => Promise<void>,
  ): Promise<void> {
    const names = [...page.keys()];
    const earlier = this.checkedFiles(names);
    const [data, fresh, old] = [
      DATA_FOLDER,
      ...["new", "old"].map((age) => `.${DATA_FOLDER}.${process.pid}.${age}`),
    ].map((name) => join(this.out, name));
    mkdirSync(this.out, { recursive: true });
    for (const spare of [fresh, old]) await removeFolder(spare);
    try {
      // Before the look at the others, so that of two writers at least one sees the other.
      mkdirSync(fresh);
      await this.removeAbandoned();
      const folders = new Set<string>();
      await fill((path, content) => {
        const target = fresh + path.slice(DATA_FOLDER.length);
        if (!folders.has(dirname(target))) mkdirSync(dirname(target), { recursive: true });
        folders.add(dirname(target));
        writeFileSync(target, content);
      });
      await this.record([...earlier, ...names]);
      if (existsSync(data)) renameSync(data, old);
      renameSync(fresh, data);
      for (const [name, content] of page) await writeAtomically(join(this.out, name), content);
      for (const name of earlier)
        if (!page.has(name)) await rm(join(this.out, basename(name)), { force: true });
      await this.record(names);
    } finally {
      for (const spare of [fresh, old]) await removeFolder(spare);
    }
  }

  private record(files: string[]): Promise<void> {
    const record = { ...FORMAT, files: [...new Set(files)] };
    return writeAtomically(join(this.out, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`);
  }

  /** Refuses a folder that another command is writing, since the page of one might end up with the other's data. */
  private async removeAbandoned(): Promise<void> {
    for (const name of readdirSync(this.out)) {
      const pid = Number(SPARE_FOLDER.exec(name)?.[1]);
      if (!pid || pid === process.pid) continue;
      const path = join(this.out, name);
      if (isRunning(pid))
        throw new InputError(
          `Process ${pid} is writing a site to ${this.out}. Wait for it. If it is not wiki site, remove ${path}.`,
        );
      await removeFolder(path);
    }
  }

  /** The files of the site that is there. Refuses a folder in which writing `names` would destroy something. */
  private checkedFiles(names: string[]): string[] {
    const { out } = this;
    checkOutputFolder(out);
    const present = existsSync(out) ? readdirSync(out) : [];
    const refuse = (what: string, remedy: string): never => {
      throw new InputError(`${out} contains ${what}, which wiki site did not write. ${remedy}.`);
    };
    if (!present.includes(RECORD_FILE)) {
      // Hidden files pass, so that a site can go into an empty clone of a repository.
      const isOther = (name: string): boolean =>
        !name.startsWith(".") && targetOfPartial(name) !== RECORD_FILE;
      const other = present.find((name) => isOther(name) && !LITTER.test(name));
      return other ? refuse(other, "Give --out an empty or new folder, or that of an earlier site") : [];
    }
    const files = this.recordedFiles() ?? refuse(`a ${RECORD_FILE}`, "Give --out an empty or new folder");
    const inTheWay = names.find((name) => present.includes(name) && !files.includes(name));
    if (inTheWay) refuse(inTheWay, "The site needs that name, so rename the file");
    if (present.includes(DATA_FOLDER) && !isRealFolder(join(out, DATA_FOLDER)))
      refuse(`a link or file named ${DATA_FOLDER}`, "The site needs that name, so rename it");
    for (const path of present.includes(DATA_FOLDER) ? filesUnder(join(out, DATA_FOLDER)) : [])
      if (!readDataPath(path))
        refuse(`${DATA_FOLDER}/${path}`, `Move it out of ${DATA_FOLDER}/, which is replaced`);
    return files;
  }

  private recordedFiles(): string[] | undefined {
    const path = join(this.out, RECORD_FILE);
    const text = readFileSync(path, "utf8");
    let record: z.infer<typeof RECORD>;
    try {
      record = RECORD.parse(JSON.parse(text));
    } catch {
      return undefined;
    }
    refuseNewerFormat(path, record.version, FORMAT.version);
    return record.files;
  }
}

/** File by file, because `rm` would hold the whole list in memory, and begin all removals at once. */
async function removeFolder(folder: string): Promise<void> {
  for (const path of isRealFolder(folder) ? filesUnder(folder) : []) unlinkSync(join(folder, path));
  await rm(folder, { recursive: true, force: true });
}
