/** From evidence to a verdict. The first rule that fits wins. */
import type { Change } from "../changes/change.ts";
import { area, type Box, union } from "../image/box.ts";
import type { ChangedVerdict, Judgement, PassRule } from "../results/judgement.ts";
import { type DiffShape, type Evidence, hasSeenDomEdit, hasSeenStyleEdit, styleCauses } from "../results/review.ts";
import type { Config } from "../store/config.ts";

const LARGE_PERCENT = 1;
const CONCENTRATED_SHARE = 1 / 3;

/** `boxes` are those of the regions, and of changes too faint to make one. */
export function diffShape(diffPercent: number, boxes: Box[], totalPixels: number): DiffShape {
  if (diffPercent > LARGE_PERCENT) return "large";
  const fits = boxes.length > 0 && area(boxes.reduce(union)) <= totalPixels * CONCENTRATED_SHARE;
  return fits ? "concentrated" : "scattered";
}

function sizesDiffer({ baselineSize: old, currentSize: now }: Evidence): boolean {
  return old?.width !== now?.width || old?.height !== now?.height;
}

/** The verdict for a pair that does not pass. With no list of changes, the pixels are not known to be noise. */
export function verdictOfChange(evidence: Evidence): ChangedVerdict {
  const { dom, environment, shape, changes, causes = [] } = evidence;
  if (sizesDiffer(evidence)) return "size-changed";
  if (!dom) return "pixels-only";
  if (hasSeenDomEdit(evidence)) return "structural";
  if (hasSeenStyleEdit(evidence)) return "style-only";
  const outOfView = causes.filter(({ outOfView }) => outOfView);
  if (outOfView.length > 0) return outOfView.every(({ styleEdits }) => styleEdits) ? "style-only" : "structural";
  const hasFailedLoad = causes.some(({ failedLoad }) => failedLoad);
  if ((dom.styleCheck === "unavailable" || dom.unread) && !hasFailedLoad) return "styles-not-compared";
  if (environment && !hasFailedLoad) return "rendering-drift";
  if (shape === "large" || shape === "concentrated") return shape;
  return changes?.length === 0 && !hasFailedLoad ? "likely-noise" : "unexplained";
}

/** An edit that shows, or a failed load, makes even the faintest difference of pixels a change. */
function hasSeenEdit(evidence: Evidence): boolean {
  const { dom, causes = [] } = evidence;
  return hasSeenStyleEdit(evidence) || !!dom?.edits?.some(({ box, unseen }) => box && !unseen) ||
    causes.some(({ failedLoad }) => failedLoad);
}

/** Margins and positions move things. Any other edit changes what is moved. */
const MOVES_ONLY = /^(margin|padding|inset|top|right|bottom|left|gap|row-gap|column-gap|translate|transform)(-|$)/;

function isShiftWithin(tolerance: number, { changes = [], dom }: Evidence): boolean {
  const isSmallMove = ({ kind, dx = 0, dy = 0 }: Change): boolean =>
    kind === "moved" && Math.max(Math.abs(dx), Math.abs(dy)) <= tolerance;
  const { added, removed, textChanges, reordered } = dom?.summary ?? {};
  const isRestyled = styleCauses(dom).some(({ property }) => !MOVES_ONLY.test(property));
  return changes.length > 0 && changes.every(isSmallMove) &&
    !(added || removed || textChanges || reordered || isRestyled);
}

function findPass(verdict: ChangedVerdict, evidence: Evidence, pixels: number, config: Config): PassRule | undefined {
  const { diffCount, diffPercent, totalPixels } = evidence;
  if (verdict === "size-changed" || evidence.problems || evidence.causes?.some(({ outOfView }) => outOfView)) {
    return undefined;
  }
  if (diffCount === 0 && evidence.changes?.length === 0 && !hasSeenEdit(evidence)) {
    return { rule: "under-threshold" };
  }
  const allowed = Math.max(config.maxDiffPixels, config.maxDiffPercent / 100 * totalPixels);
  if (allowed > 0 && pixels <= allowed) return { rule: "threshold", pixels };
  if (config.noiseAutoPass && verdict === "likely-noise" && diffPercent <= config.noiseMaxDiffPercent) {
    return { rule: "noise" };
  }
  if (isShiftWithin(config.shiftTolerance, evidence)) return { rule: "shift", tolerance: config.shiftTolerance };
  return undefined;
}

/**
 * Judges a pair in which some pixel differs, or something out of view. The evidence must have every change.
 * `changedPixels` is the count that is held against the tolerances.
 */
export function judge(evidence: Evidence, changedPixels: number, config: Config): Judgement {
  const verdict = verdictOfChange(evidence), pass = findPass(verdict, evidence, changedPixels, config);
  return pass ? { verdict: "passed", pass } : { verdict };
}
