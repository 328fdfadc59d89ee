// The text and the plain boxes on top of a picture or a box. They are objects, and are judged on their own.
import { area, type Box, contains, grow, translate } from "../../image/box.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";

export function isPlainBox({ kind, regular, spread }: SceneObject): boolean {
  return kind === "box" && regular && spread === 0;
}

/** A line whose words have to be read. An edit of taller letters shows in their pixels. */
export function isLine({ kind, box }: SceneObject): boolean {
  return kind === "text" && box.width >= 2 * box.height && box.height >= 7 && box.height <= 96;
}

/** With room for the drift between two rasterisers. */
function overlaysOn({ grid }: Scene, around: Box): Box[] {
  return grid.overlapping(around)
    .filter((other) =>
      (isLine(other) || isPlainBox(other)) && contains(around, other.box) && 4 * area(other.box) < area(around)
    )
    .map(({ box }) => grow(box, 2 + (box.width >> 6), 2));
}

/** What lies on a box of one scene or on its like in the other, which is taken there by `dx` and `dy`. */
export function overlaysOnEither(own: Scene, box: Box, other: Scene, otherBox: Box, dx: number, dy: number): Box[] {
  return [...overlaysOn(own, box), ...overlaysOn(other, otherBox).map((overlay) => translate(overlay, dx, dy))];
}
