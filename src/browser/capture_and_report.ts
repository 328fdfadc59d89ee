/** What the `capture` command and the `capture_pages` tool do. */
import { join, resolve } from "node:path";
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import { localPath } from "../given_path.ts";
import { captureWarnings, describeCaptureRun } from "../report/capture_summary.ts";
import type { CaptureRun } from "../results/capture_run.ts";
import type { Results } from "../results/review.ts";
import { type ReportProgress, writeReport } from "../report/report.ts";
import { validate } from "../store/files.ts";
import { type PageEntry, pageSchema, type PageSettings } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { reviewAll } from "../workers/report.ts";
import { type CaptureOptions, capturePages } from "./capture_pages.ts";
import { readStorageState } from "./storage_state.ts";

export const SECONDS_PER_PAGE = 30;

export interface CaptureRequest extends Omit<CaptureOptions, "isWhole" | "storageState"> {
  /** With none, the config's `pages`. */
  targets: string[];
  /** For every target. A page of the config keeps what it sets itself. */
  settings: PageSettings;
  /** The path of Playwright's file. */
  storageState?: string;
}

function configuredPages({ config, storeDir }: Project): PageEntry[] {
  const path = join(storeDir, "config.json");
  const { pages } = validate(z.object({ pages: z.array(pageSchema).default([]) }), config, path, { once: true });
  if (pages.length > 0) return pages;
  throw new OnionskinError(
    `Nothing to capture. Give a URL, an HTML file or a folder, or list some as "pages" in ${path}.`,
  );
}

/** If no page is captured the last report stays as it is, and unless that is for lack of time, this throws. */
export async function captureAndReport(
  project: Project,
  request: CaptureRequest,
): Promise<{ run: CaptureRun; results?: Results }> {
  const { targets, settings, storageState, access, signal, onProgress } = request;
  const isWhole = targets.length === 0;
  const pages = isWhole ? configuredPages(project) : targets.map((url) => ({ url }));
  const statePath = storageState && resolve(request.base, localPath(storageState));
  let visits = 0;
  const run = await capturePages(project, pages.map((page) => ({ ...settings, ...page })), {
    ...request,
    isWhole,
    base: isWhole ? project.root : request.base,
    storageState: statePath ? readStorageState(access?.guardPath(statePath) ?? statePath) : undefined,
    onProgress: (progress) => {
      visits = progress.done;
      onProgress?.(progress);
    },
  });
  if (run.captured.length === 0 && run.postponed.length > 0) return { run };
  if (run.captured.length === 0) throw new OnionskinError(describeCaptureRun(run, "model"));

  // Progress must never go back, so the comparisons count on from the visits.
  const onCompared = ({ done, total, name }: ReportProgress): void =>
    onProgress?.({ done: visits + done, total: visits + total, name: `comparing ${name}` });
  const options = { root: project.root, signal, onProgress: onCompared };
  return { run, results: await writeReport(reviewAll, options, captureWarnings(run)) };
}
