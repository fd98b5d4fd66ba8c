import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { summaryOf } from "../../dist/model/text/summary.js";
import { wikipediaLanguage } from "../../dist/model/wikipedias.js";

const SOURCE = new URL("../../src/", import.meta.url);
/** A text, a list of texts or an object without others in it. */
const TABLE =
  /"[^"\n]*"|`[^`]*`|\[(?:\s*"[^"\n]*",?)+\s*\]|\{(?:\s*"?[a-z-]+"?: [^{}\n]*\n?)+\s*\}|\(\?:[a-z|-]+\)/g;

/** The lists in a source file that are nearly all codes of Wikipedias. */
function languageTables(source) {
  return [...source.matchAll(TABLE)]
    .map(([table]) => table.match(/[\p{L}\d_-]+/gu) ?? [])
    .filter((words) => words.length >= 3 && words.filter(wikipediaLanguage).length >= 0.8 * words.length);
}

test("no table has a Wikipedia only under a name that jobs do not use, as als for gsw", () => {
  const tables = readdirSync(SOURCE, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .flatMap((name) =>
      languageTables(readFileSync(new URL(name, SOURCE), "utf8")).map((codes) => ({ name, codes })),
    );
  for (const known of ["sentences.ts", "safe-html.ts", "link-rules.ts", "form-rule.ts", "variants.ts"]) {
    assert.ok(
      tables.some(({ name }) => name.endsWith(known)),
      `the table of ${known} is found`,
    );
  }
  const unreachable = tables.flatMap(({ name, codes }) =>
    codes
      .filter(
        (code) => !codes.includes(code === code.toLowerCase() ? (wikipediaLanguage(code) ?? code) : code),
      )
      .map((code) => `${name}: ${code}`),
  );
  assert.deepEqual(unreachable, []);
});

test("a summary does not end at an ordinal number, by whichever code its Wikipedia is named", () => {
  const first = `Orle isch e Dorf${" im Tal".repeat(60)}.`;
  const prose = `<p>${first} Es isch am 3. Mai 1901${" und spöter".repeat(20)} gründet worde.</p>`;
  for (const typed of ["de", "als", "gsw", "no", "nb", "nn", "fiu-vro", "ksh", "hsb", "se"]) {
    assert.equal(summaryOf(prose, wikipediaLanguage(typed)), first, typed);
  }
});
