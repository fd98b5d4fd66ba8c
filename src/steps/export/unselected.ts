// Says when an export's rules ask for places that a job has not selected, and how to get them.
import { AREA_SHAPE, isSelected, RULES } from "../../catalog/selection.js";
import { Area, type AreaShape } from "../../model/area.js";
import { centreOf, widthOf } from "../../model/extents.js";
import type { Point } from "../../model/subject.js";
import { counted } from "../../model/units.js";
import type { Choice } from "../../places/choice.js";
import { choosePlaces } from "../../places/job-pool.js";
import type { Kind } from "../../places/kind-list.js";
import { shellWord } from "../../system/shell.js";
import type { Job } from "../../work/job.js";
import type { Request } from "./request.js";

/** An area is probed on a grid with this many cells a side. */
const PROBES = 64;

export async function warnOfUnselected(job: Job, { choice, areaFlags }: Request): Promise<void> {
  const { catalog, report } = job;
  const own = RULES.get(catalog);
  if (!own) return;
  const run = `wiki run --work ${shellWord(catalog.work)}`;
  const area = AREA_SHAPE.get(catalog);
  const asked = choice.bbox && areaFlags.startsWith("--area=") ? { box: choice.bbox } : choice.area;
  const isBeyond = area && asked && areaFlags !== "" && reachesBeyond(asked, area);
  // A rule that the export does not have is as the job has it.
  const kinds = own.kinds && ([...new Set([...own.kinds, ...(choice.kinds ?? [])])].sort() as Kind[]);
  const minRank = own.minRank && Math.min(own.minRank, choice.minRank ?? 1);
  const flags = [
    isBeyond && areaFlags,
    kinds?.length !== own.kinds?.length && `--kinds ${kinds?.join()}`,
    minRank !== own.minRank && `--min-rank ${minRank}`,
  ].filter(Boolean);
  const whole: Choice = { kinds: own.kinds as Kind[], minRank: own.minRank, top: own.top, area };
  const wished = {
    ...whole,
    ...Object.fromEntries(Object.entries(choice).filter(([, rule]) => rule !== undefined)),
  };
  const isSame = JSON.stringify({ ...wished, bbox: undefined }) === JSON.stringify(whole);
  if (flags.length === 0 && (own.top === undefined || isSame)) return;

  const { identities } = await choosePlaces(job, wished);
  const lacking = new Set(identities.filter((identity) => !isSelected(catalog, identity)));
  if (own.top !== undefined) {
    const widened = await choosePlaces(job, { kinds, minRank, area });
    const top = 1 + widened.identities.findLastIndex((id) => lacking.has(id) || isSelected(catalog, id));
    if (top > own.top) flags.push(`--top ${top}`);
  }
  if (flags.length === 0 || (lacking.size === 0 && !isBeyond)) return;
  const what = isBeyond ? "places outside the job's area" : counted(lacking.size, "more place");
  report.warn(
    `The export's filters match ${what} that ${catalog.work} has not selected, so the file is incomplete. ` +
      `To get the rest, run: ${run} ${flags.join(" ")}`,
  );
}

/** The job knows nothing of what lies outside its area, so only the shapes can tell. */
function reachesBeyond(asked: AreaShape, had: AreaShape): boolean {
  const isSame = (part: keyof AreaShape): boolean =>
    JSON.stringify(asked[part]) === JSON.stringify(had[part]);
  if (isSame("box") && isSame("polygons") && isSame("lines")) return (asked.within ?? 0) > (had.within ?? 0);
  const [wanted, held] = [new Area(asked), new Area(had)];
  const bounds = wanted.bounds();
  const cells = wanted.cover(Math.max(widthOf(bounds), bounds[3] - bounds[1], 1e-6) / PROBES);
  const nodes = [asked.box ?? [], ...(asked.polygons?.flat() ?? []), ...(asked.lines ?? [])].flatMap((path) =>
    path.flatMap((lon, at): Point[] => (at % 2 === 0 ? [[lon, path[at + 1]]] : [])),
  );
  return [...cells.map(centreOf), ...nodes].some((point) => wanted.contains(point) && !held.contains(point));
}
