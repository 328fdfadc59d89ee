import { area, bottomEdge, type Box, rightEdge, union } from "../image/box.ts";
import { luma } from "../image/color.ts";
import type { Edit } from "./edit.ts";
import type { Evidence } from "./evidence.ts";
import type { Survey } from "./survey.ts";

const LARGEST_CORNER = 32;
const SLACK = 2;

/** Whether changed pixels form a small crescent, about as wide as it is high, that went all lighter or all darker. */
export function isCorner({ box, pixels, sampled }: Survey, { a, b }: Evidence): boolean {
  if (Math.max(box.width, box.height) > LARGEST_CORNER || Math.abs(box.width - box.height) > 3) return false;
  const steps = pixels.map((at) => luma(b[at]) - luma(a[at]));
  const [net, gross] = [steps, steps.map(Math.abs)].map((list) => list.reduce((sum, step) => sum + step, 0));
  return Math.abs(net) >= 0.8 * gross && (area(box) <= 36 || pixels.length / sampled <= 0.85 * area(box));
}

function isLoose(edit: Edit): boolean {
  return edit.kind === "changed" && edit.corner === true;
}

function level(a: Box, b: Box): boolean {
  return Math.abs(a.y - b.y) <= SLACK || Math.abs(bottomEdge(a) - bottomEdge(b)) <= SLACK;
}

function plumb(a: Box, b: Box): boolean {
  return Math.abs(a.x - b.x) <= SLACK || Math.abs(rightEdge(a) - rightEdge(b)) <= SLACK;
}

/** Four crescents at the corners of a rectangle are one change of radius. */
export function joinCorners(edits: Edit[]): Edit[] {
  const loose = new Set(edits.filter(isLoose).sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x));
  const joined: Edit[] = [];
  const nearest = (test: (box: Box) => boolean, axis: "x" | "y"): Edit | undefined =>
    [...loose].filter(({ box }) => test(box)).sort((a, b) => a.box[axis] - b.box[axis])[0];
  for (const first of loose) {
    const right = nearest((box) => level(first.box, box) && box.x >= rightEdge(first.box), "x");
    const below = nearest((box) => plumb(first.box, box) && box.y >= bottomEdge(first.box), "y");
    const last = right && below && nearest((box) => plumb(right.box, box) && level(below.box, box), "y");
    if (!last) continue;
    const four = [first, right, below, last];
    for (const corner of four) loose.delete(corner);
    const faint = four.every((corner) => corner.faint);
    joined.push({ kind: "changed", box: union(first.box, last.box), faint, looksLike: "corners" });
  }
  return [...joined, ...edits.filter((edit) => !isLoose(edit) || loose.has(edit))];
}
