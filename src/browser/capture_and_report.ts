/** What the `capture` command and the `capture_pages` tool do. */
import { join, resolve } from "node:path";
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import { localPath, unquoted } from "../given_path.ts";
import { captureWarnings, describeCaptureRun } from "../report/capture_summary.ts";
import type { CaptureRun } from "../results/capture_run.ts";
import type { Results } from "../results/review.ts";
import { type ReportProgress, writeReport } from "../report/report.ts";
import { writeReferenceReport } from "../report/reference_report.ts";
import { validate } from "../store/files.ts";
import { listNames } from "../store/names.ts";
import { type PageEntry, pageSchema, type PageSettings } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { referenceDir } from "../store/references.ts";
import { reviewWithin } from "../workers/report.ts";
import { parseUrl } from "./browser.ts";
import { capturePages } from "./capture_pages.ts";
import type { CaptureOptions } from "./capturer.ts";
import { readStorageState } from "./storage_state.ts";

export const SECONDS_PER_PAGE = 30;

export interface CaptureRequest extends Omit<CaptureOptions, "isWhole" | "storageState" | "otherBuild"> {
  /** With none, the config's `pages`. */
  targets: string[];
  /** For every target. A page of the config keeps what it sets itself. */
  settings: PageSettings;
  /** The path of Playwright's file. */
  storageState?: string;
  /** What to compare with: `baselines`, `last`, or the URL or path of another build. By default, the baselines. */
  against?: string;
  /** Makes the default `last` where none of the pages has a baseline. */
  fallsBack?: boolean;
  /** If there are any, the project's source is read only within these folders. */
  allowDirs?: string[];
}

function configuredPages({ config, storeDir }: Project): PageEntry[] {
  const path = join(storeDir, "config.json");
  const { pages } = validate(z.object({ pages: z.array(pageSchema).default([]) }), config, path, { once: true });
  if (pages.length > 0) return pages;
  throw new OnionskinError(
    `Nothing to capture. Give a URL, an HTML file or a folder, or list some as "pages" in ${path}.`,
  );
}

/** A path is from the caller's folder, even where the pages are the config's. */
function otherBuildOf({ against, base }: CaptureRequest): string | undefined {
  if (against === undefined || against === "last" || against === "baselines") return undefined;
  return parseUrl(unquoted(against)) ? against : resolve(base, localPath(against));
}

/** The reference as the report names it, without a password or a query. Undefined for the baselines. */
function chooseReference(project: Project, { captured }: CaptureRun, request: CaptureRequest): string | undefined {
  const { against, fallsBack } = request;
  if (against === "baselines") return undefined;
  if (against !== undefined) return against.replace(/(?<=\/\/)[^/?#]*@/, "").replace(/(?<=:.*)[?#].*/, "");
  const hasAny = (folder: string): boolean => listNames(folder).some((name) => captured.includes(name));
  // A first capture is reported as new, so that it can be approved.
  return fallsBack && !hasAny(project.baselinesDir) && hasAny(referenceDir(project)) ? "last" : undefined;
}

/** If no page is captured the last report stays as it is, and unless that is for lack of time, this throws. */
export async function captureAndReport(
  project: Project,
  request: CaptureRequest,
): Promise<{ run: CaptureRun; results?: Results }> {
  const { targets, settings, storageState, access, signal, onProgress } = request;
  if (request.against === "") throw new OnionskinError("Bad --against: give last, a URL or a folder.");
  const isWhole = targets.length === 0;
  const pages = isWhole ? configuredPages(project) : targets.map((url) => ({ url }));
  const statePath = storageState && resolve(request.base, localPath(storageState));
  let visits = 0;
  const run = await capturePages(project, pages.map((page) => ({ ...settings, ...page })), {
    ...request,
    isWhole,
    otherBuild: otherBuildOf(request),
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
  const options = { root: project.root, signal, onProgress: onCompared }, reviewAll = reviewWithin(request.allowDirs);
  const against = chooseReference(project, run, request);
  if (against === undefined) return { run, results: await writeReport(reviewAll, options, captureWarnings(run)) };
  // The captures of other runs are no part of this report.
  const own = { ...run, earlier: [] };
  const compared = { against, captures: run.captured, isFull: run.isFull, warnings: captureWarnings(own) };
  return { run: own, results: await writeReferenceReport(reviewAll, project, compared, options) };
}
