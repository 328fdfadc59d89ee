import { type Overlay, toView } from "../align/overlay.ts";
import type { Change } from "../changes/change.ts";
import type { Match } from "../changes/match.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { Findings } from "./comparison.ts";
import { type Finding, MAX_CAUSES } from "./finding.ts";

/** All that a comparison found, and what it takes to draw it. Its pixels last as long as the comparison's allocator. */
export interface Analysis {
  /** The documented result, whose lists are cut. */
  result: Findings;
  /** What the result's description says apart from the causes. */
  preamble: string;
  /** Every finding, the most visible first. */
  findings: Finding[];
  /** Every change. Few callers need more than the result lists, so they are made on demand. */
  allChanges(): Change[];
  overlay: Overlay;
  heat: Heat;
  /** What the composite shows under the heat. */
  base: Image;
  /** What both images have, in the pixels of the overlay's views. None if they are the same. */
  matches: Match[];
}

/** The findings that the result lists, in the pixels of the overlay's views, on which pictures are drawn. */
export function findingsInView({ findings, overlay }: Analysis): Finding[] {
  return findings.slice(0, MAX_CAUSES).map((finding) => ({
    ...finding,
    occurrences: finding.occurrences.map(({ source, target }) => ({
      source: source && toView(source, overlay.source),
      target: target && toView(target, overlay.target),
    })),
  }));
}
