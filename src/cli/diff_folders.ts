/** `diff` on two folders. */
import { resolve } from "node:path";
import type { Settings } from "../compare/settings.ts";
import { OnionskinError } from "../errors.ts";
import { outlineResults } from "../report/outline.ts";
import { countsHeadline } from "../present/page.ts";
import { showingProgress } from "../present/progress.ts";
import type { Results } from "../results/review.ts";
import { diffFolders } from "../report/folder_diff.ts";
import { defaultConfig } from "../store/config.ts";
import { pagePath } from "../store/project.ts";
import { oneLine } from "../text.ts";
import { reviewAll } from "../workers/report.ts";
import { EXIT } from "./exit_codes.ts";
import { checkOutputs, deliver, type Outputs } from "./report_output.ts";

/** Not `visual-report`, which may hold a review that waits for approval. */
const DEFAULT_FOLDER = "visual-diff";

const FOLDER_FLAGS = ["threshold", "ignore", "out-dir", "json", "markdown", "share", "html", "open"];

function formatSummary(results: Results, reportDir: string): string {
  const page = outlineResults(results, "folders");
  const lines = page.sections.flatMap(({ entries }) => entries).filter(({ status }) => status !== "passed")
    .map(({ name, verdict, reason }) => oneLine(`- ${name} [${verdict}] ${reason}`));
  return [`${countsHeadline(page)}.`, ...lines, "", `Report: ${pagePath({ reportDir })}`].join("\n");
}

export async function runOnFolders(folders: string[], values: Outputs, settings: Settings): Promise<number> {
  const other = Object.keys(values).find((flag) => !FOLDER_FLAGS.includes(flag));
  if (other) {
    throw new OnionskinError(`--${other} is for two images. Two folders take --${FOLDER_FLAGS.join(", --")}.`);
  }
  checkOutputs(values);
  const reportDir = resolve(settings.outDir ?? DEFAULT_FOLDER);
  const config = { ...defaultConfig(), threshold: settings.threshold, mask: settings.ignore };
  const results = await showingProgress((onProgress) =>
    diffFolders(folders, { reportDir, html: values.html, config, reviewAll, onProgress })
  );
  await deliver({ reportDir, kind: "folders" }, results, formatSummary(results, reportDir), values);
  const { changed, missing, newSnapshots } = results.summary;
  return changed > 0 ? EXIT.changed : missing > 0 ? EXIT.missing : newSnapshots > 0 ? EXIT.new : EXIT.ok;
}
