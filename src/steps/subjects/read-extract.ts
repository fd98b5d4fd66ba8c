import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { wholeLines } from "../../dumps/records.js";
import { boxOf } from "../../model/extents.js";
import type { Box } from "../../model/grid.js";
import { partsOf, partWith, pointInside } from "../../model/label-points.js";
import { type Area, isAreaRelation, type Point } from "../../model/subject.js";
import {
  isClosedWay,
  isUntaggedNode,
  lacksNodes,
  membersOf,
  type OplObject,
  oplObject,
  shapeOf,
  shortId,
} from "../../sources/osm/osm-text.js";
import { Osmium, type OsmiumContext } from "../../sources/osm/osmium.js";
import { Uint32List } from "../../system/bytes.js";
import { hasNumber, type NumberSet, numberSet } from "../../system/number-set.js";
import { type FoundSubject, subjectOf, TAG_PATTERNS } from "./found-subject.js";
import { Holdings } from "./holdings.js";
import { openScratch, Positions } from "./scratch.js";

const FILTERED = "tagged.osm.pbf";
const AS_OPL = ["-f", "opl,add_metadata=version"];
const NODE_INDEX = "nodes.index";
/**
 * From this size of the filtered extract on, node locations go to a file. Below it they take under 600 MB of
 * memory.
 */
const FILE_INDEX_FROM_BYTES = 128 * 2 ** 20;

/** A closed way with one of these keys is a loop, and no area. */
const LINE_KEYS = ["highway", "railway", "barrier", "route", "aerialway"];

export interface Extract {
  path: string;
  /** As `checkExtract` gave it. */
  format: string;
}

