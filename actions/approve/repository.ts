/**
 * The repository, through git's plumbing. Nothing is checked out, so no hook, filter, link or submodule of a pull
 * request has anything to act on.
 */
import type { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { OnionskinError } from "../../src/errors.ts";
import type { Job } from "../shared/job.ts";

export class GitError extends OnionskinError {}

export interface Person {
  name: string;
  email: string;
}

const COMMITTER: Person = {
  name: "github-actions[bot]",
  email: "41898282+github-actions[bot]@users.noreply.github.com",
};

function splitAtNul(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

export class Repository {
  readonly #url: string;
  readonly #env: Record<string, string | undefined>;

  private constructor(job: Job) {
    this.#url = `${job.repositoryUrl}.git`;
    const token = job.input("push-token") || job.variable("GITHUB_TOKEN");
    this.#env = {
      ...job.env,
      // Outside the one folder that this process may write, so that only git writes there.
      GIT_DIR: join(job.variable("RUNNER_TEMP"), `onionskin-${randomUUID()}.git`),
      GIT_LITERAL_PATHSPECS: "1",
      GIT_TERMINAL_PROMPT: "0",
      // In the environment, the token is in no file, command line or error message.
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `http.${this.#url}.extraheader`,
      GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`x-access-token:${token}`)}`,
      GIT_COMMITTER_NAME: COMMITTER.name,
      GIT_COMMITTER_EMAIL: COMMITTER.email,
    };
  }

  static async create(job: Job): Promise<Repository> {
    const repository = new Repository(job);
    await repository.#git(["init", "--quiet", "--bare", "--template="]);
    return repository;
  }

  async #git(args: string[], input: Uint8Array | string = "", env: Record<string, string> = {}): Promise<Buffer> {
    const git = spawn("git", args, { env: { ...this.#env, ...env } });
    // If git ends before it has read its input, its exit code says why.
    git.stdin.on("error", () => {}).end(input);
    const [output, errors, [code]] = await Promise.all([buffer(git.stdout), buffer(git.stderr), once(git, "close")]);
    if (code !== 0) throw new GitError(`git ${args[0]} failed: ${errors.toString().replace(/\s+/g, " ").trim()}`);
    return output;
  }

  async #line(args: string[], input?: Uint8Array | string, env?: Record<string, string>): Promise<string> {
    return (await this.#git(args, input, env)).toString().trim();
  }

  /** Fetches one commit, by a full ref or its id, without its history. Returns its id. */
  async fetch(revision: string): Promise<string> {
    await this.#git(["fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc", this.#url, revision]);
    return await this.#line(["rev-parse", "FETCH_HEAD"]);
  }

  async message(commit: string): Promise<string> {
    return await this.#line(["log", "-1", "--format=%B", commit]);
  }

  async listFiles(commit: string, folder: string): Promise<string[]> {
    return splitAtNul(await this.#git(["ls-tree", "-r", "-z", "--name-only", commit, "--", `${folder}/`]));
  }

  /** A file's bytes, if there is such a file. Links are followed, within the commit alone. */
  async read(commit: string, path: string): Promise<Uint8Array | undefined> {
    const output = await this.#git(["cat-file", "--batch=%(objecttype)", "--follow-symlinks"], `${commit}:${path}\n`);
    const header = "blob\n";
    return output.toString("utf8", 0, header.length) === header ? output.subarray(header.length, -1) : undefined;
  }

  async changedPaths(from: string, to: string): Promise<string[]> {
    return splitAtNul(await this.#git(["diff-tree", "-r", "-z", "--name-only", from, to]));
  }

  /** Whether a commit's attributes send any of these paths through a filter, as Git LFS does. */
  async isFiltered(commit: string, paths: string[]): Promise<boolean> {
    await this.#git(["read-tree", commit]);
    const input = paths.map((path) => `${path}\0`).join("");
    const fields = splitAtNul(await this.#git(["check-attr", "--cached", "-z", "--stdin", "filter"], input));
    return fields.some((value, at) => at % 3 === 2 && value !== "unspecified" && value !== "unset");
  }

  /** Makes a commit in which each path has these bytes, or with none, is gone. Returns its id. */
  async commit(
    parent: string,
    files: Map<string, Uint8Array | undefined>,
    { message, author }: { message: string; author: Person },
  ): Promise<string> {
    let entries = "";
    for (const [path, bytes] of files) {
      const blob = bytes && await this.#line(["hash-object", "-w", "--stdin"], bytes);
      entries += `${blob ? `100644 ${blob}` : `0 ${"0".repeat(parent.length)}`}\t${path}\0`;
    }
    await this.#git(["read-tree", parent]);
    await this.#git(["update-index", "-z", "--index-info"], entries);
    const tree = await this.#line(["write-tree"]);
    const env = { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email };
    return await this.#line(["commit-tree", "--no-gpg-sign", "-p", parent, tree], message, env);
  }

  /** Moves a branch from `parent` to its child. The lease fails the push if the branch is anywhere else, even behind. */
  async push(commit: string, parent: string, ref: string): Promise<void> {
    await this.#git(["push", "--quiet", `--force-with-lease=${ref}:${parent}`, this.#url, `${commit}:${ref}`]);
  }
}
