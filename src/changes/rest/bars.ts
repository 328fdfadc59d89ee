// The filled part of a progress bar and its track are too thin to be cut apart. When the one grows, a stretch of the other
// takes its colour, which is no new fill.
import { type Box, boxBetween, rightEdge } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit, Side } from "../edit.ts";
import type { Difference } from "./difference.ts";

/** A thinner line is a border, and a thicker bar is a box of its own. */
const THINNEST = 3, THICKEST = 16;

/** The edit of a bar's length, if that is all that differs in a place. */
export function barEdit(difference: Difference): Edit | undefined {
  const { box, noise, place } = difference, { y, height } = box, row = y + (height >> 1);
  if (height < THINNEST || height > THICKEST || box.width < height) return undefined;
  const has = (side: Side, x: number, color: number): boolean =>
    channelGap(difference.pixel(side, x, row), color) <= noise.levels;
  const [from, to] = (["source", "target"] as const).map((side) =>
    difference.pixel(side, box.x + (box.width >> 1), row)
  );
  // A round end differs in its corners for half the bar's thickness more.
  const [before, after] = [box.x - 2, rightEdge(box) + 1],
    isKept = (x: number, color: number): boolean => has("source", x, color) && has("target", x, color);
  const bar = isKept(before, to) && isKept(after, from)
    ? to
    : isKept(before, from) && isKept(after, to)
    ? from
    : undefined;
  const isThin = [y - 2, y + height + 1].every((beside) =>
    [from, to].every((color) => channelGap(difference.pixel("source", before, beside), color) > noise.levels)
  );
  // The ground between letters is as thin, and the same in both images.
  if (bar === undefined || !isThin || channelGap(from, to) <= noise.levels) return undefined;
  const [source, target] = (["source", "target"] as const).map((side): Box => {
    const isBar = (x: number): boolean =>
      2 * channelGap(difference.pixel(side, x, row), bar) < channelGap(from, to) && x >= 0 && x <= after;
    let [left, right] = [before, before];
    while (isBar(left - 1)) left--;
    while (isBar(right)) right++;
    const by = side === "source" ? box : place.target;
    return boxBetween(left + by.x - box.x, by.y, right + by.x - box.x, by.y + height);
  });
  return { what: "size", subject: "box", axis: 0, from: source.width, to: target.width, places: [{ source, target }] };
}
