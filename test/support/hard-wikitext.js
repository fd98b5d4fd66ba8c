const repeated = (piece) => (count) => piece.repeat(count);
const nested = (open, close) => (count) => open.repeat(count) + close.repeat(count);
/** Out of their canonical order, so that normalizing has to sort them. */
const marks = repeated("\u0301\u0323");

/**
 * Wikitext on which a parser that backtracks, rescans or recurses takes quadratic time or overflows its
 * stack.
 */
export const HARD_INPUTS = {
  ...Object.fromEntries(
    [
      "{{",
      "[[",
      "{{a|",
      "[[a|",
      "[http://a ",
      "<ref>",
      "<b ",
      "<b <!---->",
      "<!--",
      "''",
      "''a'''",
      "{|\n",
      "*",
      "=",
      "<ul>",
      "http://",
      " ",
      "( {{a}}, ",
      "({{a}}-",
      "<sup>",
      "a<sup>2</sup>",
      '<b style="display:none">',
      "-{",
      "-{zh:a;",
      "{{convert|1|m}}",
    ].map((piece) => [piece.replace("\n", "⏎"), repeated(piece)]),
  ),
  "nested templates": nested("{{nowrap|", "}}"),
  "nested rules": nested("{{nihongo|{{zh|s=a|t={{date|", "}}}}}}"),
  "nested variants": nested("-{zh:", "}-"),
  "nested brackets": (count) => `${"(".repeat(count)}{{a}}${")".repeat(count)}`,
  "nested hidden tags": nested('<b style="display:none">', "</b>"),
  "a style": (count) => `<b ${"style= display ".repeat(count)}>`,
  "a quantity": (count) => `{{convert${"|1|to".repeat(count)}|1|m}}{{unité|${"1".repeat(count)}}}`,
  "nested names": nested("{{", "a}}"),
  "nested links": nested("[[a|", "]]"),
  "nested targets": nested("[[ ", "]]"),
  "nested external links": nested("[http://a ", "]"),
  "nested tags": nested("<ref><poem>", "</poem></ref>"),
  "nested tables": nested("{|\n|\n**a\n", "|}\n"),
  "nested HTML": nested("<table><td>", "</table>"),
  "links closed by braces": nested("[[a|", "}}"),
  "a link's trail": (count) => `[[a]]ж${"a".repeat(count)}`,
  "a link's prefix": (count) => `[[aa${"-a".repeat(count)}:x]]`,
  "a link's own prefixes": (count) => `[[${"en:".repeat(count)}x]]`,
  "an image's option": (count) => `[[File:A.jpg|ж${"a".repeat(count)}=b]]`,
  "marks in a target": (count) => `[[a${marks(count)}]]`,
  "marks in a fragment": (count) => `[[a#b${marks(count)}]]`,
  "marks in a URL": (count) => `[https://en.wikipedia.org/wiki/a${marks(count)} b]`,
  "marks in a template's name": (count) => `{{a${marks(count)}}}`,
  "marks in a name": (count) => `{{infobox|name=a${marks(count)}}}'''a${marks(count)}'''`,
  parameters: (count) => `{{ubl${"|a".repeat(count)}}}`,
  cells: (count) => `{|\n!${"a!!b||".repeat(count)}\n|}`,
  "spaces in a line": (count) => `${" ".repeat(count)}a|${" ".repeat(count)}b`,
  "a formula": (count) => `<math>${"^{a".repeat(count)}</math>`,
  "a cell's attributes": (count) => `{|\n|colspan${" ".repeat(count)}=${" ".repeat(count)}x|a\n|}`,
};

/** Gives a function that reads a text as every command does, and folds it as a title. */
export async function pageReading() {
  const paths = [
    ...["wikitext/wiki", "wikitext/parse", "aliases/reader", "search/page-text"],
    ...[
      "tables/page-rows",
      "tables/row-writer",
      "tables/staging",
      "../model/folding",
      "../model/search-folding",
    ],
  ];
  const modules = await Promise.all(paths.map((path) => import(`../../dist/corpus/${path}.js`)));
  const {
    Wiki,
    parseWikitext,
    NameFinder,
    PageText,
    PageRows,
    RowWriter,
    forEachTable,
    lookupKey,
    foldedForms,
  } = Object.assign({}, ...modules);
  const wiki = new Wiki({ language: "en", base: "https://en.wikipedia.org/", namespaces: [] }, "en");
  return (text) => {
    const page = { id: 1, title: "A", namespace: 0, revision: { id: 1 }, text: Buffer.from(text) };
    try {
      new PageRows(
        forEachTable(() => new RowWriter()),
        wiki,
      ).add(page);
    } catch (error) {
      // Nesting can take a page's rows past their limit, which is an answer too.
      if (error.reason !== "too_long") throw error;
    }
    new NameFinder(wiki).find(parseWikitext(text)[0]);
    new PageText(wiki, false).of(text);
    return [lookupKey(text), foldedForms(text)];
  };
}
