/** Playwright Test's own screenshot assertions, as captures whose baselines are Playwright's own files. */
import { dirname, join, relative, sep } from "node:path";
import { attempt, OnionskinError } from "../errors.ts";
import { baselineFiles, type BaselinePlace, baselinePlace, recordOf, runnerSnapshotName } from "../store/baselines.ts";
import { captureMetadata, saveCapture } from "../store/captures.ts";
import { entryAt, FORMAT_VERSION, readIfPresent, remove } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { listNames, removeEmptyFolders, snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { parseMetadata, sameBytes, writeFiles } from "../store/snapshot_files.ts";
import type { TestCase, TestStep } from "./run_scope.ts";
import { testName } from "./test_context.ts";

interface Failure {
  test: string;
  expected: string;
  actual: string;
  /** Two screenshots in a row never agreed. */
  isUnsteady: boolean;
}

/** Where workers leave the records of pages, until the reporter knows which pictures they belong to. */
export function draftsDir({ stateDir }: Project): string {
  return join(stateDir, "records");
}

export function locateBaseline(project: Project, path: string): { name: string; baselineFile: string } & BaselinePlace {
  const baselineFile = relative(project.root, path).replaceAll(sep, "/"), name = runnerSnapshotName(baselineFile);
  return { name, baselineFile, ...baselinePlace(project, { name, baselineFile }) };
}

/** Only the last attempt counts, and not what a test caught, tried again, or is expected to fail on. */
function failuresOf(test: TestCase): Failure[] {
  const { status, attachments = [] } = test.results.at(-1) ?? {};
  if (status === test.expectedStatus || status === "passed") return [];
  const pictures = new Map(
    attachments.filter(({ contentType }) => contentType.startsWith("image/"))
      .map(({ name, path }) => [name, path]),
  );
  return [...pictures].flatMap(([name, actual]) => {
    const sibling = (role: string): string | undefined => pictures.get(name.replace(/-actual(?=\.\w+$)/, `-${role}`));
    const expected = sibling("expected");
    if (!actual || !expected || expected === actual) return [];
    return [{ test: testName(test.titlePath()), expected, actual, isUnsteady: sibling("previous") !== undefined }];
  });
}

async function saveFailure(project: Project, id: string, failure: Failure): Promise<void> {
  const { test, expected, actual, isUnsteady } = failure;
  // A Playwright that is too old attaches only a copy of the baseline, and the reporter says so.
  if (dirname(expected) === dirname(actual)) return;
  const { name, baselineFile } = locateBaseline(project, expected), screenshot = readIfPresent(actual);
  if (!screenshot) throw new OnionskinError(`Playwright has deleted ${actual}. Do not set preserveOutput to "never".`);
  const drafts = snapshotFolder(draftsDir(project), name), record = recordOf(screenshot, drafts) ?? {};
  const text = (bytes?: Uint8Array): string | undefined => bytes && new TextDecoder().decode(bytes);
  const warnings = [
    isUnsteady && "The page never held still: no two screenshots agreed. Mask what moves.",
    sameBytes(screenshot, readIfPresent(expected)) &&
    "Playwright had no baseline and wrote this picture as one. Look at it before you commit it.",
  ].filter((warning) => warning !== false);
  await saveCapture(project, name, {
    screenshot,
    html: text(record["dom.html"]),
    elements: text(record["elements.json"]),
    metadata: {
      ...parseMetadata(record, drafts),
      ...{ formatVersion: FORMAT_VERSION, name, baselineFile, timestamp: new Date().toISOString() },
      ...warnings.length > 0 && { warnings },
      run: { id, test, attempt: id },
    },
  });
}

/** Stores a capture for each failed assertion. Returns why any could not be. */
export async function saveFailures(project: Project, id: string, tests: TestCase[]): Promise<string[]> {
  // Tests may share a baseline, and it can be replaced by one picture only.
  const failures = new Map(tests.flatMap(failuresOf).map((failure) => [failure.expected, failure]));
  const problems: string[] = [];
  for (const failure of failures.values()) {
    await saveFailure(project, id, failure).catch((error: unknown) => {
      if (!(error instanceof OnionskinError)) throw error;
      problems.push(error.message);
    });
  }
  return problems;
}

export function hasAssertions(tests: TestCase[]): boolean {
  return countPassed(tests) > 0 || tests.some((test) => failuresOf(test).length > 0);
}

export function countPassed(tests: TestCase[]): number {
  const count = (steps: TestStep[]): number =>
    steps.reduce(
      (sum, { category, title, error, steps }) =>
        sum + (category === "expect" && !error && title.includes("toHaveScreenshot") ? 1 : count(steps)),
      0,
    );
  return tests.reduce((sum, { results }) => sum + count(results.at(-1)?.steps ?? []), 0);
}

/** Keeps each draft that is of a picture which is now a baseline, and drops the records of baselines that are gone. */
export async function settleRecords(project: Project): Promise<void> {
  const drafts = draftsDir(project), { recordsDir } = project;
  const placeOf = (base: string, name: string): BaselinePlace | undefined => {
    const { baselineFile } = captureMetadata(base, name);
    return baselineFile === undefined ? undefined : attempt(() => baselinePlace(project, { name, baselineFile }));
  };
  await withLock(project, (renew) => {
    for (const name of listNames(drafts)) {
      renew();
      const place = placeOf(drafts, name), present = place && attempt(() => baselineFiles(place));
      const record = present?.["screenshot.png"] && !present["dom.html"] &&
        recordOf(present["screenshot.png"], snapshotFolder(drafts, name));
      if (record) writeFiles(place!.folder, record);
    }
    remove(drafts);
    for (const name of listNames(recordsDir)) {
      renew();
      const place = placeOf(recordsDir, name);
      if (!place || entryAt(place.runnerFile!)) continue;
      writeFiles(place.folder, {});
      removeEmptyFolders(place.folder, name);
    }
  });
}
