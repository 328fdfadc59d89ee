/**
 * Compares a design with a page, or a test run with its baselines, and says what to edit. {@linkcode compare} takes two
 * pictures, {@linkcode inspectDesign} outlines a design, {@linkcode matchDesign} finds the CSS fixes for a page, and
 * {@linkcode report} reviews a test run.
 *
 * ```ts
 * import { compare } from "@onionskin/onionskin";
 *
 * const { verdict, causes } = await compare("fixtures/before.png", "fixtures/after.png");
 * console.log(verdict, causes.map((cause) => cause.description));
 * ```
 *
 * @module
 */
export { compare } from "./src/compare/compare.ts";
export { inspectDesign } from "./src/design/inspect_design.ts";
export { OnionskinError } from "./src/errors.ts";
export { matchDesign } from "./src/repair/match_design.ts";
export { approve } from "./src/approval/approve.ts";
export { prune } from "./src/approval/prune.ts";
export { report, undoApproval } from "./src/workers/report.ts";

export type { Place, Placement } from "./src/align/overlay.ts";
export type { Cause, CauseKind, ObjectCount } from "./src/changes/cause.ts";
export type { Change, ChangeKind } from "./src/changes/change.ts";
export type { ImageInput, NamedBytes, RawImage } from "./src/compare/inputs.ts";
export type { NodesInput } from "./src/design/figma/file.ts";
export type { InspectDesignOptions } from "./src/design/inspect_design.ts";
export type { InspectOptions } from "./src/design/inspect_options.ts";
export type { InspectResult, OutlineFont, OutlineItem, OutlineRun } from "./src/results/inspection.ts";
export type { CompareOptions } from "./src/compare/settings.ts";
export type { Alignment, BriefResult, CompareResult, Findings, Summary, Verdict } from "./src/results/comparison.ts";
export type { Box, Point, Size } from "./src/image/box.ts";
export type { Cluster, Clustering, Severity } from "./src/pixels/cluster.ts";
export type { InlinePicture } from "./src/render/model_pictures.ts";
export type { MatchDesignOptions } from "./src/repair/match_design.ts";
export type { MatchOptions } from "./src/repair/options.ts";
export type {
  ElementName,
  Fix,
  FrameStanding,
  LayerName,
  MatchResult,
  Obstacle,
  PageCause,
  PageStanding,
} from "./src/results/match.ts";
export type { Approval, ApprovalOptions, ApproveOptions } from "./src/approval/approve.ts";
export type { Pruning } from "./src/approval/prune.ts";
export type { Undo } from "./src/approval/undo.ts";
export type { Step } from "./src/store/step_schema.ts";
export type { RootOption } from "./src/store/project.ts";
export type { ReportOptions, ReportProgress } from "./src/report/report.ts";
export type { Gap, LineUp, Move, Side, Sides } from "./src/results/placing.ts";
export type {
  AppliedMask,
  DiffShape,
  DomEdit,
  DomEvidence,
  DomSummary,
  EnvironmentEvidence,
  FailedLoad,
  Mask,
  MaskLength,
  NamedElement,
  Overflow,
  PageShift,
  Problem,
  Region,
  RegionElement,
  Results,
  ResultsSummary,
  ReviewCause,
  ReviewVerdict,
  SharedEnvironment,
  SignalGroup,
  SnapshotResult,
  StyleEdit,
  StyleOrigin,
} from "./src/results/review.ts";
