/** How the machine and browser of a capture differ from the baseline's, and what that can account for. */
import type { Change } from "../changes/change.ts";
import { area, type Box, intersect } from "../image/box.ts";
import type { Environment } from "../store/metadata.ts";
import { oneLine } from "../text.ts";

/** Other glyph widths push what follows along its line by a few pixels. */
const MAX_DRIFT_PX = 4;

function environmentFacets(environment: Environment): Record<string, string | undefined> {
  const { browser, browserVersion, os, deviceScale, viewport, method } = environment;
  return {
    "browser": browser && [browser, browserVersion].filter(Boolean).join(" "),
    "OS": os,
    "device scale": deviceScale?.toString(),
    "viewport": viewport && `${viewport.width}×${viewport.height}`,
    "capture method": method,
  };
}

function flagDifferences(old: string[], now: string[]): string[] {
  const only = (word: string, own: string[], other: string[]): string[] => {
    const flags = own.filter((flag) => !other.includes(flag));
    return flags.length > 0 ? [`browser now ${word} ${oneLine(flags.join(" "), 120)}`] : [];
  };
  return [...only("with", now, old), ...only("without", old, now)];
}

/** What only one side recorded is not known to differ. */
export function environmentDifferences(baseline: Environment = {}, capture: Environment = {}): string[] {
  const [old, now] = [environmentFacets(baseline), environmentFacets(capture)];
  const differences = Object.keys(old).flatMap((facet) => {
    const [from, to] = [old[facet], now[facet]];
    return from && to && from !== to ? [`${facet} ${oneLine(from, 60)} → ${oneLine(to, 60)}`] : [];
  });
  if (baseline.flags && capture.flags) differences.push(...flagDifferences(baseline.flags, capture.flags));
  const [from, to] = [baseline.textRendering, capture.textRendering];
  return from && to && from !== to ? [...differences, "text is drawn differently (fonts or smoothing)"] : differences;
}

/** Another renderer reshapes text and edges. It does not recolour, add, remove or far move things, or edit a picture. */
export function unexplainedByDrift(changes: Change[], pictures: Box[]): Change[] {
  return changes.filter(({ kind, box, dx = 0, dy = 0 }) => {
    if (kind === "moved") return Math.max(Math.abs(dx), Math.abs(dy)) > MAX_DRIFT_PX;
    return kind !== "changed" || pictures.some((picture) => area(intersect(picture, box)) * 2 > area(box));
  });
}
