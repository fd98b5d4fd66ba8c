import { createHash } from "node:crypto";
import type { FileFact, ImageInfo } from "../../model/fact-types.js";
import { excerpt, type Outcome, RetryableFailure } from "../../net/failures.js";
import { THUMBNAIL_WIDTH } from "./file-pages.js";

/** Where a file's picture comes from. */
export type Source = Pick<FileFact["asset"], "url" | "input">;

/** The standard widths below ours that still show something. Wikimedia makes no others. */
export const SMALLER_WIDTHS = [330, 250, 120];

interface Format {
  mime: string;
  /** Tests the first bytes, as Latin-1. */
  start: RegExp;
  isWhole(bytes: Buffer): boolean;
}

/** A thumbnail may be any of these, whatever the file's own type. */
const FORMATS: Format[] = [
  // Some encoders pad a JPEG after its end marker.
  {
    mime: "image/jpeg",
    start: /^\xff\xd8\xff/,
    isWhole: (bytes) => bytes.subarray(-64).includes("ffd9", 0, "hex"),
  },
  { mime: "image/png", start: /^\x89PNG\r\n/, isWhole: (bytes) => bytes.subarray(-8, -4).includes("IEND") },
  { mime: "image/gif", start: /^GIF8[79]a/, isWhole: (bytes) => bytes.at(-2) === 0 && bytes.at(-1) === 0x3b },
  {
    mime: "image/webp",
    start: /^RIFF.{4}WEBP/s,
    isWhole: (bytes) => bytes.length >= bytes.readUInt32LE(4) + 8,
  },
];

/** `wanted` is the width that the API was asked for. */
export function sourceOf(info: ImageInfo, wanted = THUMBNAIL_WIDTH): Outcome<Source> {
  const { url, thumburl, thumberror, width = 0, mime } = info;
  if (thumberror !== undefined)
    return new RetryableFailure(
      "no_thumbnail",
      `The server cannot make a thumbnail: ${excerpt(String(thumberror))}`,
    );
  // A narrow SVG or TIFF still has a thumbnail, and only that can be shown.
  if (width > 0 && width <= wanted && FORMATS.some((format) => format.mime === mime))
    return { url, input: "original" };
  // For what it cannot scale, MediaWiki gives the whole original or an icon of the file's type as the
  // thumbnail.
  if (thumburl && pathOf(thumburl) !== pathOf(url) && !thumburl.includes("/file-type-icons/"))
    return { url: thumburl, input: `thumbnail${wanted}` };
  return new RetryableFailure("no_thumbnail", `The server offers no thumbnail of this file (${mime}).`);
}

/** The width of a thumbnail that was taken in place of an original. */
export function smallerWidthOf({ input }: Source): number | undefined {
  return SMALLER_WIDTHS.find((width) => input === `thumbnail${width}`);
}

function pathOf(url: string): string {
  return url.replace(/^(?:https?:)?\/\/[^/]*|\?.*/g, "");
}

/** Why these bytes are not the picture that was asked for. */
export function pictureFault(bytes: Buffer, { input }: Source, sha1: string): RetryableFailure | undefined {
  const start = bytes.toString("latin1", 0, 16);
  const format = FORMATS.find((format) => format.start.test(start));
  if (!format)
    return new RetryableFailure("not_an_image", "The download is not a JPEG, PNG, GIF or WebP image.");
  if (input !== "original")
    return format.isWhole(bytes)
      ? undefined
      : new RetryableFailure("cut_short", "The thumbnail is cut short.");
  const isRight = createHash("sha1").update(bytes).digest("hex") === sha1;
  return isRight
    ? undefined
    : new RetryableFailure(
        "wrong_sha1",
        "The download does not have the SHA-1 that the API gives for the file.",
      );
}
