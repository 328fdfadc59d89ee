/** What `capture_pages` does. */
import { captureAndReport, type CaptureRequest, SECONDS_PER_PAGE } from "../browser/capture_and_report.ts";
import { summarizeCapture } from "../present/capture_run.ts";
import { openProject } from "../store/project.ts";
import { type Reply, textReply } from "./reply.ts";
import { inTurn } from "./review_answers.ts";

export function capturedPages(root: string, request: Omit<CaptureRequest, "base" | "seconds">): Promise<Reply> {
  return inTurn(async () => {
    const project = openProject({ root });
    const { run, results } = await captureAndReport(project, {
      ...request,
      base: project.root,
      seconds: SECONDS_PER_PAGE,
    });
    return textReply(summarizeCapture(run, results, project, "model"));
  });
}
