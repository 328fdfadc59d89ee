/** Whether the report is still about the captures that are there. */
import { join } from "node:path";
import { attempt } from "../errors.ts";
import type { Results, SnapshotResult } from "../results/review.ts";
import { entryAt } from "../store/files.ts";
import { listNames, SNAPSHOT_FILES, snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { readReportPicture } from "../store/report_pictures.ts";
import { shardNotice } from "../store/shards.ts";
import { contentDigest, readFiles, sameBytes, type SnapshotFiles } from "../store/snapshot_files.ts";

/** Whether these are the files that a result is about. TestivAI records no digest, but keeps the screenshot. */
export function isReviewed(project: Project, result: SnapshotResult, files: SnapshotFiles): boolean {
  if (result.captureDigest) return result.captureDigest === contentDigest(files);
  return !!result.currentPath &&
    sameBytes(files["screenshot.png"], readReportPicture(project, result.currentPath).bytes);
}

/** The captures that the report lacks, or that have changed since. */
export function newerCaptures(project: Project, results: Results): string[] {
  const reviewed = new Map(results.snapshots.map((result) => [result.name, result]));
  const reportedAt = Date.parse(results.timestamp);
  return listNames(project.capturesDir).filter((name) => {
    const result = reviewed.get(name);
    if (!result) return true;
    const isNewer = attempt(() => {
      const folder = snapshotFolder(project.capturesDir, name);
      // A time only says where to look: copying a project makes every file new.
      const isTouched = SNAPSHOT_FILES.some((file) => (entryAt(join(folder, file))?.mtimeMs ?? 0) > reportedAt);
      return isTouched && !isReviewed(project, result, readFiles(folder));
    });
    return isNewer ?? result.verdict !== "unreadable";
  });
}

/** Why there is no report, and what to do. */
export function whyNoReport(project: Project): string {
  const { reportDir, capturesDir, storeDir, root } = project;
  const captures = listNames(capturesDir).length;
  const start = `There is no report in ${reportDir}`;
  const shard = shardNotice(project);
  if (shard) return `${start}: ${shard}`;
  if (captures > 0) {
    return `${start}, but captures wait in ${capturesDir}. Call run_report, or run \`onionskin report\`.`;
  }
  if (entryAt(storeDir)) return `${start}, and no capture in ${capturesDir}. Run the tests that take snapshots first.`;
  return `${start}, and ${root} has no .onionskin folder. If the project is elsewhere, name it with --root. ` +
    "To start here, run `onionskin init`, then tests that call snapshot().";
}
