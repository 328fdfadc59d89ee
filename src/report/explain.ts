/** The evidence for one name in a report. */
import { explainMissing, explainResult, type SnapshotExplanation } from "../present/explanation.ts";
import type { Results } from "../results/review.ts";
import type { Project } from "../store/project.ts";
import { resultNamed } from "./results_file.ts";
import { SNAPSHOT_FILES, snapshotFolder } from "../store/names.ts";
import { asCompared } from "../store/references.ts";
import { readFiles } from "../store/snapshot_files.ts";

export function explain(project: Project, results: Results, name: string): SnapshotExplanation {
  if (!results.missingBaselines.includes(name)) return explainResult(resultNamed(results, name));
  const folder = snapshotFolder(asCompared(project, results).baselinesDir, name), stored = readFiles(folder);
  return explainMissing(name, { folder, files: SNAPSHOT_FILES.filter((file) => stored[file]) }, results);
}
