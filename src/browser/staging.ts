/**
 * A development server watches its project, and reloads every open page when an HTML file appears there. So captures
 * wait outside the project until the last page has been taken.
 */
import { join } from "node:path";
import { saveCapture } from "../store/captures.ts";
import { listNames, snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { readSnapshot } from "../store/snapshot_files.ts";
import { makeScratchFolder, removeScratchFolder } from "./scratch_folder.ts";

/** Stand-ins for the project: one takes the captures of its own pages, and one those of another build. */
export type Staging = Record<"own" | "other", Project>;

export async function withStaging<T>(project: Project, work: (staging: Staging) => Promise<T>): Promise<T> {
  const scratch = makeScratchFolder(), stateDir = join(scratch, "state");
  const standIn = (folder: string): Project => ({ ...project, capturesDir: join(scratch, folder), stateDir });
  try {
    return await work({ own: standIn("captures"), other: standIn("other") });
  } finally {
    removeScratchFolder(scratch);
  }
}

/** Makes the staged captures the project's, and returns their names. */
export async function adoptCaptures(project: Project, { own: { capturesDir } }: Staging): Promise<string[]> {
  const decoder = new TextDecoder(), names = listNames(capturesDir);
  for (const name of names) {
    const { files, screenshot, metadata } = readSnapshot(snapshotFolder(capturesDir, name));
    await saveCapture(project, name, {
      screenshot: screenshot.bytes,
      html: decoder.decode(files["dom.html"]),
      elements: decoder.decode(files["elements.json"]),
      metadata: { ...metadata, run: metadata.run! },
    });
  }
  return names;
}
