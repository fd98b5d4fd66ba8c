import { readFile } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { asBuffer, uint32sOf } from "./bytes.js";
import { InputError, refuseNewerFormat } from "./errors.js";
import { headOfFile, writeAtomically } from "./files.js";

const FORMAT_LINE = /^wiki-shards ([\w-]+) (\d+)\n/;
const HEAD_BYTES = 100;

/** A side file's name and version, which are its first line. */
export interface FileFormat {
  name: string;
  version: number;
  /** The step that writes it. */
  step: string;
}

export function formatLine({ name, version }: FileFormat): Buffer {
  return Buffer.from(`wiki-shards ${name} ${version}\n`);
}

/** A side file that is of no use. Where its dumps are at hand, it is made again. */
export class SideFileDamage extends InputError {
  /** A clause that names the file. */
  readonly fault: string;

  constructor(
    readonly path: string,
    { step }: FileFormat,
    what = "is damaged",
  ) {
    super(
      `${path} ${what}. Restore it from a copy, or run wiki ${step} with --restart, which needs the dumps.`,
    );
    this.fault = `${path} ${what}`;
  }
}

export function damagedSideFile(path: string, format: FileFormat): InputError {
  return new SideFileDamage(path, format);
}

/** Returns the file's version, unless it is newer than the format's. */
export function checkFormatLine(path: string, head: Buffer, format: FileFormat): number {
  const [, name, digits] = FORMAT_LINE.exec(head.toString("latin1", 0, HEAD_BYTES)) ?? [];
  if (name !== format.name || Number(digits) < 1) throw new SideFileDamage(path, format);
  const version = Number(digits);
  refuseNewerFormat(path, version, format.version);
  return version;
}

/** The version in a side file's first line, or 0 without one. */
export function versionOfFile(path: string): number {
  return Number(FORMAT_LINE.exec(headOfFile(path, HEAD_BYTES).toString("latin1"))?.[2] ?? 0);
}

/** Writes a format line, a checksum and the numbers. */
export async function writeNumbers(path: string, format: FileFormat, numbers: Uint32Array): Promise<void> {
  await writeAtomically(path, [
    formatLine(format),
    asBuffer(Uint32Array.of(crc32(asBuffer(numbers)))),
    asBuffer(numbers),
  ]);
}

export async function readNumbers(
  path: string,
  format: FileFormat,
): Promise<{ version: number; numbers: Uint32Array }> {
  const bytes = await readFile(path);
  const version = checkFormatLine(path, bytes, format);
  const start = formatLine({ ...format, version }).length + 4;
  if (bytes.length < start || crc32(bytes.subarray(start)) !== bytes.readUInt32LE(start - 4))
    throw new SideFileDamage(path, format);
  return { version, numbers: uint32sOf(bytes.subarray(start)) };
}
