// From the engine's edits, in the compared pixels, to findings and changes in the pixels of the images as they were given.
import { type Overlay, toOriginal } from "../align/overlay.ts";
import type { Change } from "../changes/change.ts";
import type { Edit } from "../changes/edit.ts";
import type { PlacedChange } from "../changes/list_changes.ts";
import { ownHex } from "../changes/see_through.ts";
import { bottomEdge, type Box, boxBetween, formatBox, rightEdge, type Size } from "../image/box.ts";
import { describeEdit, describeShift, scaled, valuesOf } from "../present/edits.ts";
import { type Finding, samplePlaces } from "../results/finding.ts";

/** The part of a box within an image, or the nearest pixels if it lies outside, as what was removed may. */
function keepWithin(box: Box, { width, height }: Size): Box {
  const [left, top] = [Math.max(0, Math.min(width - 1, box.x)), Math.max(0, Math.min(height - 1, box.y))];
  return boxBetween(
    left,
    top,
    Math.max(left + 1, Math.min(width, rightEdge(box))),
    Math.max(top + 1, Math.min(height, bottomEdge(box))),
  );
}

export function toFinding(edit: Edit, { source, target }: Overlay): Finding {
  const { what, of, axis, places, faint } = edit;
  const occurrences = places.map((place) => ({
    ...what !== "added" && { source: toOriginal(place.source, source) },
    ...what !== "removed" && { target: toOriginal(place.target, target) },
    pointer: toOriginal(keepWithin(place.target, target.image), target),
  }));
  const shown = samplePlaces(occurrences), whole = toOriginal(places[0].target, target);
  const first = what === "removed" ? { ...whole, x: shown[0].x, y: shown[0].y } : shown[0];
  return {
    what,
    ...of && { of },
    ...axis !== undefined && { axis: axis === 0 ? "x" as const : "y" as const },
    ...valuesOf(edit, target.step),
    count: places.length,
    occurrences,
    description: `${describeEdit(edit, [first, ...shown.slice(1)], places.length, target.step)}.`,
    ...faint && { faint },
  };
}

export function toChange({ kind, box: own, faint, edit, shift }: PlacedChange, overlay: Overlay): Change {
  const view = kind === "removed" ? overlay.source : overlay.target,
    box = toOriginal(own, view),
    marks = faint ? { faint } : {};
  if (!edit) {
    const { x: dx, y: dy } = scaled(shift!, view.step);
    return {
      kind,
      box,
      dx,
      dy,
      ...marks,
      description: `Content, ${formatBox(box)}, moved ${describeShift({ x: dx, y: dy })}.`,
    };
  }
  const description = `${describeEdit({ ...edit, shift: undefined }, [box], 1, overlay.target.step)}${
    kind === "removed" && edit.subject !== "page" ? " in the source" : ""
  }.`;
  return {
    kind,
    box,
    ...kind === "recolored" && { from: ownHex(edit.from!), to: ownHex(edit.to!) },
    ...marks,
    description,
  };
}
