import { gunzipSync } from "node:zlib";
import { codeOf } from "../system/errors.js";
import { RetryableFailure } from "./failures.js";
import type { HttpResponse } from "./transport.js";

const MAX_BODY_BYTES = 32 * 2 ** 20;

/** Takes a body into memory, within the limit. `onBytes` is awaited with the bytes so far. */
export async function wholeBody(
  { header, body }: HttpResponse<AsyncIterable<Buffer>>,
  onBytes?: (bytes: number) => Promise<void>,
): Promise<Buffer> {
  const declared = Number(header("content-length") ?? 0);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (Math.max(bytes, declared) > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
    await onBytes?.(bytes);
  }
  const whole = Buffer.concat(chunks);
  return header("content-encoding")?.toLowerCase() === "gzip" ? inflated(whole) : whole;
}

function inflated(packed: Buffer): Buffer {
  try {
    return gunzipSync(packed, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    throw codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? tooLarge() : error;
  }
}

function tooLarge(): RetryableFailure {
  const limit = `${MAX_BODY_BYTES / 2 ** 20} MiB`;
  return new RetryableFailure("too_large", `The answer is larger than the limit of ${limit}.`, true);
}
