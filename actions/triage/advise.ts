/** The triage action: posts the verdicts on the job's report as advice. It sets no status. */
import { join } from "node:path";
import * as z from "zod";
import { OnionskinError } from "../../src/errors.ts";
import { code } from "../../src/present/markdown.ts";
import { type AdvisedSnapshot, describeTriage, triageMarkdown } from "../../src/present/triage.ts";
import type { SourceLine } from "../../src/results/triage.ts";
import { triage } from "../../src/triage/triage.ts";
import { parseUnifiedDiff } from "../../src/triage/unified_diff.ts";
import { jsonText, writeWhole } from "../../src/store/files.ts";
import { plural } from "../../src/text.ts";
import { sha256 } from "../shared/archive.ts";
import { StickyComment } from "../shared/comments.ts";
import { GitHub, unlessStatus } from "../shared/github.ts";
import { isFromFork, type Job, type PullRequest } from "../shared/job.ts";
import { askAgent, holdToRules } from "./agent.ts";

const filesSchema = z.array(z.object({ filename: z.string(), changes: z.int(), patch: z.string().optional() }));

/** File by file, since GitHub refuses a large pull request's diff as a whole. */
async function fetchDiff(github: GitHub, { number }: PullRequest): Promise<{ diff: string; withheld: number }> {
  let diff = "", withheld = 0;
  for await (const { filename, changes, patch } of github.list(`/pulls/${number}/files`, filesSchema)) {
    if (patch) diff += `--- ${JSON.stringify(`a/${filename}`)}\n+++ ${JSON.stringify(`b/${filename}`)}\n${patch}\n`;
    else if (changes > 0) withheld++;
  }
  return { diff, withheld };
}

export async function run(job: Job): Promise<void> {
  const pull = job.pullRequest;
  if (!pull) return job.annotate("notice", "There is no pull request to triage.");
  const github = new GitHub(job);
  const { diff, withheld } = await fetchDiff(github, pull);
  const assessments = triage({ root: job.root, diff: parseUnifiedDiff(diff, "the pull request's diff") });
  const ruled = describeTriage(assessments);
  const notes = withheld > 0 ? [`GitHub gave no diff for ${plural(withheld, "large file")}.`] : [];

  let snapshots: AdvisedSnapshot[] = ruled.snapshots;
  if (job.input("api-key") && snapshots.length > 0) {
    try {
      const answer = await askAgent(job, { triage: ruled, intent: `${pull.title}\n${pull.body ?? ""}`, diff });
      snapshots = holdToRules(answer, assessments, ruled);
    } catch (error) {
      if (!(error instanceof OnionskinError)) throw error;
      job.annotate("warning", `The agent gave no answer. ${error.message}`);
      notes.push(`The agent gave no answer, so these are the rules' verdicts: ${code(error.message, 400)}`);
    }
  }
  const path = join(job.variable("RUNNER_TEMP"), `onionskin-${job.name}-triage.json`);
  writeWhole(path, jsonText({ snapshots }));
  job.output("json", path);

  // GitHub's anchor for a line of a diff: the path's SHA-256, then the left or right side's number.
  const link = ({ path, side, line }: SourceLine): string =>
    `${job.repositoryUrl}/pull/${pull.number}/files#diff-${sha256(new TextEncoder().encode(path))}` +
    `${side === "added" ? "R" : "L"}${line}`;
  const markdown = [triageMarkdown(snapshots, link), ...notes, `For ${pull.head.sha}.`].join("\n\n");
  job.summarize(markdown);
  if (isFromFork(pull)) return;
  const comment = new StickyComment(github, pull, "triage", job.name);
  if (!await unlessStatus([403], comment.write(markdown, { create: snapshots.length > 0 }).then(() => true))) {
    job.annotate("warning", "The token cannot comment. Give the job `pull-requests: write`.");
  }
}
