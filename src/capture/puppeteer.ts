/**
 * Captures for visual review, from a Puppeteer page.
 *
 * @module
 */
export type { Mask, MaskLength } from "../results/review.ts";
export { clearCaptures } from "../store/captures.ts";
export type { RootOption } from "../store/project.ts";
export type {
  CapturableBrowser,
  CapturableFrame,
  CapturableLocator,
  CapturablePage,
  DevToolsSession,
  PuppeteerBrowser,
  PuppeteerPage,
} from "./page.ts";
export { snapshot, type SnapshotOptions } from "./snapshot.ts";
