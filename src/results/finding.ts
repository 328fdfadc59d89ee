/** The one type for an edit that was found, from the comparison to the report, and the documented forms of it. */
import type { Cause } from "../changes/cause.ts";
import { minBy } from "../collections.ts";
import { type Box, gapBetween } from "../image/box.ts";
import type { Sides } from "./placing.ts";
import type { ReviewCause } from "./review.ts";

/** How many of each a result lists. */
export const MAX_CAUSES = 12, MAX_CHANGES = 30;
/** How many places of a cause a result names, and how many it keeps for the report's page. */
const MAX_PLACES = 8, MAX_BOXES = 100;

/** One place that shows a finding, in each image's own pixels. What was added has no `source`, and what went no `target`. */
export interface Occurrence extends Sides {
  /** Where to look for it in the target, which for a removed thing is where it would be. */
  pointer?: Box;
}

/** One edit, with all the places that show it. The review adds what the records of the page say. */
export interface Finding extends Omit<ReviewCause, "places" | "boxes"> {
  occurrences: Occurrence[];
}

/** Its box in the target, or in the source if the target lacks it. */
export function boxOf({ source, target }: Sides): Box {
  return (target ?? source)!;
}

export function inReadingOrder<Item extends Sides>(items: Item[]): Item[] {
  return items.toSorted((a, b) => boxOf(a).y - boxOf(b).y || boxOf(a).x - boxOf(b).x);
}

/** The first place, and then those furthest from the ones taken, so that a few stand for all. */
export function samplePlaces(occurrences: Occurrence[]): Box[] {
  const places = occurrences.map((one) => one.pointer ?? boxOf(one));
  if (places.length <= MAX_PLACES) return places;
  const taken = [places[0]], distances = places.map((place) => gapBetween(place, places[0]));
  while (taken.length < MAX_PLACES) {
    const next = minBy(distances.keys(), (i) => -distances[i])!;
    taken.push(places[next]);
    places.forEach((place, i) =>
      distances[i] = i === next ? -1 : Math.min(distances[i], gapBetween(place, places[next]))
    );
  }
  return taken;
}

/** A finding as a comparison's result lists it. */
export function toCause({ occurrences, description, faint, ...facts }: Finding): Cause {
  return { ...facts, places: samplePlaces(occurrences), description, ...faint && { faint } };
}

/** A finding as `results.json` lists it. */
export function toReviewCause(finding: Finding): ReviewCause {
  const boxes = inReadingOrder(finding.occurrences).slice(0, MAX_BOXES);
  return { ...toCause(finding), boxes: boxes.map(({ pointer: _, ...sides }) => sides) };
}
