/** Brings the metadata of a baseline that was captured without scrolling to the meaning that it has today. */
import { overlaps } from "../image/box.ts";
import { type Environment, type Metadata, recordedBoxes } from "./metadata.ts";

/** On a phone, such a baseline gives the width of a page that overflows as that of its viewport. */
function upgradeEnvironment({ environment }: Metadata, capture: Metadata): Environment | undefined {
  const [old, now] = [environment?.viewport, capture.environment?.viewport];
  const isZoomedOut = old && now && old.width > now.width && old.height > old.width &&
    Math.abs(old.height * now.width / old.width - now.height) < 1;
  return isZoomedOut ? { ...environment, viewport: now } : environment;
}

/** It also has the boxes of hidden elements, and measures from the first screen of a page that overflows leftward. */
function upgradeMaskRects({ maskRects }: Metadata, capture: Metadata): Metadata["maskRects"] {
  if (capture.scrolling?.leftward) return [];
  return maskRects?.filter((rect) => {
    const [box] = recordedBoxes(rect.selector, [rect]);
    return recordedBoxes(rect.selector, capture.maskRects).some((other) => overlaps(box, other));
  });
}

/** The baseline alone does not tell which of its values are misleading, so this takes the capture too. */
export function upgradeMetadata(baseline: Metadata, capture: Metadata): Metadata {
  if (baseline.scrolling || !capture.scrolling) return baseline;
  return {
    ...baseline,
    environment: upgradeEnvironment(baseline, capture),
    maskRects: upgradeMaskRects(baseline, capture),
  };
}
