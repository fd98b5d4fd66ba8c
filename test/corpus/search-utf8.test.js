import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeUtf8, encodeUtf8 } from "../../dist/corpus/search/prepare-worker.js";

test("texts of any length are encoded and decoded as Buffer does it, broken ones too", () => {
  for (const piece of ["", "plain", "\ufeffä–東😀", "lone \ud800"]) {
    for (const text of [1, 1000, 100_000].map((times) => piece.repeat(times))) {
      const bytes = encodeUtf8(text);
      encodeUtf8("the next text");
      assert.ok(bytes.equals(Buffer.from(text)), piece);
      for (const part of [bytes, bytes.subarray(1, -1)])
        assert.ok(decodeUtf8(part) === part.toString(), piece);
    }
  }
});
