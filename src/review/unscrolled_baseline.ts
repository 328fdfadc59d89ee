/** What a capture that scrolled through the page shows, and a baseline that did not scroll cannot. */
import { bottomEdge, overlaps } from "../image/box.ts";
import { boxOf, type Finding } from "../results/finding.ts";
import type { Metadata } from "../store/metadata.ts";

/** The properties by which pages bring content into sight. */
const REVEALS = /^(opacity|visibility|display|transform|translate|scale|clip-path|filter)$/;

/** Whether a diff comes of a baseline that was captured without scrolling. */
export function showsMore(
  baseline: Metadata,
  { scrolling, environment = {} }: Metadata,
  findings: Finding[],
): "surely" | "perhaps" | undefined {
  if (baseline.scrolling || !scrolling) return undefined;
  const { wasScrolled, revealed = [] } = scrolling;
  const isRevealing = ({ styleEdits, domEdits = [], failedLoad }: Finding): boolean =>
    !failedLoad && (!styleEdits || domEdits.length > 0 || styleEdits.some(({ property }) => REVEALS.test(property)));
  const places = findings.filter(isRevealing).flatMap(({ occurrences }) => occurrences.map(boxOf));
  if (places.some((place) => revealed.some((box) => overlaps(box, place)))) return "surely";
  // A canvas that is drawn when it comes into view leaves no trace in the DOM.
  const fold = (environment.viewport?.height ?? 0) * (environment.deviceScale ?? 1);
  const isBelow = findings.some(({ unexplained, occurrences }) =>
    unexplained && occurrences.some((one) => bottomEdge(boxOf(one)) > fold)
  );
  return wasScrolled || isBelow ? "perhaps" : undefined;
}
