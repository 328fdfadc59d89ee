// Cuts a line of the source where it may be two things: at a wide gap, or beside an icon at its end.
import { median } from "../../collections.ts";
import { bottomEdge, type Box, boxBetween } from "../../image/box.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Scene } from "../segment/scene.ts";
import { palestOn } from "./glyphs.ts";
import { inkOf } from "./ink.ts";

/** In heights of the line: a gap that no space is, and the least beside an icon. */
const WIDE_GAP = 0.7, ICON_GAP = 0.15;

export function splitLine(scene: Scene, line: SceneObject): SceneObject[] {
  if (line.kind !== "text") return [line];
  const { box, peaks, values } = inkOf(scene, line),
    least = Math.min(0.2 * Math.max(...peaks), palestOn(scene, line.spread > 2) / 3),
    { height } = line.box,
    marks: Box[] = [];
  for (let x = 0, from = 0; x <= box.width; x++) {
    if (x < box.width && peaks[x] > least) continue;
    const isInked = (y: number): boolean =>
        values.subarray(y * box.width + from, y * box.width + x).some((value) => value > least),
      rows = [...Array(box.height).keys()];
    if (x > from) {
      marks.push(
        boxBetween(box.x + from, box.y + rows.findIndex(isInked), box.x + x, box.y + rows.findLastIndex(isInked) + 1),
      );
    }
    from = x + 1;
  }
  // A capital, or two digits that touch, are as square as an icon. But they stand on the baseline, and are no taller.
  const isLettering = (mark: Box): boolean => {
    const others = marks.filter((other) => other !== mark);
    const peakOf = ({ x, width }: Box): number => Math.max(...peaks.subarray(x - box.x, x - box.x + width));
    // A round digit overshoots the baseline, and has the colour of its neighbours.
    const slack = Math.abs(Math.log(peakOf(mark) / Math.max(...others.map(peakOf)))) < 0.1 ? 1 : 0;
    return Math.abs(bottomEdge(mark) - median(others.map(bottomEdge))) <= slack &&
      others.some(({ y }) => Math.abs(y - mark.y) <= 1);
  };
  const isIcon = (i: number): boolean =>
    i >= 0 && marks.length > 1 && (i === 0 || i === marks.length - 1) && !isLettering(marks[i]) &&
    marks[i].height >= 9 && marks[i].width >= 0.8 * marks[i].height &&
    marks[i].width <= 1.6 * marks[i].height;
  const boxes: Box[] = [];
  marks.forEach((mark, i) => {
    const last = boxes.at(-1), gap = last ? mark.x - last.x - last.width : Infinity;
    if (gap >= Math.max(3, (isIcon(i) || isIcon(i - 1) ? ICON_GAP : WIDE_GAP) * height)) boxes.push(mark);
    else {boxes[boxes.length - 1] = boxBetween(
        last!.x,
        Math.min(last!.y, mark.y),
        mark.x + mark.width,
        Math.max(bottomEdge(last!), bottomEdge(mark)),
      );}
  });
  return boxes.length < 2 ? [line] : cutLine(scene, line, boxes);
}

/** The parts take the line's place in the scene. */
export function cutLine(scene: Scene, line: SceneObject, boxes: Box[]): SceneObject[] {
  const parts = boxes.map((box) => ({ ...line, box }));
  for (const list of [scene.objects, line.parent!.children]) list.splice(list.indexOf(line), 1, ...parts);
  return parts;
}
