/** Carries an approval or an undo to its end, whether this process began it or one that was killed. */
import { attempt } from "../errors.ts";
import { findGroups } from "../results/groups.ts";
import { Journal, type Manifest } from "../store/journal.ts";
import { withLock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { saveResults } from "./report_folder.ts";
import { readResults } from "./results_file.ts";

/** Shows a batch in the report as approved at a time, or with no time, as not approved. */
function markReport(project: Project, { entries }: Manifest, approvedAt: string | undefined): void {
  // The next report replaces a damaged one, and the baselines must not wait for that.
  const results = attempt(() => readResults(project));
  if (!results) return;
  const digests = new Map(entries.map(({ name, digest }) => [name, digest]));
  for (const snapshot of results.snapshots) {
    const digest = digests.get(snapshot.name);
    if (digest && digest === (snapshot.captureDigest ?? digest)) snapshot.approvedAt = approvedAt;
  }
  results.summary.approved = results.snapshots.filter(({ approvedAt }) => approvedAt).length || undefined;
  saveResults({ reportDir: project.reportDir, kind: "review" }, { ...results, ...findGroups(results.snapshots) });
}

/** The caller holds the lock. */
export function finishBatch(project: Project, renew: () => void): void {
  const journal = new Journal(project);
  if (journal.has("applying")) {
    const manifest = journal.play("applying", renew);
    markReport(project, manifest, manifest.approvedAt);
    journal.move("applying", "undo");
  }
  if (journal.has("reverting")) {
    markReport(project, journal.play("reverting", renew), undefined);
    journal.move("reverting", "discarded");
  }
  journal.drop("discarded");
  journal.drop("staging");
}

/** Call before reading baselines. It writes nothing unless a batch is under way, so a read-only store can be read. */
export async function recoverStore(project: Project): Promise<void> {
  const journal = new Journal(project);
  if (journal.has("applying") || journal.has("reverting")) {
    await withLock(project, (renew) => finishBatch(project, renew));
  }
}
