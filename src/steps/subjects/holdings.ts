import type Database from "better-sqlite3";
import { extentOf, uniteExtents } from "../../model/extents.js";
import { pointNearestCentre, pointOnLines } from "../../model/label-points.js";
import type { Point } from "../../model/subject.js";
import { lacksNodes, membersOf, type OplObject, oplObject, stretchesOf } from "../../sources/osm/osm-text.js";
import { keyOf, type Position, Positions } from "./scratch.js";

const RELATIONS_AT_ONCE = 500;

/** A relation whose nested relations are being walked. */
interface Visit {
  osm: string;
  /** Its place among the unsettled relations, and the first place there that it leads back to. */
  place: number;
  leadsBackTo: number;
  /** Of its own ways and nodes. */
  own?: Position;
  toVisit: string[];
  nested: (Position | undefined)[];
}

/** What an extract holds of each object, whether or not that makes a geometry. Its bounds are extents. */
export class Holdings {
  private readonly positions: Positions;
  private readonly insertRelation: Database.Statement;
  private readonly selectRelation: Database.Statement;
  private readonly selectRelations: Database.Statement;
  private readonly markEmpty: Database.Statement;
  /** Only ways that cross the extract's edge can be among these. */
  private readonly cutWays = new Set<string>();

  constructor(database: Database.Database) {
    this.positions = new Positions(database, "holdings");
    database.exec("CREATE TABLE relations (key INTEGER UNIQUE, line TEXT, is_empty INTEGER)");
    this.insertRelation = database.prepare("INSERT OR IGNORE INTO relations VALUES (?, ?, 0)");
    this.selectRelation = database
      .prepare("SELECT line FROM relations WHERE key = ? AND NOT is_empty")
      .pluck();
    this.selectRelations = database.prepare("SELECT line FROM relations WHERE rowid > ? LIMIT ?").pluck();
    this.markEmpty = database.prepare("UPDATE relations SET is_empty = 1 WHERE key = ?");
  }

  addNodeOrWay(object: OplObject): Position | undefined {
    const stretches = stretchesOf(object);
    if (stretches.length === 0) return undefined;
    if (lacksNodes(object)) this.cutWays.add(object.osm);
    const position = { bounds: stretches.map(extentOf).reduce(uniteExtents), point: pointOnLines(stretches) };
    this.positions.add(object.osm, position);
    return position;
  }

  /** A relation may hold later ones, so it can be asked about only when all are added. */
  addRelation(osm: string, line: string): void {
    this.insertRelation.run(keyOf(osm), line);
  }

  /** In the order in which they were added. */
  *relations(): Generator<OplObject[]> {
    for (let done = 0; ; done += RELATIONS_AT_ONCE) {
      const lines = this.selectRelations.all(done, RELATIONS_AT_ONCE) as string[];
      if (lines.length === 0) return;
      yield lines.map(oplObject);
    }
  }

  holdsWholeWay(osm: string): boolean {
    return !this.cutWays.has(osm) && this.positions.get(osm) !== undefined;
  }

  /** Where the relation's node with this role is. */
  memberPoint(relation: OplObject, wanted: string): Point | undefined {
    if (!relation.body.includes(`@${wanted}`)) return undefined;
    return membersOf(relation)
      .filter(({ osm, role }) => role === wanted && osm[0] === "n")
      .map(({ osm }) => this.positions.get(osm)?.point)
      .find((point) => point !== undefined);
  }

  /**
   * Walks the nested relations once each, without recursion. Those of a cycle hold the same things, so
   * they are settled together when the walk leaves the first of them, as in Tarjan's algorithm.
   */
  ofRelation(root: string): Position | undefined {
    const unsettled: Visit[] = [];
    const places = new Map<string, number>();
    const path: Visit[] = [];
    const enter = (osm: string): void => {
      const visit = this.startVisit(osm, unsettled.length);
      if (!visit) return;
      places.set(osm, visit.place);
      unsettled.push(visit);
      path.push(visit);
    };
    if (!this.positions.get(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = visit.toVisit.pop();
      if (next !== undefined) {
        const settled = this.positions.get(next);
        const place = places.get(next);
        if (settled) visit.nested.push(settled);
        else if (place === undefined) enter(next);
        else visit.leadsBackTo = Math.min(visit.leadsBackTo, place);
        continue;
      }
      path.pop();
      const whole = gathered([visit.own], visit.nested);
      const parent = path.at(-1);
      parent?.nested.push(whole);
      if (parent) parent.leadsBackTo = Math.min(parent.leadsBackTo, visit.leadsBackTo);
      if (visit.leadsBackTo < visit.place) continue;
      for (const { osm, own } of unsettled.splice(visit.place)) {
        places.delete(osm);
        if (whole) this.positions.add(osm, { bounds: whole.bounds, point: own?.point ?? whole.point });
        else this.markEmpty.run(keyOf(osm));
      }
    }
    return this.positions.get(root);
  }

  private startVisit(osm: string, place: number): Visit | undefined {
    const line = this.selectRelation.get(keyOf(osm)) as string | undefined;
    if (line === undefined) return undefined;
    const members = membersOf(oplObject(line)).map((member) => member.osm);
    const ofType = (type: string): string[] => members.filter((member) => member[0] === type);
    const held = (type: string): (Position | undefined)[] =>
      ofType(type).map((member) => this.positions.get(member));
    const own = gathered(held("w"), held("n"));
    return { osm, place, leadsBackTo: place, own, toVisit: ofType("r"), nested: [] };
  }
}

/** The extent of all, with the most central point among the first group that has any. */
function gathered(...groups: (Position | undefined)[][]): Position | undefined {
  const held = groups.map((group) => group.filter((position) => position !== undefined));
  const preferred = held.find((group) => group.length > 0);
  if (!preferred) return undefined;
  const bounds = held
    .flat()
    .map((position) => position.bounds)
    .reduce(uniteExtents);
  const points = preferred.map((position) => position.point as Point);
  return { bounds, point: pointNearestCentre(points, bounds) };
}
