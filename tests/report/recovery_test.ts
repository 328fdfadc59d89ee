import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { approve, report, undoApproval } from "../../mod.ts";
import { BLUE_BUTTON, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect, runCli } from "../support/server.ts";
import { expireLock, watchedRun, watchedScript } from "../support/watched_run.ts";

const PULLED = { ...BLUE_BUTTON, png: png([[1, 1, 9, 9, 0]]) };

async function reviewed(names = ["a", "b", "c"]) {
  const project = new TestProject();
  for (const name of names) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  await report(project);
  return project;
}

const stored = (project: TestProject) => JSON.parse(readFileSync(project.path("visual-report/results.json"), "utf8"));
const page = (project: TestProject) => readFileSync(project.path("visual-report/index.html"), "utf8");

Deno.test("after a kill and a pull, reading writes nothing, and recovery spares what was pulled", async () => {
  using project = await reviewed();
  using scratch = new TestProject();
  const before = project.baselineFiles();
  const sign = project.path(".onionskin/baselines/a/metadata.json");
  assert.equal(spawnSync(Deno.execPath(), watchedRun(scratch, "kill", project.root, sign)).signal, "SIGKILL");
  expireLock(project.root);
  project.baseline("b", PULLED);

  const cutOff = filesUnder(project.root);
  const dryRun = await runCli(["approve", "--all", "--dry-run"], { cwd: project.root });
  assert.match(dryRun.stderr, /was cut off/);
  assert.deepEqual((await undoApproval({ root: project.root, dryRun: true })).restored, ["a", "c"]);
  const client = await connect(["--root", project.root]);
  try {
    const call = (name: string) => client.callTool({ name, arguments: /diff|explain/.test(name) ? { name: "a" } : {} });
    assert.match((await call("get_visual_results")).content[0].text, /was cut off/);
    for (const tool of ["explain_snapshot", "get_report", "get_diff", "list_baselines"]) {
      assert.ok(!(await call(tool)).isError, tool);
    }
  } finally {
    await client.close();
  }
  assert.deepEqual(filesUnder(project.root), cutOff);

  const { warnings, snapshots } = await report(project);
  assert.match(warnings[0], /now finished for "a", "c"\. Left alone.*: "b"/);
  assert.deepEqual(snapshots.map(({ status }) => status), ["passed", "changed", "passed"]);
  assert.deepEqual(await undoApproval(project), { restored: ["a", "c"] });
  assert.deepEqual(project.baselineFiles(), {
    ...before,
    "b/screenshot.png": cutOff[".onionskin/baselines/b/screenshot.png"],
  });
});

Deno.test("a baseline that changed after the report is refused, unless only git's line ends did", async () => {
  using project = new TestProject();
  const lines = { ...BLUE_BUTTON, dom: `${BLUE_BUTTON.dom}\n` };
  for (const name of ["crlf", "deleted", "dom", "pulled"]) project.pair(name, lines, RED_BUTTON);
  project.pair("passed", BLUE_BUTTON, BLUE_BUTTON);
  project.pair("repaired", { png: "version https://git-lfs" }, RED_BUTTON);
  project.capture("added", RED_BUTTON);
  await report(project);
  for (const name of ["added", "passed", "pulled", "repaired"]) project.baseline(name, PULLED);
  project.baseline("crlf", { ...lines, dom: lines.dom.replace("\n", "\r\n") });
  project.baseline("dom", { ...lines, dom: "<html><body>other</body></html>" });
  rmSync(project.path(".onionskin/baselines/deleted"), { recursive: true });

  const { approved, failed, warnings } = await approve("all", project);
  assert.deepEqual(approved, ["crlf"]);
  const refused = failed.filter(({ error }) => /baseline is not the one in the report/.test(error));
  assert.deepEqual(refused.map(({ name }) => name), ["added", "deleted", "dom", "pulled"]);
  assert.match(warnings[0], /Out of date: 1 baseline has changed since this report \("passed"\)/);
  assert.match((await approve(["repaired"], project)).failed[0].error, /baseline is not the one/);
});

