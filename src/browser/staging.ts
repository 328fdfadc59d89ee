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

/** Runs `work` on a stand-in for the project. If it succeeds, the captures that it stored become the project's. */
export async function withStaging<T>(project: Project, work: (standIn: Project) => Promise<T>): Promise<T> {
  const scratch = makeScratchFolder(), capturesDir = join(scratch, "captures");
  try {
    const outcome = await work({ ...project, capturesDir, stateDir: join(scratch, "state") });
    const decoder = new TextDecoder();
    for (const name of listNames(capturesDir)) {
      const { files, screenshot, metadata } = readSnapshot(snapshotFolder(capturesDir, name));
      await saveCapture(project, name, {
        screenshot: screenshot.bytes,
        html: decoder.decode(files["dom.html"]),
        elements: decoder.decode(files["elements.json"]),
        metadata: { ...metadata, run: metadata.run! },
      });
    }
    return outcome;
  } finally {
    removeScratchFolder(scratch);
  }
}
