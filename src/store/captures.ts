/** This run's captures. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt, OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import { entryAt, jsonText, makeUntrackedFolder, readJson, remove } from "./files.ts";
import { withLock } from "./lock.ts";
import { type Metadata, metadataSchema, type Run } from "./metadata.ts";
import { clashMessage, foldName, listNames, snapshotFolder } from "./names.ts";
import { openProject, type Project, resultsPath, type RootOption } from "./project.ts";
import { writeFiles } from "./snapshot_files.ts";

/** Deletes the captures of the last run, so that a test which no longer exists shows as a missing baseline. */
export function clearCaptures(options: RootOption = {}): void {
  remove(openProject(options).capturesDir);
}

/** Deletes the captures that `isStale` picks, and returns the names of the others. */
export function dropCaptures(project: Project, isStale: (name: string, run?: Run) => boolean): Promise<string[]> {
  return withLock(project, () =>
    listNames(project.capturesDir).filter((name) => {
      const folder = attempt(() => snapshotFolder(project.capturesDir, name));
      const run = folder ? attempt(() => readJson(metadataSchema, join(folder, "metadata.json"))?.run) : undefined;
      if (!folder || !isStale(name, run)) return true;
      // The folder may also hold other snapshots.
      writeFiles(folder, {});
      if (readdirSync(folder).length === 0) remove(folder);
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
  capture: { screenshot: Uint8Array; html: string; elements: string; metadata: Metadata & { run: Run } },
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
      "dom.html": encoder.encode(capture.html),
      "elements.json": encoder.encode(capture.elements),
      "metadata.json": encoder.encode(jsonText(capture.metadata)),
      "screenshot.png": capture.screenshot,
    });
    return folder;
  });
}
