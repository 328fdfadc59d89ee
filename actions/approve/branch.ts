/** Committing approved captures to the branch that they were taken from. */
import type { Approval } from "../../mod.ts";
import { OnionskinError } from "../../src/errors.ts";
import { sameBytes } from "../../src/store/snapshot_files.ts";
import { listFirst, plural } from "../../src/text.ts";
import type { Receipt } from "../shared/receipt.ts";
import { planUpdate, snapshotAt } from "./baselines.ts";
import { GitError, type Person, type Repository } from "./repository.ts";
import type { ReviewedSnapshot } from "./reviewed.ts";

/** Each lost race is another comment's push, so this is how many may come at once. */
const MAX_PUSHES = 10;

/** A refusal that an approval on someone's own machine does not meet. */
export class CannotPush extends OnionskinError {}

export interface Request {
  repository: Repository;
  ref: string;
  receipt: Receipt;
  reviewed: Map<string, ReviewedSnapshot>;
  chosen: ReviewedSnapshot[];
  all: boolean;
  author: Person;
  workDir: string;
}

export interface Landing extends Approval {
  /** Where the branch is now. */
  head: string;
  /** The snapshots that this request changed. */
  committed: string[];
  /** Those that any approval of this report has changed. */
  settled: Set<string>;
}

function trailer({ head }: Receipt): string {
  return `Reviewed-Commit: ${head}`;
}

/**
 * The snapshots approved since the report. The branch may have moved only by such approvals. Anyone can copy a trailer,
 * so the files are checked too.
 */
async function approvedSince({ repository, receipt, reviewed }: Request, head: string): Promise<Set<string>> {
  const names = new Set<string>();
  if (head === receipt.head) return names;
  const moved = new OnionskinError(
    `The branch has moved: the report is for ${receipt.head.slice(0, 7)}, and it is now at ${head.slice(0, 7)}. ` +
      "Wait for the new report, and review that.",
  );
  if (!(await repository.message(head)).endsWith(trailer(receipt))) throw moved;
  for (const path of await repository.changedPaths(await repository.fetch(receipt.head), head)) {
    const snapshot = reviewed.get(snapshotAt(path, receipt.baselinesDir) ?? "");
    if (!snapshot) throw moved;
    names.add(snapshot.name);
  }
  for (const name of names) {
    const screenshot = await repository.read(head, `${receipt.baselinesDir}/${name}/screenshot.png`);
    if (!sameBytes(screenshot, reviewed.get(name)!.files["screenshot.png"])) throw moved;
  }
  return names;
}

/** The commit that the request makes of `parent`, which is `parent` itself if it changes nothing. */
async function commitOnto(request: Request, parent: string): Promise<Landing> {
  const { repository, receipt, chosen, author } = request, folder = receipt.baselinesDir;
  const earlier = await approvedSince(request, parent);
  const { files, ...approval } = await planUpdate({ repository, commit: parent, folder }, chosen, request);
  const committed = [...new Set([...files.keys()].map((path) => snapshotAt(path, folder)!))];
  const landing = { ...approval, committed, settled: new Set([...earlier, ...committed]) };
  if (committed.length === 0) return { ...landing, head: parent };

  if (await repository.isFiltered(parent, [...files.keys()])) {
    throw new CannotPush("The baselines are kept through a filter, such as Git LFS, which this action does not run.");
  }
  const list = listFirst(committed.map((name) => `- ${name}`), 100, "\n");
  const message = `Approve ${plural(committed.length, "snapshot")}\n\n${list}\n\n${trailer(receipt)}\n`;
  const head = await repository.commit(parent, files, { message, author });
  // Git makes way for a folder by removing any file, link or submodule of that name.
  const displaced = (await repository.changedPaths(parent, head)).find((path) => !files.has(path));
  if (displaced !== undefined) throw new CannotPush(`${displaced} is in the way of the baselines' folder.`);
  return { ...landing, head };
}

export async function land(request: Request): Promise<Landing> {
  const { repository, ref } = request;
  let parent = await repository.fetch(ref);
  for (let pushes = 1;; pushes++) {
    const landing = await commitOnto(request, parent);
    try {
      if (landing.head !== parent) await repository.push(landing.head, parent, ref);
      return landing;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const now = await repository.fetch(ref);
      if (now === parent || pushes === MAX_PUSHES) throw new CannotPush(`The push was rejected. ${error.message}`);
      parent = now;
    }
  }
}
