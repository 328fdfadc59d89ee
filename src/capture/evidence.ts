/**
 * Adds DOM and style evidence to Playwright Test's `toHaveScreenshot`. Import it in `playwright.config.ts`, beside
 * onionskin's reporter.
 *
 * ```ts ignore
 * import "@onionskin/onionskin/playwright/evidence";
 * ```
 *
 * Playwright has no public way to extend that assertion in every test, so this watches three of its private members.
 * It never changes what an assertion does: if anything here fails, a snapshot has only its pixels.
 *
 * @module
 */
import process from "node:process";
import { errorMessage } from "../errors.ts";
import type { Box } from "../image/box.ts";
import { recordOf, screenshotDigest } from "../store/baselines.ts";
import { FORMAT_VERSION, jsonText, readIfPresent } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { snapshotFolder } from "../store/names.ts";
import { openProject } from "../store/project.ts";
import { sameBytes, writeFiles } from "../store/snapshot_files.ts";
import { draftsDir, locateBaseline } from "./assertions.ts";
import { leaveOut, locate, PROMPTLY, SUBJECT } from "./locators.ts";
import { type CapturableLocator, type CapturablePage, inPage } from "./page.ts";
import { toIgnored } from "./store_snapshot.ts";
import { takeRecord } from "./take_capture.ts";
import { isOldPlaywright, ROOT_VARIABLE, runningPlaywright, runningTest } from "./test_context.ts";

interface Expectation {
  expected?: Uint8Array;
  isNot: boolean;
  locator?: CapturableLocator;
  clip?: Box;
  fullPage?: boolean;
  mask?: CapturableLocator[];
  scale?: "css" | "device";
  /** The text of `stylePath`. */
  style?: string;
}

interface PrivatePage extends CapturablePage {
  _expectScreenshot(expectation: Expectation): Promise<{ actual?: Uint8Array; errorMessage?: string }>;
}

interface PrivateTestInfo {
  _resolveSnapshotPaths(...args: unknown[]): { absoluteSnapshotPath: string };
}

interface PrivatePlaywright {
  _instrumentation?: { addListener(listener: object): void };
}

/** The baselines that the running test has asked for, the latest first. */
const baselinePaths = new WeakMap<object, string[]>();

async function recordPage(page: CapturablePage, expectation: Expectation, picture: Uint8Array): Promise<void> {
  const { expected, locator, mask = [], scale, style } = expectation;
  // Assertions can run side by side, so the latest path is not always this one's.
  const path = baselinePaths.get(runningTest() ?? {})?.find((path) =>
    !expected || sameBytes(readIfPresent(path), expected)
  );
  if (path === undefined) throw new Error("this version of Playwright does not say which baseline it uses");
  const project = openProject({ root: process.env[ROOT_VARIABLE] });
  const { name, baselineFile, folder } = locateBaseline(project, path);
  if (recordOf(picture, folder)) return;

  const { html, elements, metadata } = await takeRecord(page, {
    ...{ ignored: toIgnored(project.config.ignoreSelectors), masks: [], stabilize: true, style },
    fullPage: !locator && !!expectation.fullPage,
    scale: scale === "device" ? undefined : 1,
    clip: async () => (locator ? await locator.boundingBox(PROMPTLY) : expectation.clip) ?? undefined,
    async beforeRecord() {
      if (locator) await locate(page, locator, SUBJECT);
      // Playwright paints its masks over, so what is under them is not in the picture.
      for (const one of mask) await locate(page, one, String(one));
      await inPage(page, leaveOut, { subject: SUBJECT, others: mask.map(String) });
    },
  });
  const digest = screenshotDigest(picture), encoder = new TextEncoder();
  const about = { formatVersion: FORMAT_VERSION, name, baselineFile, screenshotDigest: digest, ...metadata };
  await withLock(project, () =>
    writeFiles(snapshotFolder(draftsDir(project), name), {
      "dom.html": encoder.encode(html),
      "elements.json": encoder.encode(elements),
      "metadata.json": encoder.encode(jsonText(about)),
    }));
}

const watched = new WeakSet<object>();

/** An object's prototype, the first time that it is asked for. */
function unwatchedPrototype<T extends object>(instance: T | undefined): T | undefined {
  const prototype = instance && Object.getPrototypeOf(instance);
  return prototype && !watched.has(prototype) && watched.add(prototype) ? prototype : undefined;
}

function watchPaths(): void {
  const prototype = unwatchedPrototype(runningTest() as PrivateTestInfo | undefined);
  const resolve = prototype?._resolveSnapshotPaths;
  if (!resolve) return;
  prototype._resolveSnapshotPaths = function (...args) {
    const paths = resolve.apply(this, args);
    baselinePaths.set(this, [paths.absoluteSnapshotPath, ...baselinePaths.get(this) ?? []]);
    return paths;
  };
}

function watchScreenshots(page: PrivatePage): void {
  const prototype = unwatchedPrototype(page), expect = prototype?._expectScreenshot;
  if (!expect) return;
  prototype._expectScreenshot = async function (expectation) {
    const outcome = await expect.call(this, expectation);
    const picture = outcome.errorMessage ? outcome.actual : expectation.expected ?? outcome.actual;
    // The reporter names a Playwright that is too old, once.
    if (picture && !expectation.isNot && !isOldPlaywright(runningTest()?.config.version)) {
      await recordPage(this, expectation, picture).catch((error: unknown) =>
        console.error(`onionskin: this screenshot has no DOM or styles: ${errorMessage(error)}`)
      );
    }
    return outcome;
  };
}

// Without the reporter, which sets the root, nothing would read the records.
if (process.env[ROOT_VARIABLE]) {
  runningPlaywright<PrivatePlaywright>()?._instrumentation?.addListener({
    runAfterCreateBrowserContext(context: { pages(): PrivatePage[]; on(event: "page", watch: object): void }): void {
      const watch = (page: PrivatePage): void => {
        watchPaths();
        watchScreenshots(page);
      };
      context.pages().forEach(watch);
      context.on("page", watch);
    },
  });
}
