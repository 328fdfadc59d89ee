/** One run out of the captures that its shards took. */
import { readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt, fileError, OnionskinError } from "../errors.ts";
import { overlaps, protectInputs } from "../paths.ts";
import { listFirst, quote } from "../text.ts";
import { capturedAt, captureMetadata } from "./captures.ts";
import { entryAt, jsonText, makeUntrackedFolder, remove, rename } from "./files.ts";
import { joinRuns, readLastRun, RUN_FILE, writeLastRun } from "./last_run.ts";
import { withLock } from "./lock.ts";
import { clashMessage, findClashes, listNames, snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";
import { SHARD_FILES, shardIn } from "./shards.ts";
import { parseMetadata, readFiles, sameBytes, type SnapshotFiles, writeFiles } from "./snapshot_files.ts";
import { readSources, SOURCES_FILE, writeSources } from "./sources.ts";

const UNSTEADY = "Several shards took this snapshot, and their pictures differ. This is the latest.";

/** Whether a folder is known to be the top of a run's captures. */
function isMarked(folder: string): boolean {
  return [...SHARD_FILES, RUN_FILE, SOURCES_FILE].some((file) => attempt(() => entryAt(join(folder, file))));
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())
      .map(({ name }) => join(folder, name)).sort();
  } catch (error) {
    throw fileError("read", `the captures in ${folder}`, error);
  }
}

/**
 * Several artifacts are downloaded into a folder each, and a single one straight into the folder that was asked for.
 * Either way, that folder or all that is in it may be what is given.
 */
function findShardFolders(paths: string[], project: Project): string[] {
  const isPart = (path: string): boolean =>
    !isMarked(path) && (isMarked(dirname(path)) || !!attempt(() => entryAt(join(path, "screenshot.png"))));
  const unpacked = new Set(paths.filter(isPart).map((path) => dirname(path)));
  const folders = new Set(paths.map((path) => unpacked.has(dirname(path)) ? dirname(path) : path));
  return [...folders].flatMap((folder) => {
    checkFolder(folder, project);
    const inner = isMarked(folder) ? [] : subfolders(folder);
    return inner.some(isMarked) ? inner : [folder];
  });
}

function checkFolder(folder: string, { capturesDir, reportDir }: Project): void {
  protectInputs([folder], [join(reportDir, "images")]);
  if (overlaps(capturesDir, folder)) {
    throw new OnionskinError(
      `Cannot merge ${folder}: it overlaps ${capturesDir}, which the merge replaces. Keep each shard's folder elsewhere.`,
    );
  }
  try {
    if (!statSync(folder).isDirectory()) throw new OnionskinError(`Cannot merge ${folder}: it is not a folder.`);
  } catch (error) {
    throw fileError("read", `the captures in ${folder}`, error);
  }
}

/** Folders with no shard file, as other adapters write them, are taken as they are, unless one is empty. */
function checkComplete(folders: string[]): void {
  const shards = folders.map(shardIn);
  const total = shards.find(Boolean)?.total;
  const marksItsEnd = shards.some((shard) => shard?.finished);
  const seen = new Map<number, string>();
  folders.forEach((folder, at) => {
    const shard = shards[at];
    const refuse = (cause: string): OnionskinError => new OnionskinError(`Cannot merge ${folder}: ${cause}.`);
    if (!shard) {
      if (total) throw refuse(`it has no ${SHARD_FILES[0]}, though another folder does. Copy it with its hidden files`);
      if (listNames(folder).length > 0 || readLastRun(folder)) return;
      throw refuse("it holds no capture. Check that its shard ran, and was copied whole");
    }
    const { current } = shard, finished = shard.finished || shard.isUnsure && !marksItsEnd;
    if (shard.total !== total) throw refuse(`it is one of ${shard.total} shards, and another is one of ${total}`);
    if (seen.has(current)) throw refuse(`it is shard ${current}, and so is ${seen.get(current)}`);
    if (!finished) throw refuse(`shard ${current} of ${total} was stopped before its tests ended. Run it again`);
    seen.set(current, folder);
  });
  const absent = Array.from({ length: total ?? 0 }, (_, at) => at + 1).filter((number) => !seen.has(number));
  if (absent.length > 0) {
    const which = `${absent.length > 1 ? "shards" : "shard"} ${listFirst(absent.map(String), 20)} of ${total}`;
    throw new OnionskinError(`Cannot merge: no folder holds ${which}. Run what is absent, and give its folder too.`);
  }
}

/** Of two shards that hold one name, the one to take it from. Only a test that runs in both, as setup does, may repeat. */
function chooseOrigin(name: string, folders: [string, string]): { folder: string; isUnsteady: boolean } {
  const [first, second] = folders.map((folder) => ({
    folder,
    test: captureMetadata(folder, name).run?.test,
    takenAt: capturedAt(folder, name),
    screenshot: readFiles(snapshotFolder(folder, name))["screenshot.png"],
  }));
  const isSame = sameBytes(first.screenshot, second.screenshot);
  // Other adapters do not say which test took a capture.
  if (first.test ? first.test !== second.test : !isSame || !shardIn(first.folder)) {
    throw new OnionskinError(
      `Each snapshot needs its own name, but both ${folders.join(" and ")} hold ${quote(name, 120)}.`,
    );
  }
  return { folder: (second.takenAt > first.takenAt ? second : first).folder, isUnsteady: !isSame };
}

function withWarning(files: SnapshotFiles, folder: string, warning: string): SnapshotFiles {
  const metadata = parseMetadata(files, folder);
  const text = jsonText({ ...metadata, warnings: [...metadata.warnings ?? [], warning] });
  return { ...files, "metadata.json": new TextEncoder().encode(text) };
}

/** Makes the captures in these folders the project's own, so that they can be compared and then approved. */
export async function mergeCaptures(project: Project, given: string[]): Promise<void> {
  if (!Array.isArray(given) || given.length === 0) throw new OnionskinError("captures takes a list of folders.");
  const folders = [...new Set(findShardFolders(given.map((folder) => resolve(folder)), project))];
  checkComplete(folders);
  const origins = new Map<string, string>(), unsteady = new Set<string>();
  for (const folder of folders) {
    for (const name of listNames(folder)) {
      const chosen = origins.has(name) ? chooseOrigin(name, [origins.get(name)!, folder]) : undefined;
      origins.set(name, chosen?.folder ?? folder);
      if (chosen?.isUnsteady) unsteady.add(name);
    }
  }
  const [clash] = findClashes([...origins.keys()]);
  if (clash) throw new OnionskinError(clashMessage(...clash));
  const runs = folders.flatMap((folder) => readLastRun(folder) ?? []);
  const sources = new Map(folders.flatMap((folder) => [...readSources(folder)]));

  await withLock(project, (renew) => {
    // Half a merge would pass for a run in which tests were removed, so the folder is filled aside.
    const merged = join(project.stateDir, "merging"), replaced = join(project.stateDir, "replaced");
    for (const leftover of [merged, replaced]) remove(leftover);
    makeUntrackedFolder(merged);
    for (const [name, origin] of origins) {
      renew();
      const folder = snapshotFolder(origin, name), files = readFiles(folder);
      writeFiles(snapshotFolder(merged, name), unsteady.has(name) ? withWarning(files, folder, UNSTEADY) : files);
    }
    if (runs.length > 0) writeLastRun(merged, joinRuns(runs));
    if (sources.size > 0) writeSources(merged, sources);
    makeUntrackedFolder(project.capturesDir);
    rename(project.capturesDir, replaced);
    rename(merged, project.capturesDir);
    remove(replaced);
  });
}