/** The subjects of one extract in file order, some hundreds at a time. It makes `folder`, and removes it. */
export async function* readExtract(
  context: OsmiumContext,
  extract: Extract,
  folder: string,
): AsyncGenerator<FoundSubject[]> {
  mkdirSync(folder);
  const database = openScratch(join(folder, "positions.sqlite"));
  try {
    const reader = new ExtractReader(
      context,
      extract,
      folder,
      new Positions(database, "shapes"),
      new Holdings(database),
    );
    await reader.filter();
    await reader.measureShapes();
    yield* reader.subjects();
  } finally {
    database.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

class ExtractReader {
  private readonly osmium: Osmium;
  /** Those that the extract's header states. */
  private bounds?: Box[];

  constructor(
    private readonly context: OsmiumContext,
    private readonly extract: Extract,
    private readonly folder: string,
    /** Of the geometries that osmium can make: the box, and for an area a point inside. */
    private readonly shapes: Positions,
    private readonly holdings: Holdings,
  ) {
    this.osmium = new Osmium(context, extract.path, folder);
  }

  /** Keeps the tagged objects and what they refer to, which is a small part of an extract. */
  async filter(): Promise<void> {
    const { report } = this.context;
    const { path, format } = this.extract;
    const total = statSync(path).size;
    report.stage("finding tagged objects", { total, unit: "bytes" });
    // osmium tells its progress only in the last of its passes.
    let stage: ReturnType<typeof report.stage> | undefined;
    const onPercent = (percent: number): void => {
      stage ??= report.stage("copying tagged objects", { total, unit: "bytes" });
      stage.set(Math.round((total * percent) / 100));
    };
    const output = ["-o", FILTERED, "-f", "pbf,add_metadata=version"];
    const args = [
      "tags-filter",
      "--progress",
      "--remove-tags",
      "-F",
      format,
      ...output,
      path,
      ...TAG_PATTERNS,
    ];
    for await (const _ of this.osmium.run(args, onPercent));
    const { header } = (await json(this.osmium.run(["fileinfo", "--json", FILTERED]))) as {
      header: { boxes: Box[] };
    };
    if (header.boxes.length > 0) this.bounds = header.boxes;
  }

  async measureShapes(): Promise<void> {
    const stage = this.context.report.stage("measuring ways and areas", { unit: "shapes" });
    const options = ["--geometry-types", "linestring,polygon", "-a", "type,id", "-f", "text"];
    for await (const lines of this.linesWithLocations("export", options)) {
      for (const line of lines) {
        const shape = shapeOf(line);
        if (!shape) continue;
        // A closed way comes twice. The line is first and has every node; the area adds the point.
        const point = shape.isArea ? pointInside(shape.polygons) : undefined;
        const parts = shape.osm[0] === "r" ? partsOf(shape.polygons) : undefined;
        this.shapes.add(shape.osm, { bounds: boxOf(shape.polygons.flat()), point, parts });
      }
      stage.advance(lines.length);
    }
  }

  /** Notes the relations, and gives the short ids of their nodes. */
  private async readRelations(): Promise<NumberSet> {
    const nodes = new Uint32List();
    for await (const lines of this.lines(["cat", "-t", "relation", ...AS_OPL, FILTERED])) {
      for (const line of lines) {
        const relation = oplObject(line);
        this.holdings.addRelation(relation.osm, line);
        for (const { osm } of membersOf(relation)) if (osm[0] === "n") nodes.push(shortId(osm));
      }
    }
    return numberSet(nodes.toArray());
  }

  async *subjects(): AsyncGenerator<FoundSubject[]> {
    const stage = this.context.report.stage("placing subjects", { unit: "objects" });
    // Most nodes only shape a way. osmium can leave those out, and keep the members, only from 1.14 on.
    const memberNodes = await this.readRelations();
    const isNeeded = (line: string): boolean =>
      isUntaggedNode(line) ? hasNumber(memberNodes, shortId(line)) : line[0] !== "r";
    const options = ["--ignore-missing-nodes", "--keep-untagged-nodes", ...AS_OPL];
    for await (const lines of this.linesWithLocations("add-locations-to-ways", options)) {
      yield lines.filter(isNeeded).flatMap((line) => this.placeNodeOrWay(oplObject(line)) ?? []);
      stage.advance(lines.length);
    }
    for (const relations of this.holdings.relations()) {
      this.context.signal.throwIfAborted();
      yield relations.flatMap((relation) => this.placeRelation(relation) ?? []);
    }
  }

  private async *lines(args: string[]): AsyncGenerator<string[]> {
    for await (const run of wholeLines(this.osmium.run(args))) yield run.toString().split("\n").slice(0, -1);
  }

  private async *linesWithLocations(command: string, options: string[]): AsyncGenerator<string[]> {
    this.context.checkDisk();
    const isSmall = statSync(join(this.folder, FILTERED)).size < FILE_INDEX_FROM_BYTES;
    const index = isSmall ? "flex_mem" : `sparse_file_array,${NODE_INDEX}`;
    yield* this.lines([command, "-i", index, ...options, FILTERED]);
    rmSync(join(this.folder, NODE_INDEX), { force: true });
  }

  /** Also notes the object for the relations that hold it. */
  private placeNodeOrWay(object: OplObject): FoundSubject | undefined {
    const { osm, version } = object;
    const held = this.holdings.addNodeOrWay(object);
    const subject = subjectOf(object);
    if (!subject) return undefined;
    const shape = osm[0] === "n" ? held : this.shapes.get(osm);
    const { tags = {} } = subject;
    const isFragment =
      held &&
      !shape &&
      lacksNodes(object) &&
      isClosedWay(object) &&
      (tags.area === "yes" || !LINE_KEYS.some((key) => tags[key]));
    const area = isFragment ? this.fragment() : undefined;
    return {
      subject,
      version,
      box: shape?.bounds,
      extent: held?.bounds,
      point: shape?.point ?? held?.point,
      area,
    };
  }

  private fragment(centre?: Point): Area {
    return { cut: true, centre, extract: this.bounds };
  }

  /** For an area of which osmium can make no outline. */
  private withoutOutline(relation: OplObject, centre?: Point): Area {
    const isCut = membersOf(relation).some(({ osm, role }) =>
      osm[0] === "w"
        ? !this.holdings.holdsWholeWay(osm)
        : osm[0] === "r" && role !== "subarea" && !this.shapes.get(osm),
    );
    return isCut ? this.fragment(centre) : { cut: false, centre };
  }

  private placeRelation(relation: OplObject): FoundSubject | undefined {
    const subject = subjectOf(relation);
    if (!subject) return undefined;
    const shape = this.shapes.get(relation.osm);
    const shapeSaysAll = shape?.point && shape.bounds[2] - shape.bounds[0] <= 180;
    const held = shapeSaysAll ? undefined : this.holdings.ofRelation(relation.osm);
    const label = this.holdings.memberPoint(relation, "label");
    const centre = label ?? this.holdings.memberPoint(relation, "admin_centre");
    const parts = label ? undefined : shape?.parts;
    const lacksOutline = !shape && held && isAreaRelation(subject.tags ?? {});
    const byCentre = lacksOutline ? centre : parts && centre && partWith(parts, centre)?.point;
    return {
      subject,
      version: relation.version,
      box: shape?.bounds,
      extent: held?.bounds,
      label,
      point: byCentre ?? shape?.point ?? held?.point,
      area: lacksOutline ? this.withoutOutline(relation, centre) : parts && { centre, parts },
    };
  }
}
