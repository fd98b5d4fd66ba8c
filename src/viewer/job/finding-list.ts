// The findings of `wiki lint`, made once for each state of a job and kept in a temporary database.
import { setTimeout as sleep } from "node:timers/promises";
import { type CheckedObject, RULE_NAMES } from "../../inspect/lint/finding.js";
import { objectsWithFindings } from "../../inspect/lint/index.js";
import type { Box } from "../../model/grid.js";
import { InputError } from "../../system/errors.js";
import { Reporter } from "../../system/progress.js";
import { openDatabase, TEMPORARY } from "../../system/sqlite.js";
import { readCatalog } from "../../work/catalog.js";
import { getStep } from "../../work/steps.js";
import type { Paged } from "../answers.js";
import type { FindingMarks, FindingRow, FindingSummary, Mark, RuleCount } from "../job-answers.js";
import { basisOf, isChanging } from "./place-index.js";

const ROWS_A_PAGE = 50;
const MOST_MARKS = 5000;
/** A small job is checked within one request. The page of a larger one shows the progress. */
const PATIENCE_MS = 400;
/** In place of a rule's name: every rule. */
const ANY = "";

/** `turn` is a shuffled order, so that the first marks in a box are spread as all of them are. */
const SCHEMA = `
  CREATE TABLE findings (id INTEGER PRIMARY KEY, osm, rule, tag, value, suggestion, message);
  CREATE INDEX findings_by_rule ON findings (rule);
  CREATE TABLE marks (rule, turn INTEGER, osm, lon, lat, PRIMARY KEY (rule, turn)) WITHOUT ROWID;
  BEGIN`;

/** The findings of one state of a job. */
class Findings {
  private readonly database = openDatabase(TEMPORARY, "scratch").exec(SCHEMA);
  private readonly putFinding = this.database.prepare(
    "INSERT INTO findings VALUES (NULL, :osm, :rule, :tag, :value, :suggestion, :message)",
  );
  private readonly putMark = this.database.prepare("INSERT INTO marks VALUES (?, ?, ?, ?, ?)");
  readonly counts = new Map<string, RuleCount>(
    [ANY, ...RULE_NAMES].map((rule) => [rule, { rule, findings: 0, objects: 0, without_position: 0 }]),
  );

  constructor(readonly basis: string) {}

  add({ findings, point }: CheckedObject): void {
    for (const finding of findings) this.putFinding.run(finding);
    for (const rule of [ANY, ...findings.map((finding) => finding.rule)]) {
      const count = this.counts.get(rule) as RuleCount;
      count.findings += rule === ANY ? findings.length : 1;
      count.objects++;
      if (!point) {
        count.without_position++;
        continue;
      }
      const [lon, lat] = point;
      const [west, south, east, north] = count.bounds ?? [lon, lat, lon, lat];
      count.bounds = [Math.min(west, lon), Math.min(south, lat), Math.max(east, lon), Math.max(north, lat)];
      // An odd factor gives each object a turn of its own.
      this.putMark.run(rule, Math.imul(count.objects, 0x9e3779b1), findings[0].osm, lon, lat);
    }
  }

  rows(rule: string, after: number): Paged<FindingRow> {
    const sql = `SELECT * FROM findings WHERE ${rule === ANY ? "" : "rule = :rule AND"} id > :after
      ORDER BY id LIMIT ${ROWS_A_PAGE + 1}`;
    const found = this.database.prepare(sql).all({ rule, after }) as (FindingRow & { id: number })[];
    return {
      rows: found.slice(0, ROWS_A_PAGE).map(({ id: _, ...row }) => row),
      next: found.length > ROWS_A_PAGE ? String(found[ROWS_A_PAGE - 1].id) : undefined,
    };
  }

  /** The box is a map's view, so its sides may lie beyond the date line. */
  marks(rule: string, [west, south, east, north]: Box): FindingMarks {
    const shift = 360 * Math.round(west / 360);
    const sql = `SELECT osm, 'flawed', lon, lat FROM marks
      WHERE rule = :rule AND lat BETWEEN :south AND :north AND (lon BETWEEN :west AND :east OR lon + 360 <= :east)
      ORDER BY turn LIMIT ${MOST_MARKS + 1}`;
    const sides = { west: west - shift, south, east: east - shift, north };
    const found = this.database
      .prepare(sql)
      .raw()
      .all({ rule, ...sides }) as Mark[];
    return { marks: found.slice(0, MOST_MARKS), is_sample: found.length > MOST_MARKS };
  }

  close(): void {
    this.database.close();
  }
}

/** Keeps a job's findings current. They are made when first asked for, between the server's other answers. */
export class FindingList {
  private made?: Findings;
  private making?: Promise<void>;
  private progress = 0;
  private readonly stop = new AbortController();

  constructor(private readonly work: string) {}

  async summary(): Promise<FindingSummary> {
    if (!(await this.isReady(sleep(PATIENCE_MS)))) return { progress: this.progress };
    return { rules: [...(this.made as Findings).counts.values()].filter(({ findings }) => findings > 0) };
  }

  /** Those that `summary` has counted, also if the job has changed since. */
  async counted(): Promise<Pick<Findings, "rows" | "marks">> {
    if (!this.made) await this.isReady();
    return this.made as Findings;
  }

  async close(): Promise<void> {
    this.stop.abort();
    await this.making?.catch(() => {});
    this.made?.close();
  }

  private async isReady(patience?: Promise<void>): Promise<boolean> {
    const basis = await readCatalog(this.work, (catalog) => {
      if (getStep(catalog, "import")?.done) return basisOf(catalog);
      throw new InputError("The tags can be checked once the import step has finished.");
    });
    // While a step runs, each of its commits would outdate them.
    if (this.made && (this.made.basis === basis || isChanging(this.work))) return true;
    this.making ??= this.make().finally(() => {
      this.making = undefined;
    });
    return Promise.race([this.making.then(() => true), ...(patience ? [patience.then(() => false)] : [])]);
  }

  private make(): Promise<void> {
    this.progress = 0;
    const report = new Reporter("view", (event) => {
      if (event.event === "progress") this.progress = event.done / (event.total || 1);
    });
    return readCatalog(this.work, async (catalog) => {
      const findings = new Findings(basisOf(catalog));
      try {
        for await (const object of objectsWithFindings(catalog, { signal: this.stop.signal, report }))
          findings.add(object);
      } catch (error) {
        findings.close();
        throw error;
      }
      this.made?.close();
      this.made = findings;
    });
  }
}
