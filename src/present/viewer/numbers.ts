/** Sets each box's number beside it, where it covers no other box or number. */
import type { Rect } from "../../line_up/layout.ts";

/** `boxes` are those of `marks`, in the picture's pixels. A number with no room is hidden until a larger zoom. */
export function placeNumbers(marks: HTMLElement[], boxes: Rect[], zoom: number): void {
  /** In screen pixels: a number's height, the width of one figure, how far a box's outline stands off, and the sheet's margin. */
  const SIZE = 17, FIGURE = 7, RIM = 4, MARGIN = 16;
  const taken = boxes.map((
    [x, y, w, h],
  ): Rect => [x * zoom - RIM, y * zoom - RIM, w * zoom + 2 * RIM, h * zoom + 2 * RIM]);
  const meet = (a: Rect, b: Rect): boolean =>
    a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
  const holds = (a: Rect, b: Rect): boolean =>
    a[0] <= b[0] && a[1] <= b[1] && a[0] + a[2] >= b[0] + b[2] && a[1] + a[3] >= b[1] + b[3];
  marks.forEach((mark, at) => {
    const number = mark.querySelector<HTMLElement>(".number"), own = taken[at], [x, y, w, h] = own;
    if (!number) return;
    const width = SIZE + FIGURE * (number.textContent!.length - 1);
    const inside = Math.min(w, h) > 3 * SIZE ? [[x + RIM, y + RIM]] : [];
    const corners = [[x - width, y - SIZE], [x - width, y], [x, y - SIZE], ...inside, [x + w, y], [x, y + h]];
    // A box that lies around this one is not in the way.
    const free = corners.map(([left, top]): Rect => [left, top, width, SIZE]).find((place) =>
      Math.min(place[0], place[1]) >= -MARGIN && taken.every((other) => !meet(other, place) || holds(other, own))
    );
    number.hidden = !free;
    if (!free) return;
    taken.push(free);
    number.style.translate = `${free[0] - x - RIM}px ${free[1] - y - RIM}px`;
  });
}
