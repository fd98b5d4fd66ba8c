import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FULL_CONTENTS } from "../../dist/model/item.js";
import {
  contentsLine,
  halves,
  TRAILER_BYTES,
  withChecksum,
} from "../../dist/sources/wikidata/index-frame.js";
import { ItemIndex } from "../../dist/sources/wikidata/item-index.js";
import { scratch } from "./wiki.js";

/** An index of these frames, which is closed when the test ends. */
export function openIndex(context, frames, version = 3, contents = FULL_CONTENTS) {
  const path = join(scratch(), "wikidata.index");
  const body = Buffer.concat([
    Buffer.from(`wiki-shards wikidata-index ${version}\n`),
    version < 3 ? Buffer.alloc(0) : contentsLine(contents),
    frames,
  ]);
  writeFileSync(path, Buffer.concat([body, withChecksum([0, ...halves(body.length + TRAILER_BYTES)])]));
  const index = new ItemIndex(path);
  context.after(() => index.close());
  return index;
}
