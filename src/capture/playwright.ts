/**
 * Captures for visual review, from any Playwright page. The default export is a Playwright Test reporter.
 *
 * @module
 */
export type { RootOption } from "../store/project.ts";
export type { Mask, MaskLength } from "../results/review.ts";
export { clearCaptures } from "../store/captures.ts";
export type {
  CapturableBrowser,
  CapturableFrame,
  CapturableLocator,
  CapturablePage,
  DevToolsSession,
  PuppeteerBrowser,
  PuppeteerPage,
} from "./page.ts";
export { OnionskinReporter as default, type ReporterOptions, type RunConfig } from "./reporter.ts";
export type { TestCase, TestResult, TestStep } from "./run_scope.ts";
export { snapshot, type SnapshotOptions } from "./snapshot.ts";
