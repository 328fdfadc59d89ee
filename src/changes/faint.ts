// Whether a change stays wholly under the threshold. `limit` is that threshold as a colour distance.
import { bottomEdge, type Box, fullBox, grow, intersect, rightEdge } from "../image/box.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { distance } from "../pixels/distance.ts";
import { type Edit, isLength } from "./edit.ts";

/** Whether no pixel of a box differs by more than `limit` from the one in its place. What one image lacks does. */
export function staysUnder(source: Image, target: Image, box: Box, limit: number): boolean {
  const [a, b] = [packedPixels(source), packedPixels(target)],
    both = intersect(fullBox(source), fullBox(target)),
    shared = intersect(box, both);
  if (rightEdge(box) > both.width + 2 || bottomEdge(box) > both.height + 2) return false;
  for (let y = shared.y; y < bottomEdge(shared); y++) {
    for (let x = shared.x; x < rightEdge(shared); x++) {
      const p = a[y * source.width + x], q = b[y * target.width + x];
      if (p !== q && distance(p, q) > limit) return false;
    }
  }
  return true;
}

/** An edit of the layout is as plain to see as what it moved. */
export function isFaint(edit: Edit, source: Image, target: Image, limit: number, movesShow: boolean): boolean {
  const { what, subject, from, to, places, shift } = edit;
  if (what === "color") return distance(from!, to!) <= limit;
  if (subject === "page" || (movesShow && (isLength(edit) || shift))) return false;
  return places.every((place) =>
    [place.source, place.target].every((box) => staysUnder(source, target, grow(box, 1), limit))
  );
}
