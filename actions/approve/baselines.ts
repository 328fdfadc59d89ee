/** Where the baselines are in the repository, and what an approval makes of them. */
import { mkdirSync, mkdtempSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import { type Approval, approve } from "../../mod.ts";
import { OnionskinError } from "../../src/errors.ts";
import { SCHEMA_VERSION } from "../../src/results/review.ts";
import { jsonText, parseJson, remove, validate, writeWhole } from "../../src/store/files.ts";
import { clashMessage, findClashes, SNAPSHOT_FILES, snapshotFolder } from "../../src/store/names.ts";
import { openProject, resultsPath } from "../../src/store/project.ts";
import { readFiles, sameBytes, writeFiles } from "../../src/store/snapshot_files.ts";
import { quote } from "../../src/text.ts";
import type { Repository } from "./repository.ts";
import type { ReviewedSnapshot } from "./reviewed.ts";

const PLATFORMS = ["linux", "darwin", "win32"];

/** The baselines of one commit. */
export interface Baselines {
  repository: Repository;
  commit: string;
  folder: string;
}

export interface Update extends Approval {
  /** The bytes for each path that changes; none for a file that goes. */
  files: Map<string, Uint8Array | undefined>;
}

/** Refuses a folder that the config of a trusted commit does not name. A pull request's own config has no say. */
export async function checkBaselinesFolder({ repository, commit, folder }: Baselines, root: string): Promise<void> {
  const has = async (store: string): Promise<boolean> =>
    (await repository.listFiles(commit, posix.join(root, store))).length > 0;
  const store = !await has(".onionskin") && await has(".testivai") ? ".testivai" : ".onionskin";
  const path = posix.join(root, store, "config.json"), config = await repository.read(commit, path);
  const schema = z.object({ baselinesDir: z.string().default(`${store}/baselines`) });
  const { baselinesDir } = validate(schema, config ? parseJson(config, path) : {}, path);
  const trusted = PLATFORMS.map((platform) => posix.join(root, baselinesDir.replaceAll("{platform}", platform), "."));
  if (!trusted.includes(folder)) {
    throw new OnionskinError(
      `The report's baselines are in ${quote(folder, 200)}, but the default branch has them in ` +
        `${quote(trusted[0], 200)}, and only there can a comment write.`,
    );
  }
}

/** The snapshot that a path of the repository is a file of, if any. */
export function snapshotAt(path: string, folder: string): string | undefined {
  const isSnapshotFile = SNAPSHOT_FILES.some((file) => file === posix.basename(path));
  return isSnapshotFile && path.startsWith(`${folder}/`) ? posix.dirname(path).slice(folder.length + 1) : undefined;
}

/** Only counts that approval does not read are made up. */
function scratchResults(snapshots: ReviewedSnapshot[]): string {
  const total = snapshots.length;
  return jsonText({
    version: SCHEMA_VERSION,
    timestamp: new Date().toISOString(),
    summary: { total, passed: 0, changed: total, newSnapshots: 0 },
    snapshots: snapshots.map(({ files: _files, ...rest }) => ({
      ...rest,
      diffPercent: 0,
      diffCount: 0,
      totalPixels: 0,
    })),
  });
}

/**
 * Runs the library's own approval, with all its checks, in a project made for the purpose. Only the files in those
 * snapshots' folders are read back, whatever else it wrote.
 */
export async function planUpdate(
  { repository, commit, folder }: Baselines,
  snapshots: ReviewedSnapshot[],
  { workDir, all }: { workDir: string; all: boolean },
): Promise<Update> {
  const paths = new Set(await repository.listFiles(commit, folder));
  const names = snapshots.map(({ name }) => name);
  const clashes = findClashes([...[...paths].flatMap((path) => snapshotAt(path, folder) ?? []), ...names]);
  const clash = names.find((name) => clashes.has(name));
  if (clash !== undefined) throw new OnionskinError(clashMessage(clash, clashes.get(clash)!));

  mkdirSync(workDir, { recursive: true });
  const project = openProject({ root: mkdtempSync(join(workDir, "project-")) });
  try {
    const before = new Map<string, Uint8Array | undefined>();
    for (const { name, files } of snapshots) {
      writeFiles(snapshotFolder(project.capturesDir, name), files);
      for (const file of SNAPSHOT_FILES) {
        const path = `${folder}/${name}/${file}`,
          bytes = paths.has(path) ? await repository.read(commit, path) : undefined;
        before.set(path, bytes);
        if (bytes) writeWhole(join(snapshotFolder(project.baselinesDir, name), file), bytes);
      }
    }
    writeWhole(resultsPath(project), scratchResults(snapshots));
    const { approved, failed } = await approve(all ? "all" : names, { root: project.root });

    const update: Update = { approved: [], failed, files: new Map() };
    for (const { name, files } of snapshots.filter(({ name }) => approved.includes(name))) {
      const after = readFiles(snapshotFolder(project.baselinesDir, name));
      if (!sameBytes(after["screenshot.png"], files["screenshot.png"])) {
        failed.push({ name, error: "Its baseline is kept outside the store. Approve it on your own machine." });
        continue;
      }
      update.approved.push(name);
      for (const file of SNAPSHOT_FILES) {
        const path = `${folder}/${name}/${file}`;
        if (!sameBytes(before.get(path), after[file])) update.files.set(path, after[file]);
      }
    }
    return update;
  } finally {
    remove(project.root);
  }
}
