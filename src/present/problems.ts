/** A page's new problems in words. */
import type { NamedElement, Problem } from "../results/review.ts";
import type { RecordedFlaw } from "../store/element_map.ts";
import { listFirst } from "../text.ts";
import { nameOrSelector } from "./wording.ts";

const MAX_TOLD = 2;

export interface ProblemFacts extends Pick<RecordedFlaw, "contrast"> {
  what: Problem["what"];
  /** The first of `count` elements that have it. */
  subject: NamedElement;
  count: number;
  /** What overlaps, covers, clips or holds it, unless that `isOwnBox`. */
  other?: NamedElement;
  isOwnBox: boolean;
  /** That other element is fixed and has no words. */
  isOverlay: boolean;
  /** How far it reaches past the viewport. */
  pixels?: number;
}

function predicate({ what, other, isOwnBox, isOverlay, contrast, pixels }: ProblemFacts): string {
  const name = other && nameOrSelector(other);
  switch (what) {
    case "overlap":
      return name ? `is printed over ${name}` : "has lines that are printed over each other";
    case "covered":
      return `is covered by ${isOverlay ? "an overlay, " : ""}${name}`;
    case "clipped":
      return `is cut off by ${name ?? (isOwnBox ? "its own box" : "the edge of the page")}`;
    case "contrast":
      return `is hard to read: ${contrast!.text} on ${contrast!.backdrop} has a contrast of ${contrast!.ratio}:1`;
    case "overflow":
      return pixels ? `overflows the viewport by ${pixels} px` : `runs out of ${name ?? "its own box"}`;
    case "focus":
      return "has lost its focus ring";
  }
}

export function describeProblem(facts: ProblemFacts): string {
  const { subject, count } = facts;
  return `${nameOrSelector(subject)} ${predicate(facts)}${count > 1 ? ` (${count} elements)` : ""}`;
}

/** The first problems on one line, each after its kind. */
export function describeProblems(problems: Problem[], omitted: number = 0): string {
  const told = problems.map(({ what, description }) => `${what}: ${description}`);
  return listFirst(told, MAX_TOLD, "; ", problems.length + omitted);
}
