/**
 * Captures for visual review, from any Playwright page. The default export is a Playwright Test reporter.
 *
 * @module
 */
export type { RootOption } from "../store/project.ts";
export type { Mask, MaskLength } from "../results/review.ts";
export { clearCaptures } from "../store/captures.ts";
export type { CapturableBrowser, CapturablePage, DevToolsSession } from "./page.ts";
export { OnionskinReporter as default, type ReporterOptions } from "./reporter.ts";
export { snapshot, type SnapshotOptions } from "./snapshot.ts";
