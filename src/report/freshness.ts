/** Whether the report is still about the captures and baselines that are there. */
import { imageSize } from "../../codecs/decode.ts";
import { attempt } from "../errors.ts";
import type { Results, SnapshotResult } from "../results/review.ts";
import { baselineFiles, type BaselinePlace, baselinePlace, pathIn, readBaseline } from "../store/baselines.ts";
import { entryAt } from "../store/files.ts";
import { listNames, SNAPSHOT_FILES, snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { readReportPicture } from "../store/report_pictures.ts";
import { shardNotice } from "../store/shards.ts";
import { baselineDigest, contentDigest, readFiles, sameBytes, type SnapshotFiles } from "../store/snapshot_files.ts";

/** Whether these are the files that a result is about. A result with no digest is known by its screenshot. */
export function isReviewed(project: Project, result: SnapshotResult, files: SnapshotFiles): boolean {
  if (result.captureDigest) return result.captureDigest === contentDigest(files);
  return !!result.currentPath &&
    sameBytes(files["screenshot.png"], readReportPicture(project, result.currentPath).bytes);
}

/** Whether these are the baseline's files that a result was compared with. With no digest, the screenshot decides. */
export function isCompared(project: Project, result: SnapshotResult, files: SnapshotFiles): boolean {
  const screenshot = files["screenshot.png"];
  if (result.baselineDigest) return result.baselineDigest === baselineDigest(files);
  if (result.baselinePath) return sameBytes(screenshot, readReportPicture(project, result.baselinePath).bytes);
  if (result.status === "new") return !screenshot;
  if (result.unreadable !== "baseline") return true;
  return !attempt(() => {
    const { bytes, name } = readBaseline(baselinePlace(project, result)).screenshot;
    return imageSize(bytes, name);
  });
}

/** Whether a snapshot's baseline is what the report says it is. */
export function isCurrent(project: Project, result: SnapshotResult): boolean {
  return attempt(() => {
    const files = baselineFiles(baselinePlace(project, result));
    if (!result.approvedAt) return isCompared(project, result, files);
    return sameBytes(files["screenshot.png"], readReportPicture(project, result.currentPath ?? "").bytes);
  }) ?? true;
}

/** A time only says where to look: copying a project makes every file new. */
function isTouched(place: BaselinePlace, since: string): boolean {
  return SNAPSHOT_FILES.some((file) => (entryAt(pathIn(place, file))?.mtimeMs ?? 0) > Date.parse(since));
}

/** The snapshots whose baselines have been replaced or deleted since the report, as by a `git pull`. */
export function changedBaselines(project: Project, { snapshots, timestamp, against }: Results): string[] {
  if (against) return [];
  return snapshots.filter((result) =>
    attempt(() => {
      const place = baselinePlace(project, result);
      return (!entryAt(pathIn(place, "screenshot.png")) || isTouched(place, timestamp)) && !isCurrent(project, result);
    })
  ).map(({ name }) => name);
}

/** The captures that the report lacks, or that have changed since. */
export function newerCaptures(project: Project, results: Results): string[] {
  const reviewed = new Map(results.snapshots.map((result) => [result.name, result]));
  return listNames(project.capturesDir).filter((name) => {
    const result = reviewed.get(name);
    // A report against a reference is only about the pages of its own run.
    if (!result) return !results.against;
    const isNewer = attempt(() => {
      const folder = snapshotFolder(project.capturesDir, name);
      return isTouched({ folder }, results.timestamp) && !isReviewed(project, result, readFiles(folder));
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
