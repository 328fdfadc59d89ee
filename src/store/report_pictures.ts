/** Where a report keeps its pictures. */
import { copyFileSync, linkSync, mkdirSync, readdirSync, realpathSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { attempt, errorCode, fileError } from "../errors.ts";
import { isWithin } from "../paths.ts";
import { entryAt, readIfPresent, remove, unreadable, writeWhole, writing } from "./files.ts";
import { PICTURE_NAMES, snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";

export type PictureName = typeof PICTURE_NAMES[number];

const PICTURE_FILES = PICTURE_NAMES.map((picture) => `${picture}.png`);

/** The path as `results.json` gives it. */
export function picturePath(name: string, picture: PictureName): string {
  return `images/${name}/${picture}.png`;
}

/** A snapshot's folder, which is inside the report's: no `..` and no link leads out. */
export function pictureFolder(reportDir: string, name: string): string {
  return snapshotFolder(reportDir, `images/${name}`);
}

/** The names of the picture files that a snapshot's folder has. */
export function picturesIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => PICTURE_FILES.includes(entry.name) && !entry.isDirectory()).map(({ name }) =>
      name
    );
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return [];
    throw fileError("read", folder, error);
  }
}

/** Writes one picture of a snapshot under a report folder, and returns its path. */
export function savePicture(reportDir: string, name: string, picture: PictureName, png: Uint8Array): string {
  writeWhole(join(pictureFolder(reportDir, name), `${picture}.png`), png);
  return picturePath(name, picture);
}

/** Removes a snapshot's pictures, and the folders that this leaves empty. Any other file stays. */
export function removePictures(reportDir: string, name: string): void {
  const own = attempt(() => pictureFolder(reportDir, name));
  // No picture was ever written under a bad name or through a link.
  if (!own) return;
  for (const file of picturesIn(own)) remove(join(own, file));
  try {
    for (let folder = own; folder !== join(reportDir); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // The first folder that holds something else ends the climb.
  }
}

/** Gives one folder the same files as another. */
export function duplicatePictures(from: string, to: string, files: string[]): void {
  writing(to, () => mkdirSync(to, { recursive: true }));
  for (const file of files) {
    const original = join(from, file), copy = join(to, file);
    try {
      linkSync(original, copy);
    } catch {
      // Some shared folders and removable disks have no hard links.
      writing(copy, () => copyFileSync(original, copy));
    }
  }
}

/** A picture that the report names. The report may come from elsewhere, so its paths are held to its folder. */
export function readReportPicture(
  { reportDir }: Pick<Project, "reportDir">,
  relativePath: string,
): { bytes: Uint8Array; name: string } {
  const name = resolve(reportDir, relativePath);
  const exists = isWithin(reportDir, name) && entryAt(name)?.isFile();
  if (!exists || !isWithin(realpathSync(reportDir), realpathSync(name))) {
    throw unreadable(name, "there is no such file in the report's folder. Run the report again");
  }
  return { bytes: readIfPresent(name)!, name };
}
