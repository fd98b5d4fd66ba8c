// Lines on the round earth, and how far things are from them. A segment is the shorter arc of a great circle.
// Points are unit vectors here, so neither the antimeridian nor a pole is anything special.
import { EARTH_RADIUS_METRES, metresToBox, RADIANS } from "./distances.js";
import type { Path } from "./extents.js";
import type { Box } from "./grid.js";
import type { Point } from "./subject.js";

/** In metres: how near to a route a place must be, unless the user says. */
export const DEFAULT_WITHIN = 500;

/** Passes that differ by less than this chord, a hundredth of a millimetre, are equally near. */
const TIE = 1e-5 / EARTH_RADIUS_METRES;
/** A box may be this much too far away and still count as near. */
const BOX_SLACK_METRES = 1;

type Vector = [x: number, y: number, z: number];

/** Where a route comes nearest to a point, in metres. */
export interface Passing {
  distance: number;
  /** From the start. The gap between one line and the next adds nothing. */
  along: number;
}

function vectorOf(lon: number, lat: number): Vector {
  const ring = Math.cos(lat * RADIANS);
  return [ring * Math.cos(lon * RADIANS), ring * Math.sin(lon * RADIANS), Math.sin(lat * RADIANS)];
}

function pointOf([x, y, z]: Vector): Point {
  return [Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.hypot(x, y)) / RADIANS];
}

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const metresOf = (chord: number): number => 2 * EARTH_RADIUS_METRES * Math.asin(Math.min(1, chord / 2));
const chordOf = (metres: number): number => 2 * Math.sin(Math.min(Math.PI, metres / EARTH_RADIUS_METRES) / 2);

function chordBetween(a: Vector, b: Vector): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return Math.sqrt(x * x + y * y + z * z);
}

function sum(a: Vector, timesA: number, b: Vector, timesB: number): Vector {
  return [a[0] * timesA + b[0] * timesB, a[1] * timesA + b[1] * timesB, a[2] * timesA + b[2] * timesB];
}

/** The direction in which one leaves `from` for `to`. */
function headingOf(from: Vector, to: Vector): Vector {
  const step = sum(to, 1, from, -1);
  const level = sum(step, 1, from, -dot(from, step));
  return sum(level, 1 / Math.sqrt(dot(level, level)), from, 0);
}

function travelled(from: Vector, heading: Vector, metres: number): Vector {
  const angle = metres / EARTH_RADIUS_METRES;
  return sum(from, Math.cos(angle), heading, Math.sin(angle));
}

/**
 * The nodes are their own index. A stretch is halved at its middle node, which knows how far the stretch
 * reaches from it, so a search leaves out each stretch that cannot come near enough.
 */
export class Route {
  private readonly nodes: Vector[] = [];
  /** Metres from the start. Two nodes with the same value have no segment between them. */
  private readonly alongs: number[] = [];
  /** As chords. */
  private readonly reaches: Float64Array;

  /** There must be at least one node. */
  constructor(lines: Path[]) {
    const { nodes, alongs } = this;
    let along = 0;
    for (const line of lines) {
      for (let at = 0; at < line.length; at += 2) {
        const node = vectorOf(line[at], line[at + 1]);
        const step = at === 0 ? 0 : chordBetween(node, nodes[nodes.length - 1]);
        // A recorder that stands still repeats its position.
        if (at > 0 && step < TIE) continue;
        along += metresOf(step);
        nodes.push(node);
        alongs.push(along);
      }
    }
    this.reaches = new Float64Array(nodes.length);
    this.measure(0, nodes.length - 1);
  }

  /** In metres. */
  get length(): number {
    return this.alongs[this.alongs.length - 1];
  }

  /** The nearest pass, if it is within so many metres. Of equally near ones, the first. */
  nearest([lon, lat]: Point, within: number): Passing | undefined {
    const { nodes, alongs, reaches } = this;
    const point = vectorOf(lon, lat);
    let least = chordOf(within);
    let along = Infinity;
    const consider = (chord: number, at: number): void => {
      if (chord > least + TIE || (chord >= least - TIE && at >= along)) return;
      least = Math.min(least, chord);
      along = at;
    };
    const visit = (first: number, last: number): void => {
      if (last - first > 1) {
        const middle = (first + last) >> 1;
        const chord = chordBetween(point, nodes[middle]);
        if (chord - reaches[middle] > least + TIE) return;
        consider(chord, alongs[middle]);
        // The nearer half goes first, since what it finds may rule out the other.
        const startsNearer = dot(point, nodes[first]) >= dot(point, nodes[last]);
        if (startsNearer) visit(first, middle);
        visit(middle, last);
        if (!startsNearer) visit(first, middle);
      } else if (alongs[last] > alongs[first]) {
        const heading = headingOf(nodes[first], nodes[last]);
        const foot = Math.atan2(dot(point, heading), dot(point, nodes[first])) * EARTH_RADIUS_METRES;
        if (foot > 0 && foot < alongs[last] - alongs[first])
          consider(chordBetween(point, travelled(nodes[first], heading, foot)), alongs[first] + foot);
      }
    };
    const end = nodes.length - 1;
    consider(chordBetween(point, nodes[0]), 0);
    consider(chordBetween(point, nodes[end]), alongs[end]);
    visit(0, end);
    return along === Infinity ? undefined : { distance: metresOf(least), along };
  }

  /** Whether it comes within so many metres of a box. It may say yes for a metre more. */
  comesNear(box: Box, within: number): boolean {
    const { nodes, alongs, reaches } = this;
    const shortfall = (vector: Vector): number =>
      metresToBox(pointOf(vector), box) - within - BOX_SLACK_METRES / 2;
    const onSegment = (from: Vector, heading: Vector, middle: number, half: number): boolean => {
      const lacking = shortfall(travelled(from, heading, middle));
      if (lacking > half) return false;
      return (
        lacking <= BOX_SLACK_METRES / 2 ||
        onSegment(from, heading, middle - half / 2, half / 2) ||
        onSegment(from, heading, middle + half / 2, half / 2)
      );
    };
    const onStretch = (first: number, last: number): boolean => {
      if (last - first > 1) {
        const middle = (first + last) >> 1;
        const lacking = shortfall(nodes[middle]);
        if (lacking > metresOf(reaches[middle])) return false;
        return lacking <= 0 || onStretch(first, middle) || onStretch(middle, last);
      }
      const half = (alongs[last] - alongs[first]) / 2;
      if (half === 0) return Math.min(shortfall(nodes[first]), shortfall(nodes[last])) <= 0;
      return onSegment(nodes[first], headingOf(nodes[first], nodes[last]), half, half);
    };
    return onStretch(0, nodes.length - 1);
  }

  private measure(first: number, last: number): void {
    if (last - first < 2) return;
    const { nodes } = this;
    const middle = (first + last) >> 1;
    let reach = 0;
    for (let at = first; at <= last; at++) {
      const chord = chordBetween(nodes[middle], nodes[at]);
      if (chord > reach) reach = chord;
    }
    // A segment may leave a circle that is larger than a hemisphere, though both its ends are inside.
    this.reaches[middle] = reach < Math.SQRT2 ? reach : 2;
    this.measure(first, middle);
    this.measure(middle, last);
  }
}
