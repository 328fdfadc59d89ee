/** This run's captures. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt, OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import { entryAt, jsonText, makeUntrackedFolder, readJson, remove } from "./files.ts";
import { withLock } from "./lock.ts";
import { type Metadata, metadataSchema, type Run } from "./metadata.ts";
import { clashMessage, foldName, listNames, removeEmptyFolders, snapshotFolder } from "./names.ts";
import { openProject, type Project, resultsPath, type RootOption } from "./project.ts";
import { writeFiles } from "./snapshot_files.ts";

/** Deletes the captures of the last run, so that a test which no longer exists shows as a missing baseline. */
export function clearCaptures(options: RootOption = {}): void {
  remove(openProject(options).capturesDir);
}

/** Starts the `test` of each capture that onionskin takes with its own browser, which tells it from a test suite's. */
export const BROWSER_RUN_PREFIX = "onionskin capture ";

/** Empty if it cannot be read, which the review of that capture reports. */
export function captureMetadata(base: string, name: string): Metadata {
  return attempt(() => readJson(metadataSchema, join(snapshotFolder(base, name), "metadata.json"))) ?? {};
}

/** When a capture was taken, in milliseconds. */
export function capturedAt(base: string, name: string, { timestamp = "" } = captureMetadata(base, name)): number {
  return Date.parse(timestamp) || attempt(() => entryAt(join(base, name, "screenshot.png"))?.mtimeMs) || 0;
}

/** Deletes the captures that `isStale` picks, and returns the names of the others. */
export function dropCaptures(project: Project, isStale: (name: string, run?: Run) => boolean): Promise<string[]> {
  return withLock(project, (renew) =>
    listNames(project.capturesDir).filter((name) => {
      renew();
      const folder = attempt(() => snapshotFolder(project.capturesDir, name));
      if (!folder || !isStale(name, captureMetadata(project.capturesDir, name).run)) return true;
      // The folder may also hold other snapshots.
      writeFiles(folder, {});
      removeEmptyFolders(folder, name);
      return false;
    }));
}

/** The folders there are that macOS or Windows would take for this name. */
function findSpellings(base: string, name: string): string[] {
  let found = [""];
  for (const part of name.split("/")) {
    found = found.flatMap((parent) =>
      readdirSync(join(base, parent), { withFileTypes: true })
        .filter((entry) => entry.isDirectory() && foldName(entry.name) === foldName(part))
        .map((entry) => parent ? `${parent}/${entry.name}` : entry.name)
    );
  }
  return found;
}

/** Who took the capture in a folder, if that was in this run. A report ends a run. */
function takerInRun(project: Project, folder: string, run: Run): Run | undefined {
  const path = join(folder, "metadata.json");
  // What cannot be read was not written by this run.
  const taker = attempt(() => readJson(metadataSchema, path)?.run);
  if (taker?.id !== run.id) return undefined;
  const reported = entryAt(resultsPath(project))?.mtimeMs ?? 0;
  const isRetry = taker.test === run.test && taker.attempt !== run.attempt;
  return isRetry || reported >= entryAt(path)!.mtimeMs ? undefined : taker;
}

/** Stores a capture in place of an earlier run's, and returns its folder. */
export function saveCapture(
  project: Project,
  name: string,
  capture: { screenshot: Uint8Array; html?: string; elements?: string; metadata: Metadata & { run: Run } },
): Promise<string> {
  const { capturesDir } = project;
  return withLock(project, () => {
    makeUntrackedFolder(capturesDir);
    const folder = snapshotFolder(capturesDir, name);
    for (const other of findSpellings(capturesDir, name)) {
      const taker = takerInRun(project, join(capturesDir, other), capture.metadata.run);
      if (taker && other !== name) throw new OnionskinError(clashMessage(name, other));
      if (taker) {
        const advice = taker.test ? `, in ${quote(taker.test, 200)}` : ". To start a new run, call clearCaptures()";
        throw new OnionskinError(
          `Each snapshot needs its own name, but this run has captured ${quote(name)}${advice}.`,
        );
      }
      // With the old files gone first, a capture that is cut short lacks its screenshot, and is never a mix of two.
      writeFiles(join(capturesDir, other), {});
      if (readdirSync(join(capturesDir, other)).length === 0) remove(join(capturesDir, other));
    }
    const encoder = new TextEncoder();
    writeFiles(folder, {
      "dom.html": capture.html ? encoder.encode(capture.html) : undefined,
      "elements.json": capture.elements ? encoder.encode(capture.elements) : undefined,
      "metadata.json": encoder.encode(jsonText(capture.metadata)),
      "screenshot.png": capture.screenshot,
    });
    return folder;
  });
}
