import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BLUE_BUTTON, RED_BUTTON, TestProject } from "../support/project.ts";
import { MAIN, runCli } from "../support/server.ts";

Deno.test("init, report and approve, with each exit code", async () => {
  using project = new TestProject();
  const run = (...args: string[]) => runCli(args, { cwd: project.root });
  const exitOf = async (...args: string[]) => (await run("report", ...args)).code;

  project.write(".gitignore", "dist");
  assert.match((await run("init")).stdout, /Wrote .*config\.json/);
  assert.match((await run("init")).stdout, /set up already/);
  assert.equal(readFileSync(project.path(".gitignore"), "utf8"), "dist\n/visual-report/\n");
  const empty = await run("report", "--json");
  assert.equal(empty.code, 4);
  assert.match(JSON.parse(empty.stdout).error, /Nothing to compare/);

  project.baseline("gone", BLUE_BUTTON);
  assert.equal(await exitOf("--allow-missing"), 4);
  project.capture("new page", BLUE_BUTTON);
  assert.equal(await exitOf("--fail-on-diff"), 3);
  assert.equal(await exitOf("--fail-on-diff", "--allow-missing"), 2);
  assert.equal(await exitOf("--fail-on-diff", "--allow-missing", "--allow-new"), 0);
  assert.equal(await exitOf("--allow-missing"), 0);
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  project.config({ failOnMissing: false });
  assert.equal(await exitOf(), 1);
  project.config({ failOnMissing: false, failOnDiff: false });
  assert.equal(await exitOf(), 0);
  assert.equal(await exitOf("--fail-on-missing"), 3);
  const failing = await run("report", "--fail-on-diff", "--fail-on-missing");
  assert.equal(failing.code, 1);
  assert.match(failing.stdout, /home \[style-only\] \.buy background-color: #4e73df → #dc2626/);

  assert.match((await run("approve")).stderr, /Give one of/);
  assert.equal((await run("approve", "--all", "--dry-run")).stdout, "Would approve home\nWould approve new page\n");
  const some = await run("approve", "home", "../../x", "--json");
  assert.deepEqual([some.code, JSON.parse(some.stdout).approved], [4, ["home"]]);
  assert.deepEqual(JSON.parse((await run("approve", "--undo", "--json")).stdout), { restored: ["home"] });
  assert.equal((await run("approve", "--all")).code, 0);
  assert.equal(JSON.parse((await run("report", "--json")).stdout).summary.passed, 2);
});

Deno.test("TestivAI's project passes a change by default, and none passes what could not be compared", async () => {
  using project = new TestProject(".testivai");
  const exit = async () => (await runCli(["report"], { cwd: project.root })).code;
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  assert.equal(await exit(), 0);
  project.pair("merged", { ...BLUE_BUTTON, dom: `<<<<<<< HEAD\n${BLUE_BUTTON.dom}` }, BLUE_BUTTON);
  assert.equal(await exit(), 4);
  assert.match(readFileSync(project.path("visual-report/results.json"), "utf8"), /dom\.html: it has a merge-conflict/);
});

Deno.test("a reader that stops early gets no stack trace, and a flag's second value is not dropped", async () => {
  using project = new TestProject();
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  const script = `"$0" run -A "$1" report | true; exit "\${PIPESTATUS[0]}"`;
  const args = ["-c", script, Deno.execPath(), MAIN];
  const { code, stderr } = await new Deno.Command("bash", { args, cwd: project.root }).output();
  assert.deepEqual([code, new TextDecoder().decode(stderr)], [1, ""]);
  assert.match((await runCli(["report", "--root", "a", "--root", "b"])).stderr, /'--root' takes one value/);
});
