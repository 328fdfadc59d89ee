/** The approve action: answers one comment. */
import { posix } from "node:path";
import * as z from "zod";
import { errorMessage, OnionskinError } from "../../src/errors.ts";
import { approveComment, parseApproveComment } from "../../src/present/approve_comment.ts";
import { nearest, quote } from "../../src/text.ts";
import { artifactName } from "../shared/archive.ts";
import { StickyComment } from "../shared/comments.ts";
import { GitHub, unlessStatus } from "../shared/github.ts";
import { isFromFork, type Job, type PullRequest, pullRequestSchema } from "../shared/job.ts";
import { localCommands } from "../shared/local_commands.ts";
import { parseReceipt, type Receipt } from "../shared/receipt.ts";
import { reviewStatus, setStatus } from "../shared/status.ts";
import { checkBaselinesFolder } from "./baselines.ts";
import { CannotPush, land } from "./branch.ts";
import { describeLanding, describeRefusal } from "./replies.ts";
import { Repository } from "./repository.ts";
import { artifactSchema, downloadReviewed, type ReviewedSnapshot } from "./reviewed.ts";

const eventSchema = z.object({
  action: z.string().optional(),
  issue: z.object({ number: z.int(), pull_request: z.object({}).optional() }).optional(),
  comment: z.object({
    body: z.string(),
    created_at: z.string(),
    user: z.object({ id: z.int(), login: z.string(), type: z.string() }),
  }).optional(),
});

type Command = NonNullable<z.infer<typeof eventSchema>["comment"]>;

const USAGE = `Write ${approveComment("all")}, or names, as in ${approveComment(["home", "checkout/step 1"])}`;

/** The event's `author_association` would not do: a member or a collaborator may have only read access. */
async function checkWriteAccess(github: GitHub, login: string): Promise<void> {
  const path = `/collaborators/${encodeURIComponent(login)}/permission`;
  const access = await unlessStatus([404], github.get(path, z.object({ permission: z.string() })));
  if (access?.permission !== "admin" && access?.permission !== "write") {
    throw new OnionskinError("Only someone with write access to this repository can approve.");
  }
}

async function findReceipt(job: Job, github: GitHub, pull: PullRequest, command: Command): Promise<Receipt> {
  const comment = await new StickyComment(github, pull, "report", job.name).find();
  const receipt = comment && parseReceipt(comment.body);
  if (!receipt) throw new OnionskinError("This pull request has no report to approve. Wait for one, and review it.");
  if (Date.parse(comment.updated_at) > Date.parse(command.created_at)) {
    throw new OnionskinError("The report was replaced after your comment. Review the new one, and comment again.");
  }
  return receipt;
}

/** The run that captured a pull request's head. */
async function findRun(job: Job, github: GitHub, { head }: PullRequest): Promise<number | undefined> {
  const page = z.object({ artifacts: z.array(artifactSchema) }).transform(({ artifacts }) => artifacts);
  const artifacts = github.list("/actions/artifacts", page, { name: artifactName(job.name) });
  for await (const { expired, workflow_run: run } of artifacts) {
    if (run?.head_sha === head.sha && !expired) return run.id;
  }
  return undefined;
}

function isWaiting({ status }: ReviewedSnapshot): boolean {
  return status !== "passed";
}

/** One unknown name refuses all: `checkout step 1`, typed without its quotes, must not approve `checkout`. */
function choose(reviewed: Map<string, ReviewedSnapshot>, names: string[] | "all"): ReviewedSnapshot[] {
  if (names === "all") return [...reviewed.values()].filter(isWaiting);
  return [...new Set(names)].map((name) => {
    const snapshot = reviewed.get(name);
    if (snapshot) return snapshot;
    const near = nearest(name, [...reviewed.keys()]);
    const hint = near === undefined ? "" : ` The nearest is ${quote(near, 120)}.`;
    throw new OnionskinError(`The report has no capture named ${quote(name, 120)}.${hint} Quote a name with spaces.`);
  });
}

/** Returns the reply, and whether all that was asked for is done. */
async function approveOnBranch(
  job: Job,
  github: GitHub,
  { pull, command, names }: { pull: PullRequest; command: Command; names: string[] | "all" },
): Promise<{ reply: string; isComplete: boolean }> {
  if (pull.state !== "open") throw new OnionskinError("This pull request is closed.");
  if (isFromFork(pull)) throw new CannotPush("The branch is in a fork, where this action cannot push.");
  const receipt = await findReceipt(job, github, pull, command);
  const reviewed = await downloadReviewed(github, receipt);
  const chosen = choose(reviewed, names);

  const repository = await Repository.create(job);
  const trusted = await repository.fetch(`refs/heads/${pull.base.repo.default_branch}`);
  const root = posix.normalize(job.input("root"));
  await checkBaselinesFolder({ repository, commit: trusted, folder: receipt.baselinesDir }, root);
  const { id, login } = command.user;
  const landing = await land({
    repository,
    ref: `refs/heads/${pull.head.ref}`,
    receipt,
    reviewed,
    chosen,
    all: names === "all",
    author: { name: login, email: `${id}+${login}@users.noreply.github.com` },
    workDir: job.variable("WORK_DIR"),
  });
  const isComplete = landing.failed.length === 0;
  if (landing.head === receipt.head) return { reply: describeLanding(landing), isComplete };
  if (landing.committed.length > 0) job.output("commit", landing.head);

  // Also when this comment changed nothing, so that commenting again mends a status that could not be set.
  const waiting = [...reviewed.values()].filter((one) => isWaiting(one) && !landing.settled.has(one.name));
  const status = reviewStatus(waiting.length, receipt.missing);
  // The commit is pushed, so from here a failure must not read as a refusal.
  const statusError = await setStatus(github, landing.head, { ...status, name: job.name, url: receipt.reportUrl })
    .then(() => undefined, errorMessage);
  const startsWorkflows = job.input("push-token") !== "";
  return {
    reply: describeLanding(landing, { context: `onionskin/${job.name}`, status, statusError, startsWorkflows }),
    isComplete: isComplete && !statusError,
  };
}

export async function run(job: Job): Promise<void> {
  const { action, issue, comment: command } = job.event(eventSchema);
  // Anyone with write access can edit another's comment, so an edit does not speak for its author.
  if (action !== "created" || !issue?.pull_request || !command || command.user.type === "Bot") return;
  const asked = parseApproveComment(command.body);
  if (!asked) return;

  const github = new GitHub(job);
  const say = (text: string): Promise<void> => {
    const body = `@${command.user.login} ${text}`;
    job.summarize(body);
    return github.write("POST", `/issues/${issue.number}/comments`, { body });
  };
  let pull: PullRequest | undefined, outcome: Awaited<ReturnType<typeof approveOnBranch>>;
  try {
    await checkWriteAccess(github, command.user.login);
    if ("malformed" in asked) throw new OnionskinError(USAGE);
    pull = await github.get(`/pulls/${issue.number}`, pullRequestSchema);
    outcome = await approveOnBranch(job, github, { pull, command, names: asked.names });
  } catch (error) {
    const commands = error instanceof CannotPush && pull
      ? localCommands(job, pull.number, await findRun(job, github, pull) ?? "RUN_ID")
      : undefined;
    await say(describeRefusal(errorMessage(error), commands));
    throw error;
  }
  await say(outcome.reply);
  if (!outcome.isComplete) throw new OnionskinError("Not all of the approval was done. See the job's summary.");
}
