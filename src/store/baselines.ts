/**
 * Where a baseline's files are. Most are one folder of the store. A test runner's own baseline is a picture that stays
 * where the runner keeps it, and the store holds only the record of the page that the picture shows.
 */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { attempt, OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import { entryAt, readIfPresent, unreadable } from "./files.ts";
import { SNAPSHOT_FILES, type SnapshotFile, snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";
import {
  parseMetadata,
  parsePageRecord,
  readFiles,
  readSnapshot,
  type SnapshotFiles,
  type StoredSnapshot,
} from "./snapshot_files.ts";

export interface BaselinePlace {
  folder: string;
  /** The path of a runner's picture, which stands for the folder's `screenshot.png`. */
  runnerFile?: string;
}

const PICTURE_ENDING = /\.(png|jpe?g|webp)$/;

/** The name of the snapshot whose baseline is a runner's file, given from the root with forward slashes. */
export function runnerSnapshotName(baselineFile: string): string {
  return baselineFile.replace(/\.png$/, "").replace(/(^|\/)\./g, "$1_").normalize("NFC");
}

/** Captures may come from another machine, so the file must be a picture in the project, and the one the name says. */
function runnerPath({ root, storeDir }: Project, name: string, baselineFile: string): string {
  const refuse = (cause: string): OnionskinError =>
    new OnionskinError(`Cannot use ${quote(baselineFile, 200)} as the baseline of ${quote(name, 120)}: ${cause}.`);
  if (!PICTURE_ENDING.test(baselineFile)) throw refuse("it is not a picture");
  if (runnerSnapshotName(baselineFile) !== name) throw refuse("that is another snapshot's");
  let path = root;
  for (const part of baselineFile.split("/")) {
    if (/^(\.*|\.git)$|[\\:]/i.test(part)) throw refuse(`it is not among the project's files in ${root}`);
    path = join(path, part);
    if (path === storeDir) throw refuse("it is in the store");
    if (entryAt(path)?.isSymbolicLink()) throw refuse(`${path} is a link, which could lead anywhere`);
  }
  return path;
}

export function baselinePlace(
  project: Project,
  { name, baselineFile }: { name: string; baselineFile?: string },
): BaselinePlace {
  if (baselineFile === undefined) return { folder: snapshotFolder(project.baselinesDir, name) };
  return { runnerFile: runnerPath(project, name, baselineFile), folder: snapshotFolder(project.recordsDir, name) };
}

export function pathIn({ folder, runnerFile }: BaselinePlace, file: SnapshotFile): string {
  return file === "screenshot.png" && runnerFile || join(folder, file);
}

/** All that is at a place, whether or not it belongs together. */
export function filesAt(place: BaselinePlace): SnapshotFiles {
  return Object.fromEntries(SNAPSHOT_FILES.map((file) => [file, readIfPresent(pathIn(place, file))]));
}

export function screenshotDigest(screenshot: Uint8Array): string {
  return createHash("sha256").update(screenshot).digest("hex");
}

/** The record in a folder, if it is of this picture. Runners replace their pictures, and know nothing of records. */
export function recordOf(screenshot: Uint8Array, folder: string): SnapshotFiles | undefined {
  return attempt(() => {
    const files = readFiles(folder);
    if (parseMetadata(files, folder).screenshotDigest !== screenshotDigest(screenshot)) return undefined;
    parsePageRecord({ folder, files });
    return files;
  });
}

/** The files that a capture is compared with. */
export function baselineFiles({ folder, runnerFile }: BaselinePlace): SnapshotFiles {
  if (!runnerFile) return readFiles(folder);
  const screenshot = readIfPresent(runnerFile);
  return screenshot ? { ...recordOf(screenshot, folder), "screenshot.png": screenshot } : {};
}

export function readBaseline(place: BaselinePlace): StoredSnapshot {
  const { folder, runnerFile } = place;
  if (!runnerFile) return readSnapshot(folder);
  const files = baselineFiles(place), bytes = files["screenshot.png"];
  if (!bytes) throw unreadable(runnerFile, "it does not exist");
  return { folder, files, screenshot: { bytes, name: runnerFile }, metadata: parseMetadata(files, folder) };
}

/** The time in its metadata if that has one, and else that of its file. */
export function approvalTime({ metadata, screenshot }: StoredSnapshot): string | undefined {
  if (metadata.updatedAt || metadata.formatVersion === undefined) return metadata.updatedAt ?? metadata.createdAt;
  return entryAt(screenshot.name)?.mtime.toISOString();
}
