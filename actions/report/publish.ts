/** The report action's last step: the job summary, the commit status and the comment. */
import { readFileSync } from "node:fs";
import { OnionskinError } from "../../src/errors.ts";
import { approveComment } from "../../src/present/approve_comment.ts";
import { code } from "../../src/present/markdown.ts";
import { StickyComment } from "../shared/comments.ts";
import { GitHub, unlessStatus } from "../shared/github.ts";
import { isFromFork, type Job } from "../shared/job.ts";
import { localCommands } from "../shared/local_commands.ts";
import { formatReceipt } from "../shared/receipt.ts";
import { reviewStatus, setStatus, type Status } from "../shared/status.ts";
import type { Comparison, Outcome } from "./compare.ts";

/** What fits beside the longest report in a comment. */
const MAX_COMMAND = 1000;

interface Publication {
  status: Status;
  url: string;
  markdown: string;
  receipt?: string;
  /** The snapshots that can be approved. */
  waiting: string[];
}

function describeFailure(job: Job, head: string, error: string): Publication {
  const url = `${job.repositoryUrl}/actions/runs/${job.variable("GITHUB_RUN_ID")}`;
  const markdown = `## Visual review: no report\n\n${code(error, 1000)}\n\n[The run](${url}), for ${head}.`;
  return { status: { state: "error", description: "The captures could not be compared" }, url, markdown, waiting: [] };
}

function describeReport(job: Job, head: string, comparison: Comparison): Publication {
  const { markdown, waiting, missing, digest, baselinesDir } = comparison;
  const url = job.variable("REPORT_URL");
  const artifactId = Number(job.variable("ARTIFACT_ID"));
  return {
    status: reviewStatus(waiting.length, missing),
    url,
    markdown: `${markdown}\n\n**[Open the report](${url})**, made for ${head}.`,
    receipt: formatReceipt({ head, artifactId, digest, baselinesDir, missing, reportUrl: url }),
    waiting,
  };
}

function howToApprove(waiting: string[]): string {
  const byName = waiting.map((_, at) => approveComment(waiting.slice(0, at + 1))).findLast((command) =>
    command.length <= MAX_COMMAND
  );
  // Indented, as no name can end that kind of code block.
  return "Look at the pictures. Then, if you have write access, approve them all with the comment " +
    `\`${approveComment("all")}\`${byName ? `, or some by name:\n\n    ${byName}` : "."}`;
}

export async function run(job: Job): Promise<void> {
  const outcome: Outcome = JSON.parse(readFileSync(job.variable("OUTCOME"), "utf8"));
  const pull = job.pullRequest, github = new GitHub(job);
  // For a pull request, GITHUB_SHA is a merge commit, whose statuses nobody sees.
  const head = pull?.head.sha ?? job.variable("GITHUB_SHA");
  const { status, url, markdown, receipt, waiting } = "error" in outcome
    ? describeFailure(job, head, outcome.error)
    : describeReport(job, head, outcome);
  job.summarize(markdown);
  job.output("status", status.state);

  const publish = async (): Promise<true> => {
    await setStatus(github, head, { ...status, name: job.name, url });
    const body = [receipt, markdown, waiting.length > 0 && howToApprove(waiting.slice(0, 10))].filter(Boolean);
    if (pull) {
      const create = status.state !== "success";
      await new StickyComment(github, pull, "report", job.name).write(body.join("\n\n"), { create });
    }
    return true;
  };
  const isFork = pull !== undefined && isFromFork(pull);
  const isPublished = !isFork && await unlessStatus([403], publish());
  if (!isPublished && !isFork) {
    job.annotate("warning", "The token cannot publish. Give the job `statuses: write` and `pull-requests: write`.");
  }
  if (!isPublished && pull && waiting.length > 0) {
    const commands = localCommands(job, pull.number, Number(job.variable("GITHUB_RUN_ID")));
    job.summarize(`This run cannot comment. To approve on your own machine:\n\n${commands}`);
  }

  if ("error" in outcome) throw new OnionskinError(outcome.error);
  // Where there is no status to hold a change back, the job must.
  if (status.state === "failure" && (!isPublished || job.input("fail-on-diff") === "true")) {
    throw new OnionskinError(`${status.description}. See the job's summary.`);
  }
}
