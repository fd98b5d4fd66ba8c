// Selects among a job's subjects as `wiki articles` does, and takes the selection back: node selecting.js WORK
import { unwantArticles } from "../dist/catalog/pages.js";
import { clearSelected, listSelected, noteArea } from "../dist/catalog/selection.js";
import { checkedRules } from "../dist/places/choice.js";
import { Chooser } from "../dist/steps/articles/selection.js";
import { Catalog } from "../dist/work/catalog.js";
import { StepContext } from "../dist/work/context.js";

const [work] = process.argv.slice(2);
const catalog = Catalog.openForWriting(work);
// An ellipse of 10,000 corners around most of the generated towns.
const angles = Array.from({ length: 10_000 }, (_, at) => (at * Math.PI) / 5000);
const ring = angles.flatMap((angle) => [-10 + 50 * Math.cos(angle), 40 + 25 * Math.sin(angle)]);
try {
  noteArea(catalog, { digest: "ellipse", shape: { polygons: [[ring]] } });
  const context = new StepContext("articles", catalog, { work, reserve: 0 });
  await new Chooser(checkedRules({ kinds: ["sights", "land"] })).select(context, true);
  console.log(JSON.stringify({ selected: listSelected(catalog).length }));
} finally {
  noteArea(catalog);
  clearSelected(catalog);
  unwantArticles(catalog);
  catalog.close();
}
