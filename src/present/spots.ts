/** The numbered list of a snapshot, which the page boxes on the pictures and steps through. */
import type { Change } from "../changes/change.ts";
import { formatBox } from "../image/box.ts";
import { locate, type Located } from "./line_up.ts";
import type { Entry } from "./model.ts";
import { shortSelector } from "./wording.ts";

export interface Spot {
  /** Chooses its colour. */
  kind: Change["kind"];
  description: string;
  /** One or more boxes, which share its number. */
  places: Located[];
}

/** The changes; or where there are none to tell, as in a report that TestivAI wrote, the regions. */
export function listSpots({ changes = [], regions = [] }: Entry): Spot[] {
  if (changes.length > 0) {
    return changes.map((change) => ({
      kind: change.kind,
      description: change.faint ? `${change.description} (faint)` : change.description,
      places: [locate(change)],
    }));
  }
  return regions.map((box) => {
    const under = box.elements?.[0] ? `, on ${shortSelector(box.elements[0].selector)}` : "";
    return { kind: "changed", description: `Pixels differ in ${formatBox(box)}${under}.`, places: [box] };
  });
}

/** How many more there are than `listSpots` gives. */
export function spotsOmitted({ changes, changesOmitted = 0, regionsOmitted = 0 }: Entry): number {
  return changes?.length ? changesOmitted : regionsOmitted;
}
