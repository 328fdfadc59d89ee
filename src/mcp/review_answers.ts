/** What the review's tools do. Each reads the project afresh, since tests and people change it while the server runs. */
import { OnionskinError } from "../errors.ts";
import { staleReportNotice } from "../present/store_notices.ts";
import { describeTriage, triageText } from "../present/triage.ts";
import { summarize } from "../report/summary.ts";
import { APPROVAL_NOTICE } from "../present/wording.ts";
import type { Results } from "../results/review.ts";
import { approve } from "../approval/approve.ts";
import { explain } from "../report/explain.ts";
import { changedBaselines, newerCaptures, whyNoReport } from "../report/freshness.ts";
import { cutOffNotices } from "../report/recovery.ts";
import { type ReportOptions, writeReport } from "../report/report.ts";
import { readResults } from "../report/results_file.ts";
import type { PagePart } from "../report/snapshot_pictures.ts";
import { decodeText, entryAt, readIfPresent } from "../store/files.ts";
import { listNames } from "../store/names.ts";
import { openProject, type Project, resultsPath, type RootOption } from "../store/project.ts";
import { shardNotice } from "../store/shards.ts";
import { triage } from "../triage/triage.ts";
import { parseUnifiedDiff } from "../triage/unified_diff.ts";
import { runTask } from "../workers/pool.ts";
import { reviewWithin } from "../workers/report.ts";
import { askConsent } from "./consent.ts";
import { partReply, type Reply, type TextRange, textReply } from "./reply.ts";
import type { Answer, ToolCall } from "./tool.ts";

/** Publishing a report writes its results twice. */
const MOST_TRIES = 3;
const TRIAGED_SNAPSHOTS = 20;

function requireResults(project: Project): Results {
  const results = readResults(project);
  if (!results) throw new OnionskinError(whyNoReport(project));
  return results;
}

export function visualResults(where: RootOption): Reply {
  const project = openProject(where);
  const results = readResults(project);
  if (!results) return textReply(`${whyNoReport(project)}\n${APPROVAL_NOTICE}`);
  const shard = shardNotice(project);
  if (shard) {
    return textReply(`The report in ${project.reportDir} is from an earlier run: ${shard}\n${APPROVAL_NOTICE}`);
  }
  const stale = changedBaselines(project, results);
  const notices = [...cutOffNotices(project), ...stale.length > 0 ? [staleReportNotice(stale)] : []];
  return textReply(summarize(results, project, { reader: "model", newer: newerCaptures(project, results), notices }));
}

export function explanation(where: RootOption, name: string): Reply {
  const project = openProject(where);
  return textReply(JSON.stringify(explain(project, requireResults(project), name)));
}

export function triaged(where: RootOption, diff: string | undefined): Reply {
  const lines = diff === undefined ? undefined : parseUnifiedDiff(diff, "diff");
  return textReply(triageText(describeTriage(triage({ ...where, diff: lines })), TRIAGED_SNAPSHOTS));
}

export function rawReport(where: RootOption, part: TextRange): Reply {
  const project = openProject(where), path = resultsPath(project);
  const bytes = readIfPresent(path);
  if (!bytes) throw new OnionskinError(whyNoReport(project));
  return partReply(decodeText(bytes, path), path, part);
}

/** Differs each time that the results are written. */
function reportVersion(project: Project): string {
  const entry = entryAt(resultsPath(project));
  return `${entry?.ino} ${entry?.mtimeMs}`;
}

export async function pictures(
  where: RootOption,
  name: string,
  framing: PagePart,
  signal: AbortSignal,
): Promise<Reply> {
  for (let tries = 1;; tries++) {
    const project = openProject(where), edition = reportVersion(project), results = requireResults(project);
    const [shown] = await Promise.allSettled([runTask("showSnapshot", [project, results, name, framing], signal)]);
    // A report that was replaced meanwhile took its pictures with it.
    if (tries < MOST_TRIES && !signal.aborted && reportVersion(project) !== edition) continue;
    if (shown.status === "rejected") throw shown.reason;
    return textReply(shown.value.text, shown.value.pictures);
  }
}

export function baselines(where: RootOption): Reply {
  const { baselinesDir: folder } = openProject(where);
  const baselines = listNames(folder);
  return textReply(JSON.stringify({ folder, count: baselines.length, baselines }));
}

let lastReport: Promise<unknown> = Promise.resolve();

/** Reports take turns, so that the one asked for last is the one that stays. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const outcome = lastReport.then(work);
  lastReport = outcome.then(() => {}, () => {});
  return outcome;
}

export async function newReport(options: ReportOptions, allowDirs?: string[]): Promise<Reply> {
  const results = await inTurn(() => writeReport(reviewWithin(allowDirs), options));
  return textReply(summarize(results, openProject(options), { reader: "model" }));
}

/** With `asking`, the person at the client is asked first, in that call. */
export async function approval(where: RootOption, names: string[] | "all", asking?: ToolCall): Promise<Answer> {
  if (asking) {
    const approved = new Set((await approve(names, { ...where, dryRun: true })).approved);
    const snapshots = requireResults(openProject(where)).snapshots.filter(({ name }) => approved.has(name));
    const question = snapshots.length > 0 && askConsent(snapshots, asking);
    if (question) return question;
  }
  const outcome = await approve(names, where);
  return { ...textReply(JSON.stringify(outcome)), isError: outcome.approved.length === 0 && outcome.failed.length > 0 };
}
