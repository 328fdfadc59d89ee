/** A pull request that turns a button red, in a project on the stand-in. */
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BLUE_BUTTON, RED_BUTTON, TestProject } from "../../support/project.ts";
import { runAction } from "./runner.ts";
import { git, StandIn } from "./stand_in.ts";

export const ODD_NAME = 'cart/say "hi" $(touch pwned) `x` @all';

export class PullRequest {
  github = new StandIn(mkdtempSync(join(tmpdir(), "onionskin-github-")));
  project: TestProject;

  /** `home` and the odd name change, and `about` does not. `prepare` edits the default branch. */
  constructor({ store = ".onionskin", prepare = (_project: TestProject) => {} } = {}) {
    const project = this.project = new TestProject(store);
    project.write(".gitignore", "temp/\nstate/\nvisual-report/\nshards/\n");
    project.write("app.css", ".buy {\n  background: #4e73df;\n}\n");
    for (const name of ["home", ODD_NAME]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
    project.pair("about", BLUE_BUTTON, BLUE_BUTTON);
    prepare(project);
    git(project.root, "init", "--initial-branch=main");
    this.push("main");
    project.write("app.css", ".buy {\n  background: #dc2626;\n}\n");
    this.push();
  }

  async [Symbol.asyncDispose]() {
    await this.github.close();
    rmSync(this.github.folder, { recursive: true });
    this.project[Symbol.dispose]();
  }

  push(branch = "feature", message = "Edit") {
    git(this.project.root, "add", "--all");
    git(this.project.root, "commit", "--allow-empty", "-m", message);
    git(this.project.root, "push", this.github.bare, `HEAD:refs/heads/${branch}`);
  }

  pull() {
    git(this.project.root, "pull", "--ff-only", this.github.bare, "feature");
  }

  run(action: string, inputs = {}, event = { pull_request: this.github.pullRequest() }) {
    return runAction(this.github, action, { event, inputs, workspace: this.project.root });
  }

  async report(inputs = {}) {
    const result = await this.run("report", inputs);
    assert.equal(result.code, 0, result.log);
    return result;
  }

  /** Writes a comment, and returns its event. */
  write(body: string, login = "writer") {
    const comment = { ...this.github.addComment({ id: 5, login, type: "User" }, body) };
    return { action: "created", issue: { number: 7, pull_request: {} }, comment };
  }

  /** Runs the approve action, with no checkout. */
  async answer(event, inputs = {}) {
    const result = await runAction(this.github, "approve", { event, inputs });
    const reply = this.github.comments.slice(event.comment.id)
      .findLast(({ body }) => body.startsWith(`@${event.comment.user.login} `))?.body;
    return { ...result, reply };
  }

  async approve(words: string, inputs = {}) {
    const result = await this.answer(this.write(`/onionskin approve ${words}`), inputs);
    assert.equal(result.code, 0, result.log);
    return result;
  }

  /** Checks that a comment is refused for a reason, and that nothing is pushed or passed. */
  async refuses(event, reason: RegExp) {
    const { head, statuses: { length } } = this.github;
    const { code, reply, log } = await this.answer(typeof event === "string" ? this.write(event) : event);
    assert.match(reply ?? log, reason);
    assert.deepEqual([code, this.github.head, this.github.statuses.length], [1, head, length]);
    return reply;
  }

  changedSince(commit: string): string[] {
    return git(this.github.bare, "diff", "--name-only", "-z", commit, "feature").split("\0").filter(Boolean);
  }

  get status() {
    const { state, description } = this.github.statuses.findLast(({ sha }) => sha === this.github.head) ?? {};
    return `${state}: ${description}`;
  }
}
