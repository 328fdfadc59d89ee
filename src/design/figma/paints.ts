/** Figma's paints and effects as CSS has them. */
import type { Size } from "../../image/box.ts";
import type { Rgba } from "../../css/colors.ts";
import { cssColor, cssLength, tidy } from "../layers.ts";
import type { Color, FigmaNode, Paint } from "./schema.ts";

export function visible<Item extends { visible?: boolean; opacity?: number }>(items: Item[]): Item[] {
  return items.filter(({ visible, opacity }) => visible !== false && opacity !== 0);
}

function toRgba({ r, g, b, a }: Color, opacity: number = 1): Rgba {
  const level = (share: number): number => Math.round(255 * Math.max(0, Math.min(1, share)));
  return [level(r), level(g), level(b), tidy(a * opacity)];
}

/** The solid ones among some paints as one colour. Figma lists paints from the back to the front. */
export function solidColor(paints: Paint[]): Rgba | undefined {
  let mixed: Color = { r: 0, g: 0, b: 0, a: 0 };
  for (const { type, color, opacity } of visible(paints)) {
    if (type !== "SOLID" || !color || color.a === 0) continue;
    const top = color.a * opacity, rest = mixed.a * (1 - top), under = mixed;
    const over = (channel: "r" | "g" | "b"): number => (color[channel] * top + under[channel] * rest) / (top + rest);
    mixed = { r: over("r"), g: over("g"), b: over("b"), a: top + rest };
  }
  return mixed.a > 0 ? toRgba(mixed) : undefined;
}

/**
 * Figma gives a gradient by handles in the unit square. CSS gives a linear one by an angle, along a line that reaches the
 * box's corners. Of the other kinds only the colours are given.
 */
export function cssGradient(paint: Paint, { width, height }: Size): string {
  const { type, opacity, gradientStops: stops = [], gradientHandlePositions: [start, end, side] = [] } = paint;
  const colors = stops.map(({ color }) => cssColor(toRgba(color, opacity)));
  const kind = type === "GRADIENT_LINEAR" ? "linear" : type === "GRADIENT_ANGULAR" ? "conic" : "radial";
  const plain = `${kind}-gradient(${colors.join(", ")})`;
  if (kind !== "linear" || !end) return plain;
  const [ux, uy] = [end.x - start.x, end.y - start.y];
  const [vx, vy] = side ? [side.x - start.x, side.y - start.y] : [-uy, ux], determinant = ux * vy - uy * vx;
  // How far along the gradient one goes in crossing the whole box, on each axis.
  const [across, down] = [vy / determinant, -vx / determinant], span = Math.abs(across) + Math.abs(down);
  const atCentre = across * (0.5 - start.x) + down * (0.5 - start.y);
  const degrees = (Math.round(Math.atan2(across / width, -down / height) * 180 / Math.PI) + 360) % 360;
  const places = stops.map(({ position }, i) => `${colors[i]} ${Math.round(50 + 100 * (position - atCentre) / span)}%`);
  return Number.isFinite(degrees + span) ? `linear-gradient(${degrees}deg, ${places.join(", ")})` : plain;
}

/** CSS lists shadows from the front to the back. */
export function cssShadow({ effects }: FigmaNode): string | undefined {
  return visible(effects).toReversed().flatMap(({ type, color, offset, radius, spread }) => {
    if (!type.endsWith("_SHADOW") || !color?.a) return [];
    const lengths = [offset.x, offset.y, radius, ...spread ? [spread] : []].map(cssLength);
    return [...type === "INNER_SHADOW" ? ["inset"] : [], ...lengths, cssColor(toRgba(color))].join(" ");
  }).join(", ") || undefined;
}