Deno.test("wherever the disk fails, an approval or an undo happens and says so, or does not happen", async () => {
  using project = await reviewed(["a"]);
  using scratch = new TestProject();
  project.capture("new/page", { png: png() });
  await report(project);
  const pictures = (root: string) =>
    Object.entries(filesUnder(join(root, ".onionskin/baselines"))).filter(([path]) => !path.endsWith("/metadata.json"));
  for (const action of ["approve", "undo"]) {
    const before = pictures(project.root);
    const faults = ["full", "broken", "busy", "scanned"].map((fault) => {
      const args = watchedScript(scratch, "failing_disk.ts", action, fault, project.root, scratch.path(action, fault));
      return [fault, JSON.parse(spawnSync(Deno.execPath(), args, { encoding: "utf8" }).stdout)];
    });
    await (action === "undo" ? undoApproval(project) : approve("all", project));
    const after = pictures(project.root);
    for (const [fault, runs] of faults) {
      const isPassing = fault === "busy" || fault === "scanned";
      assert.equal(runs.some(({ error }) => error), !isPassing, `${action} ${fault}`);
      assert.equal(runs.some(({ warnings }) => warnings), !isPassing, `${action} ${fault}`);
      for (const { root, error, approved, restored = approved } of runs) {
        if (error) assert.match(error, /^OnionskinError: Cannot write/);
        const isDone = !error && restored.length === 2;
        if (error || isDone) assert.deepEqual(pictures(root), isDone ? after : before, root);
        else assert.equal(pictures(root).length, before.length + Number(restored.includes("new/page")), root);
        // Nothing is left for the next command to finish, and an undo that failed can be tried again.
        const has = (state: string) => existsSync(join(root, ".onionskin/state", state));
        assert.ok(!has("applying") && !has("reverting"), root);
        if (error) assert.equal(has("undo"), action === "undo", root);
      }
    }
  }
});

Deno.test("a report that cannot be written stops neither an approval nor its undo", async () => {
  using project = await reviewed(["a"]);
  const before = project.baselineFiles();
  rmSync(project.path("visual-report/index.html"));
  mkdirSync(project.path("visual-report/index.html"));
  for (const [flag, said] of [["--all", /Approved a/], ["--undo", /Undid/]]) {
    const { code, stdout, stderr } = await runCli(["approve", flag], { cwd: project.root });
    assert.equal(code, 0);
    assert.match(stdout, said);
    assert.match(stderr, /baselines are changed, but the report does not show it.*index\.html/);
  }
  assert.deepEqual(project.baselineFiles(), before);
});

Deno.test("an undo brings a later report up to date", async () => {
  using project = await reviewed(["a"]);
  project.capture("fresh", BLUE_BUTTON);
  await report(project);
  await approve("all", project);
  await report(project);
  assert.match(page(project), /byte for byte/);
  assert.deepEqual(await undoApproval(project), { restored: ["a", "fresh"] });
  assert.doesNotMatch(page(project), /byte for byte/);
  assert.deepEqual(stored(project).snapshots.map(({ verdict }) => verdict), ["style-only", "new"]);
  assert.deepEqual((await approve("all", { root: project.root, dryRun: true })).approved, ["a", "fresh"]);
});

Deno.test("with captures that nobody has seen, an undo marks the report out of date instead", async () => {
  using project = await reviewed(["a"]);
  await approve("all", project);
  await report(project);
  project.capture("unseen", BLUE_BUTTON);
  assert.match((await undoApproval(project)).warnings[0], /report is now out of date/);
  assert.doesNotMatch(page(project), /byte for byte/);
  assert.match(page(project), /Out of date: 1 baseline has changed/);
  const { approved, warnings } = await approve("all", { root: project.root, dryRun: true });
  assert.deepEqual(approved, []);
  assert.match(warnings[0], /Out of date.*"a"/);
});
