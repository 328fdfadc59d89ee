/** How the machine and browser of a capture differ from the baseline's, and what that can account for. */
import type { Change } from "../changes/change.ts";
import { type Box, holdsMost } from "../image/box.ts";
import type { EnvironmentDifference } from "../results/judgement.ts";
import type { FailedLoad } from "../results/review.ts";
import type { Environment, Metadata } from "../store/metadata.ts";

/** Other glyph widths push what follows along its line by a few pixels. */
const MAX_DRIFT_PX = 4;

const FACETS = ["browser", "os", "deviceScale", "viewport", "method"] as const;

function facetValues(environment: Environment): Record<typeof FACETS[number], string | undefined> {
  const { browser, browserVersion, os, deviceScale, viewport, method } = environment;
  return {
    browser: browser && [browser, browserVersion].filter(Boolean).join(" "),
    os,
    deviceScale: deviceScale?.toString(),
    viewport: viewport && `${viewport.width}×${viewport.height}`,
    method,
  };
}

function flagDifferences(old: string[], now: string[]): EnvironmentDifference[] {
  return [
    { facet: "addedFlags" as const, flags: now.filter((flag) => !old.includes(flag)) },
    { facet: "removedFlags" as const, flags: old.filter((flag) => !now.includes(flag)) },
  ].filter(({ flags }) => flags.length > 0);
}

/** What only one side recorded is not known to differ. */
export function environmentDifferences(baseline: Environment = {}, capture: Environment = {}): EnvironmentDifference[] {
  const [old, now] = [facetValues(baseline), facetValues(capture)];
  const differences = FACETS.flatMap((facet): EnvironmentDifference[] => {
    const [from, to] = [old[facet], now[facet]];
    return from && to && from !== to ? [{ facet, from, to }] : [];
  });
  if (baseline.flags && capture.flags) differences.push(...flagDifferences(baseline.flags, capture.flags));
  const [from, to] = [baseline.textRendering, capture.textRendering];
  return from && to && from !== to ? [...differences, { facet: "textRendering" }] : differences;
}

/** Another renderer reshapes text and edges. It does not recolour, add, remove or far move things, or edit a picture. */
export function unexplainedByDrift(changes: Change[], pictures: Box[]): Change[] {
  return changes.filter(({ kind, box, dx = 0, dy = 0 }) => {
    if (kind === "moved") return Math.max(Math.abs(dx), Math.abs(dy)) > MAX_DRIFT_PX;
    return kind !== "changed" || pictures.some((picture) => holdsMost(picture, box));
  });
}

/** The loads that failed on one side only. A baseline that recorded none is taken to have had none. */
export function loadDifferences({ failedLoads: olds = [] }: Metadata, { failedLoads: nows }: Metadata): FailedLoad[] {
  const only = (own: FailedLoad[], other: FailedLoad[]): FailedLoad[] =>
    own.filter((one) => !other.some(({ kind, name }) => kind === one.kind && name === one.name));
  return nows ? [...only(nows, olds), ...only(olds, nows).map((load) => ({ ...load, inBaseline: true as const }))] : [];
}
