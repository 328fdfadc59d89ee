/** The numbered list of a snapshot, which the page boxes on the pictures and steps through. */
import type { Change } from "../changes/change.ts";
import { changeKindOf, numberedList } from "./causes.ts";
import type { Located } from "./line_up.ts";
import type { Entry } from "./model.ts";

export interface Spot {
  /** Chooses its colour. */
  kind: Change["kind"];
  description: string;
  /** One or more boxes, which share its number. */
  places: Located[];
}

export function listSpots(entry: Entry): Spot[] {
  return numberedList(entry).causes.map((cause): Spot => {
    const { description, faint, places, domEdits = [] } = cause;
    // A removed element, like a change that is one, has its box in the earlier picture.
    const inSource = domEdits.length > 0
      ? domEdits.every(({ kind }) => kind === "removed")
      : !entry.causes?.length && cause.what === "removed";
    return {
      kind: changeKindOf(cause),
      description: faint ? `${description} (faint)` : description,
      places: places.map((box) => ({ ...box, inSource })),
    };
  });
}
