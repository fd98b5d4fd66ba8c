import { stat } from "node:fs/promises";
import { InputError } from "../system/errors.js";
import { readRange } from "../system/files.js";
import { checkBz2Ending, isStreamHeader } from "./bz2-edges.js";
import type { Compression, Dump } from "./dump.js";
import { readHead } from "./stream.js";
import { isTar } from "./tar.js";

const SNIFF_BYTES = 512;
/** Tests set it low, to get many segments from a small dump. */
const SEGMENT_BYTES = 2 * 2 ** 20;

/** Formats that turn up in place of a dump, by their first bytes in hex. */
const STRANGERS: [string, string][] = [
  ["28b52ffd", "zstd"],
  ["fd377a585a00", "xz"],
  ["377abcaf271c", "7z"],
  ["504b0304", "zip"],
  ["1f8b", "gzip inside another compression"],
  ["425a68", "bz2 inside another compression"],
];

function strangerIn(head: Buffer): string | undefined {
  const format = STRANGERS.find(([magic]) => head.toString("hex").startsWith(magic))?.[1];
  if (format) return `${format}. Use the .bz2 or .gz file, or recompress this one`;
  if (head.includes("OSMHeader"))
    return "an OpenStreetMap extract. Check that each file is given under the right key or option";
  if (/^\s*<(!doctype html|html|head|body)/i.test(new TextDecoder().decode(head))) {
    return "an HTML page, probably an error page saved by the download. Download the dump again";
  }
  return undefined;
}

/** Finds a dump's format by its first bytes. `plain` allows one that is neither compressed nor a tar. */
export async function openDump(path: string, { plain = false } = {}): Promise<Dump> {
  const status = await stat(path);
  if (!status.isFile())
    throw new InputError(`${path} is not a regular file. Give the path of the dump itself.`);
  const first = await readRange(path, 0, SNIFF_BYTES);
  const compression: Compression = isStreamHeader(first, 0)
    ? "bz2"
    : first[0] === 0x1f && first[1] === 0x8b
      ? "gzip"
      : "none";
  const dump: Dump = {
    path,
    size: status.size,
    compression,
    segmentBytes: Number(process.env.WIKI_SEGMENT_BYTES) || SEGMENT_BYTES,
    falseEdges: new Set(),
    isTar: false,
  };
  const head = await readHead(dump, SNIFF_BYTES);
  // A download that has only reserved its space is all zeros, like a tar without members.
  if (isTar(head) && (head[0] !== 0 || compression !== "none" || dump.size <= 10240))
    return { ...dump, isTar: true };
  if (head.length === 0) throw new InputError(`${path} is empty. Download the dump again.`);
  const stranger = strangerIn(head);
  if (stranger) throw new InputError(`${path} is not a dump that wiki reads: it seems to be ${stranger}.`);
  if (compression === "none" && (!plain || head.includes(0))) {
    const seems = head.includes(0) ? "binary data of another kind" : "plain text";
    throw new InputError(
      `${path} is not bz2, gzip or tar: it seems to be ${seems}. ` +
        "Use the dump as it was downloaded, or gzip it.",
    );
  }
  return dump;
}

/** For work that has no use for part of a dump: also refuses one that can be seen at once to be cut short. */
export async function openWholeDump(path: string): Promise<Dump> {
  const dump = await openDump(path);
  if (dump.compression === "bz2") await checkBz2Ending(dump);
  return dump;
}
