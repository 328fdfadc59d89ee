/** The numbered list of a snapshot, which the page boxes on the pictures and steps through. */
import type { Change } from "../changes/change.ts";
import type { Analysis } from "../results/analysis.ts";
import type { Sides } from "../results/placing.ts";
import type { ReviewCause } from "../results/review.ts";
import { changeKindOf, type Listed, numberedList } from "./causes.ts";
import type { Located } from "../line_up/compose.ts";

/** The most places of one cause that a result keeps for the page. */
const MAX_BOXES = 100;

export interface Spot {
  cause: ReviewCause;
  /** Chooses its colour. */
  kind: Change["kind"];
  description: string;
  /** One or more boxes, which share its number. */
  places: Located[];
}

/** The places that a result keeps, in reading order. */
export function keptBoxes<Place extends Sides>(places: Place[]): Place[] {
  const corners = places.map((place) => ({ place, ...(place.target ?? place.source)! }));
  return corners.sort((a, b) => a.y - b.y || a.x - b.x).slice(0, MAX_BOXES).map(({ place }) => place);
}

/** A comparison's causes with their places in both pictures, in the pixels that were compared. */
export function boxedCauses({ findings, edits }: Analysis): ReviewCause[] {
  return findings.causes.map((cause, at) => ({
    ...cause,
    boxes: keptBoxes(edits[at].places.map(({ source, target }) => ({ source, target }))),
  }));
}

/** Of what was added or removed, the pixels also give a box where it would be, which holds something else. */
function locate({ what }: ReviewCause, { source, target }: Sides): Located {
  if (what === "removed" && source) return { source, isAlone: true };
  if (what === "added" && target) return { target, isAlone: true };
  return { source, target, isAlone: !source || !target };
}

export function listSpots(entry: Listed): Spot[] {
  return numberedList(entry).causes.map((cause): Spot => {
    const { what, faint, count, boxes, outOfView } = cause;
    // A change has one box, which for a removal is the earlier picture's. What is out of view has its pane's.
    const isAlone = !outOfView && (what === "removed" || what === "added");
    const places = boxes?.map((sides) => locate(cause, sides)) ??
      cause.places.map((box) => isAlone ? locate(cause, { source: box, target: box }) : { target: box });
    const remarks = [
      faint && "(faint)",
      places.length > 0 && places.length < count && `(${places.length} of ${count} places are boxed)`,
    ];
    return {
      cause,
      kind: changeKindOf(cause),
      description: [cause.description, ...remarks].filter(Boolean).join(" "),
      places,
    };
  });
}
