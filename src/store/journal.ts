/**
 * Changes to baselines that survive being killed, and can be undone.
 *
 * A batch is a folder with the old and the new files of each baseline. Its name is its state, and a rename is the only
 * step between states:
 *
 *     staging → applying → undo → reverting → (gone)
 *
 * No baseline is touched before `applying`. From there, and from `reverting`, the work can be repeated from the start,
 * which whoever next opens the store does. A snapshot's folder cannot simply be renamed into place, since it may hold
 * other snapshots, as `checkout` holds `checkout/step1`.
 */
import { readdirSync, renameSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { z } from "zod";
import { entryAt, FORMAT_VERSION, jsonText, readJson, remove, unreadable, writeWhole, writing } from "./files.ts";
import { snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";
import { readFiles, type SnapshotFiles, writeFiles } from "./snapshot_files.ts";

const manifestSchema = z.object({
  formatVersion: z.int(),
  approvedAt: z.string(),
  /** Relative to the root. The config may name another folder by the time of an undo. */
  baselinesDir: z.string(),
  entries: z.array(z.object({ name: z.string(), digest: z.string() })),
});

export type Manifest = z.infer<typeof manifestSchema>;

export type BatchState = "staging" | "applying" | "undo" | "reverting" | "discarded";

export class Journal {
  constructor(private readonly project: Project) {}

  #path(state: BatchState, ...rest: string[]): string {
    return join(this.project.stateDir, state, ...rest);
  }

  has(state: BatchState): boolean {
    return entryAt(this.#path(state)) !== undefined;
  }

  drop(state: BatchState): void {
    remove(this.#path(state));
  }

  move(from: BatchState, to: BatchState): void {
    this.drop(to);
    writing(this.#path(to), () => renameSync(this.#path(from), this.#path(to)));
  }

  stage(at: number, old: SnapshotFiles, now: SnapshotFiles): void {
    writeFiles(this.#path("staging", String(at), "old"), old);
    writeFiles(this.#path("staging", String(at), "new"), now);
  }

  /** After this, the staged batch will be applied, whatever happens to this process. */
  commit(entries: Manifest["entries"], approvedAt: string): void {
    const baselinesDir = relative(this.project.root, this.project.baselinesDir);
    const manifest: Manifest = { formatVersion: FORMAT_VERSION, approvedAt, baselinesDir, entries };
    writeWhole(this.#path("staging", "manifest.json"), jsonText(manifest));
    this.move("staging", "applying");
  }

  manifest(state: BatchState): Manifest {
    const path = this.#path(state, "manifest.json");
    const manifest = readJson(manifestSchema, path);
    if (!manifest) throw unreadable(path, `it does not exist. Check the baselines, then delete ${dirname(path)}`);
    return manifest;
  }

  files(state: BatchState, at: number, side: "old" | "new"): SnapshotFiles {
    return readFiles(this.#path(state, String(at), side));
  }

  baselineFolder({ baselinesDir }: Manifest, name: string): string {
    return snapshotFolder(resolve(this.project.root, baselinesDir), name);
  }

  /** Gives each baseline of a batch its new files, or its old ones back. */
  play(state: "applying" | "reverting", renew: () => void): Manifest {
    const manifest = this.manifest(state);
    manifest.entries.forEach(({ name }, at) => {
      renew();
      let folder = this.baselineFolder(manifest, name);
      writeFiles(folder, this.files(state, at, state === "applying" ? "new" : "old"));
      // Undoing a first approval leaves folders that it made.
      for (const _ of name.split("/")) {
        if (entryAt(folder) && readdirSync(folder).length === 0) remove(folder);
        folder = dirname(folder);
      }
    });
    return manifest;
  }
}
