/**
 * Changes to baselines that survive being killed, and can be undone.
 *
 * A batch is a folder with the old and the new files of each baseline. Its name is its state, and a rename is the only
 * step between states:
 *
 *     staging → applying → undo → reverting → (gone)
 *
 * No baseline is touched before `applying`. From there, and from `reverting`, the work can be repeated from the start,
 * which the next command that writes does. A batch that fails is turned round, from either of those two states to the
 * other. A snapshot's folder cannot simply be renamed into place, since it may hold other snapshots, as `checkout` holds
 * `checkout/step1`.
 */
import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import { type BaselinePlace, baselinePlace, filesAt, pathIn } from "./baselines.ts";
import {
  draftOf,
  entryAt,
  jsonText,
  readJson,
  remove,
  rename,
  SECOND_FORMAT,
  unreadable,
  writeDraft,
  writeWhole,
} from "./files.ts";
import { removeEmptyFolders, SNAPSHOT_FILES } from "./names.ts";
import type { Project } from "./project.ts";
import { readFiles, sameBytes, sameInGit, type SnapshotFiles, writeFiles } from "./snapshot_files.ts";

const entrySchema = z.object({
  name: z.string(),
  /** Of the new files. */
  digest: z.string(),
  /** For a test runner's own baseline. */
  baselineFile: z.string().optional(),
  /** There are no new files. */
  pruned: z.boolean().optional(),
  /** Something else replaced this baseline while the batch was cut off, so the batch has no more to do with it. */
  overtaken: z.boolean().optional(),
});

const manifestSchema = z.object({
  formatVersion: z.int(),
  approvedAt: z.string(),
  /** Relative to the root. The config may name another folder by the time of an undo. */
  baselinesDir: z.string(),
  entries: z.array(entrySchema),
});

export type Manifest = z.infer<typeof manifestSchema>;

export type JournalEntry = z.infer<typeof entrySchema>;

/** The states in which baselines are being replaced. */
export type Direction = "applying" | "reverting";

export type BatchState = "staging" | Direction | "undo" | "discarded";

export class Journal {
  constructor(private readonly project: Project) {}

  #path(state: BatchState, ...rest: string[]): string {
    return join(this.project.stateDir, state, ...rest);
  }

  has(state: BatchState): boolean {
    return entryAt(this.#path(state)) !== undefined;
  }

  /** The direction of the batch that is under way or was cut off, if there is one. */
  unfinished(): Direction | undefined {
    return (["applying", "reverting"] as const).find((state) => this.has(state));
  }

  drop(state: BatchState): void {
    remove(this.#path(state));
  }

  move(from: BatchState, to: BatchState): void {
    this.drop(to);
    rename(this.#path(from), this.#path(to));
  }

  stage(at: number, old: SnapshotFiles, now: SnapshotFiles): void {
    writeFiles(this.#path("staging", String(at), "old"), old);
    writeFiles(this.#path("staging", String(at), "new"), now);
  }

  /** After this, the staged batch will be applied, even if this process is killed. */
  commit(entries: JournalEntry[], approvedAt: string): void {
    const baselinesDir = relative(this.project.root, this.project.baselinesDir);
    const manifest: Manifest = { formatVersion: SECOND_FORMAT, approvedAt, baselinesDir, entries };
    writeWhole(this.#path("staging", "manifest.json"), jsonText(manifest));
    this.move("staging", "applying");
  }

  manifest(state: BatchState): Manifest {
    const path = this.#path(state, "manifest.json");
    const manifest = readJson(manifestSchema, path, SECOND_FORMAT);
    if (!manifest) throw unreadable(path, `it does not exist. Check the baselines, then delete ${dirname(path)}`);
    return manifest;
  }

  #files(state: BatchState, at: number, side: "old" | "new"): SnapshotFiles {
    return readFiles(this.#path(state, String(at), side));
  }

  #placeOf({ baselinesDir }: Manifest, entry: JournalEntry): BaselinePlace {
    return baselinePlace({ ...this.project, baselinesDir: resolve(this.project.root, baselinesDir) }, entry);
  }

  /** A file of a baseline that is neither as the batch found it nor as it leaves it, and so must not be replaced. */
  replacedFile(state: BatchState, manifest: Manifest, at: number): string | undefined {
    const place = this.#placeOf(manifest, manifest.entries[at]), present = filesAt(place);
    // To bring back a baseline that has been deleted loses nothing.
    if (state !== "applying" && SNAPSHOT_FILES.every((file) => !present[file])) return undefined;
    const known = [this.#files(state, at, "old"), this.#files(state, at, "new")];
    // A runner's picture is all of its baseline: a record is made anew by any run.
    const guarded = place.runnerFile ? ["screenshot.png" as const] : SNAPSHOT_FILES;
    const replaced = guarded.findLast((file) => !known.some((files) => sameInGit(file, files, present)));
    return replaced && pathIn(place, replaced);
  }

  /**
   * Gives each baseline of a batch its new files, or its old ones back. All of them are written beside their places
   * before the first is replaced, so a full disk stops the work while there is nothing to take back.
   */
  play(state: Direction, renew: () => void): Manifest {
    const manifest = this.manifest(state);
    const steps: (() => void)[] = [];
    manifest.entries.forEach((entry, at) => {
      renew();
      if (entry.overtaken) return;
      const place = this.#placeOf(manifest, entry);
      for (const file of SNAPSHOT_FILES) remove(draftOf(pathIn(place, file)));
      if (this.replacedFile(state, manifest, at)) return void (entry.overtaken = true);
      const present = filesAt(place), wanted = this.#files(state, at, state === "applying" ? "new" : "old");
      for (const file of SNAPSHOT_FILES.filter((file) => !sameBytes(present[file], wanted[file]))) {
        const path = pathIn(place, file), draft = wanted[file] && writeDraft(path, wanted[file]);
        steps.push(() => draft ? rename(draft, path) : remove(path));
      }
      steps.push(() => removeEmptyFolders(place.folder, entry.name));
    });
    if (manifest.entries.some(({ overtaken }) => overtaken)) {
      writeWhole(this.#path(state, "manifest.json"), jsonText(manifest));
    }
    for (const step of steps) {
      renew();
      step();
    }
    return manifest;
  }
}
