/** What is done with a finished report, for `report` and for `diff` on two folders. */
import { OnionskinError } from "../errors.ts";
import { renderMarkdown } from "../present/markdown.ts";
import { type ReportSource, sharedPage } from "../report/report_page.ts";
import type { Results } from "../results/review.ts";
import { sharePath } from "../report/report_folder.ts";
import { writeWhole } from "../store/files.ts";
import { pagePath } from "../store/project.ts";
import { plural } from "../text.ts";
import { openPage } from "./open.ts";
import { outlineResults } from "../report/outline.ts";

export interface Outputs {
  json?: boolean;
  markdown?: boolean;
  share?: boolean;
  open?: boolean;
  /** Where to write the page that has its pictures inside, instead of `share.html`. */
  html?: string;
}

export function checkOutputs({ json, markdown }: Outputs): void {
  if (json && markdown) throw new OnionskinError("Give --json or --markdown, but not both: each is the whole output.");
}

export async function deliver(
  source: ReportSource,
  results: Results,
  summary: string,
  outputs: Outputs,
): Promise<void> {
  const { json, markdown, share, html, open } = outputs;
  const files = [share && sharePath(source), html].filter((path) => typeof path === "string");
  console.log(
    json ? JSON.stringify(results, null, 2) : markdown ? renderMarkdown(outlineResults(results, source.kind)) : summary,
  );
  if (files.length > 0) {
    const { html, leftOut } = sharedPage(source, results);
    const shortfall = leftOut > 0 ? ` (full: it lacks pictures of ${plural(leftOut, "snapshot")})` : "";
    for (const path of files) {
      writeWhole(path, html);
      (json || markdown ? console.error : console.log)(`To share: ${path}${shortfall}`);
    }
  }
  if (open) await openPage(pagePath(source));
}
