/** What `capture_pages` does. */
import { captureAndReport, type CaptureRequest, SECONDS_PER_PAGE } from "../browser/capture_and_report.ts";
import { Progress } from "../browser/progress.ts";
import { describeCaptureRun, summarizeCapture } from "../report/capture_summary.ts";
import { openProject } from "../store/project.ts";
import { type Reply, textReply } from "./reply.ts";
import { inTurn } from "./review_answers.ts";

/** Many clients give up after 60 s, and the rest of that is for the report. */
const CAPTURE_SECONDS = 40;
/** A call that comes later than this is taken to follow an edit, and starts afresh. */
const RESUME_MS = 5 * 60_000;

const NO_BASELINES = "These pages have no baselines, so each call compares with the one before it.";

/** The last call, if it left pages for the next. */
let unfinished: { key: string; endedAt: number; progress: Progress } | undefined;

export function capturedPages(
  root: string,
  request: Omit<CaptureRequest, "base" | "seconds">,
  stop: AbortSignal = AbortSignal.timeout(CAPTURE_SECONDS * 1000),
): Promise<Reply> {
  return inTurn(async () => {
    const project = openProject({ root });
    const key = JSON.stringify([project, request.targets, request.settings, request.storageState, request.against]);
    const goesOn = unfinished?.key === key && Date.now() - unfinished.endedAt < RESUME_MS;
    const progress = goesOn ? unfinished!.progress : new Progress();
    unfinished = undefined;
    const settings = { base: project.root, seconds: SECONDS_PER_PAGE, stop, progress, fallsBack: true };
    const { run, results } = await captureAndReport(project, { ...request, ...settings });
    if (run.postponed.length > 0) unfinished = { key, endedAt: Date.now(), progress };
    if (!results) return textReply(describeCaptureRun(run, "model"));
    const hasNoBaselines = request.against === undefined &&
      (results.against || results.summary.newSnapshots === results.summary.total);
    return textReply(summarizeCapture(run, results, project, "model") + (hasNoBaselines ? `\n${NO_BASELINES}` : ""));
  });
}
