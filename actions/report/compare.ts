/** The report action's first step: compares, and lays out what is to be uploaded. It has no token. */
import { globSync, mkdtempSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { report } from "../../mod.ts";
import { attempt, OnionskinError } from "../../src/errors.ts";
import { renderMarkdown } from "../../src/present/markdown.ts";
import { sharedPage } from "../../src/report/report_page.ts";
import { isPending, type Results } from "../../src/results/review.ts";
import { jsonText, writeWhole } from "../../src/store/files.ts";
import { snapshotFolder } from "../../src/store/names.ts";
import { openProject, type Project } from "../../src/store/project.ts";
import { readFiles } from "../../src/store/snapshot_files.ts";
import { ARCHIVE_FILE, artifactName, pack, sha256 } from "../shared/archive.ts";
import type { Job } from "../shared/job.ts";
import { outlineResults } from "../../src/report/outline.ts";

export interface Comparison {
  markdown: string;
  /** The snapshots that wait for a decision. */
  waiting: string[];
  /** Baselines whose page could not be captured, and missing ones if the config fails on them. */
  missing: number;
  digest: string;
  baselinesDir: string;
}

/** What this step leaves for the next. */
export type Outcome = Comparison | { error: string };

/** A pattern that matches nothing is kept, so that the merge says which folder is absent. */
function shardFolders(job: Job): string[] | undefined {
  const cwd = job.variable("GITHUB_WORKSPACE");
  const folders = job.input("captures").split("\n").map((line) => line.trim()).filter(Boolean).flatMap((pattern) => {
    const matches = globSync(pattern, { cwd }).sort();
    return matches.length > 0 ? matches : [pattern];
  });
  return folders.length > 0 ? folders.map((folder) => resolve(cwd, folder)) : undefined;
}

/** Passed snapshots too: without them, a report on someone's own machine would call their baselines missing. */
function packCaptures({ capturesDir }: Project, results: Results): Uint8Array {
  const entries = new Map<string, Uint8Array>([["results.json", new TextEncoder().encode(jsonText(results))]]);
  for (const { name } of results.snapshots) {
    for (const [file, bytes] of Object.entries(attempt(() => readFiles(snapshotFolder(capturesDir, name))) ?? {})) {
      if (bytes) entries.set(`captures/${name}/${file}`, bytes);
    }
  }
  return pack(entries);
}

async function compare(job: Job, folder: string): Promise<Comparison> {
  const project = openProject({ root: job.root });
  const results = await report({ root: project.root, captures: shardFolders(job) });
  const { total, changed, newSnapshots, missing } = results.summary;
  if (total === 0 && !results.passedAssertions) {
    throw new OnionskinError("There is no capture to compare. Run the tests that take snapshots first.");
  }

  const archive = packCaptures(project, results);
  // The page's artifact takes the file's name, which must be new in each attempt of a run.
  const pagePath = join(folder, `onionskin-${job.name}-${job.variable("GITHUB_RUN_ATTEMPT")}.html`);
  writeWhole(pagePath, sharedPage({ reportDir: project.reportDir, kind: "review" }, results).html);
  writeWhole(join(folder, ARCHIVE_FILE), archive);
  const paths = { page: pagePath, archive: join(folder, ARCHIVE_FILE), artifact: artifactName(job.name) };
  for (const output of Object.entries({ ...paths, changed, new: newSnapshots, missing })) job.output(...output);
  return {
    markdown: renderMarkdown({ ...outlineResults(results, "review"), command: undefined }),
    waiting: results.snapshots.filter(isPending).map(({ name }) => name),
    missing: (project.config.failOnMissing ? missing : 0) + (results.notCaptured?.length ?? 0),
    digest: sha256(archive),
    baselinesDir: relative(job.variable("GITHUB_WORKSPACE"), project.baselinesDir).replaceAll(sep, "/"),
  };
}

export async function run(job: Job): Promise<void> {
  const folder = mkdtempSync(join(job.variable("RUNNER_TEMP"), "onionskin-report-"));
  const outcome: Outcome = await compare(job, folder).catch((error: unknown) => {
    if (error instanceof OnionskinError) return { error: error.message };
    throw error;
  });
  writeWhole(join(folder, "outcome.json"), jsonText(outcome));
  job.output("outcome", join(folder, "outcome.json"));
}
