// Icons are drawn in the browser, so the map needs no sprite.
import { KINDS, lookOf } from "./kinds.js";

/** An icon's side in CSS pixels, and the pixels that are drawn for each. */
const SIDE = 26;
export const ICON_RATIO = 3;

function disc(context: CanvasRenderingContext2D, radius: number, colour: string): void {
  context.beginPath();
  context.arc(0, 0, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

function painted(paint: (context: CanvasRenderingContext2D) => void): CanvasRenderingContext2D {
  const pixels = SIDE * ICON_RATIO;
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  context.setTransform(ICON_RATIO, 0, 0, ICON_RATIO, pixels / 2, pixels / 2);
  paint(context);
  return context;
}

function badge(kind: string): CanvasRenderingContext2D {
  const { colour, glyph } = lookOf(kind);
  return painted((context) => {
    disc(context, 12.5, "white");
    disc(context, 11, colour);
    context.transform(0.58, 0, 0, 0.58, -12 * 0.58, -12 * 0.58);
    Object.assign(context, { strokeStyle: "white", lineWidth: 2.4, lineCap: "round", lineJoin: "round" });
    context.stroke(new Path2D(glyph));
  });
}

/** A kind's icon for a list. Its name stands beside it, so a screen reader passes over it. */
export function kindIcon(kind: string): HTMLElement {
  return Object.assign(badge(kind).canvas, { className: "icon", ariaHidden: "true" });
}

/** The images of the map's style: one for each kind, a ring for settlements, and a halo for the open place. */
export function mapImages(): [name: string, image: ImageData][] {
  const pixels = (context: CanvasRenderingContext2D, margin = 0): ImageData => {
    const side = context.canvas.width - 2 * margin * ICON_RATIO;
    return context.getImageData(margin * ICON_RATIO, margin * ICON_RATIO, side, side);
  };
  const ring = painted((context) => {
    disc(context, 6.5, "white");
    disc(context, 5, lookOf("settlement").colour);
    disc(context, 2.5, "white");
  });
  return [
    ...KINDS.map((kind): [string, ImageData] => [kind, pixels(badge(kind))]),
    ["ring", pixels(ring, 6)],
    ["halo", pixels(painted((context) => disc(context, 12.5, "#e8752a66")))],
  ];
}
