/** New snapshots that are missing baselines under another name. */
import { append } from "../collections.ts";
import { attempt } from "../errors.ts";
import { type SnapshotFile, snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { baselineDigest, readFiles } from "../store/snapshot_files.ts";
import { nearest } from "../text.ts";

export interface Rename {
  from: string;
  /** Otherwise only the DOM is the same. */
  samePicture: boolean;
}

/** Names by what they hold in one file. */
function byContent(base: string, names: Iterable<string>, file: SnapshotFile): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of names) {
    const bytes = attempt(() => readFiles(snapshotFolder(base, name))[file]);
    if (bytes) append(found, baselineDigest({ [file]: bytes }), name);
  }
  return found;
}

/** By the new name. One page at several sizes has one DOM, so among equals the likest name is taken. */
export function findRenames(project: Project, newNames: string[], missing: string[]): Map<string, Rename> {
  const renames = new Map<string, Rename>(), unclaimed = new Set(missing);
  for (const file of ["screenshot.png", "dom.html"] as const) {
    const waiting = newNames.filter((name) => !renames.has(name));
    if (waiting.length === 0 || unclaimed.size === 0) break;
    const olds = byContent(project.baselinesDir, unclaimed, file);
    for (const [digest, names] of byContent(project.capturesDir, waiting, file)) {
      const candidates = olds.get(digest) ?? [];
      // So many snapshots with one content, such as a blank page, say nothing of which became which.
      if (candidates.length > 20) continue;
      for (const from of candidates) {
        const name = nearest(from, names.filter((name) => !renames.has(name)));
        if (name === undefined) break;
        renames.set(name, { from, samePicture: file === "screenshot.png" });
        unclaimed.delete(from);
      }
    }
  }
  return renames;
}
