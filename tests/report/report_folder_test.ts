import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { runCli } from "../support/server.ts";
import { expireLock, watchedRun } from "../support/watched_run.ts";

/** A reported project whose captures have changed since: one is redrawn, one is new, and one is gone. */
async function rerunProject() {
  const project = new TestProject();
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  project.capture("old/page", RED_BUTTON);
  project.baseline("missing", BLUE_BUTTON);
  await report({ root: project.root });
  project.capture("home", { png: png([[90, 90, 30, 30, 0x008800]]) });
  project.capture("fresh", BLUE_BUTTON);
  rmSync(project.path(".onionskin/temp/old"), { recursive: true });
  return project;
}

/** What a reader of each of the two files would get: its text, with each picture's bytes in place of its path. */
function asRead(root: string) {
  const read = (path: string) => readFileSync(join(root, "visual-report", path), "latin1");
  return ["index.html", "results.json"].map((file) =>
    read(file).replace(/20\d\d-[\dT:.-]+Z/g, "").replace(/[\w./-]*images\/[\w/]+\.png/g, read)
  );
}

Deno.test("a report that is cut off at any step leaves a whole one, and the next run clears up", async () => {
  using project = await rerunProject();
  using scratch = new TestProject();
  const before = asRead(project.root);
  const run = spawnSync(Deno.execPath(), watchedRun(scratch, "report", project.root, scratch.path("steps")));
  assert.equal(run.status, 0, String(run.stderr));
  const after = asRead(project.root);
  const files = (root: string) => Object.keys(filesUnder(join(root, "visual-report")));
  const states = new Set<string>();
  for (const step of readdirSync(scratch.path("steps"))) {
    const root = scratch.path("steps", step);
    states.add(
      asRead(root).map((text, at) => text === before[at] ? "old" : text === after[at] ? "new" : `mixed at ${step}`)
        .join(),
    );
    expireLock(root);
    const work = join(root, "visual-report/.onionskin-work");
    for (const draft of readdirSync(work)) utimesSync(join(work, draft), 0, 0);
    await report({ root });
    assert.deepEqual(files(root), files(project.root), `after step ${step}`);
  }
  assert.deepEqual([...states].sort(), ["new,new", "new,old", "old,old"]);
});

Deno.test("a first report that is cut off leaves no page without its pictures, and the next run clears up", async () => {
  using project = await rerunProject();
  using scratch = new TestProject();
  rmSync(project.path("visual-report"), { recursive: true });
  const run = spawnSync(Deno.execPath(), watchedRun(scratch, "report", project.root, scratch.path("steps")));
  assert.equal(run.status, 0, String(run.stderr));
  const files = (root: string) => Object.keys(filesUnder(join(root, "visual-report")));
  const pictures = files(project.root).filter((file) => file.startsWith("images/"));
  let orphaned = 0;
  for (const step of readdirSync(scratch.path("steps"))) {
    const root = scratch.path("steps", step), has = (path: string) => existsSync(join(root, "visual-report", path));
    if (has("index.html") || has("results.json")) assert.ok(pictures.every(has), `at step ${step}`);
    else if (has("images")) orphaned++;
    if (!has(".onionskin-work")) continue;
    expireLock(root);
    const work = join(root, "visual-report/.onionskin-work");
    for (const draft of readdirSync(work)) utimesSync(join(work, draft), 0, 0);
    rmSync(join(root, ".onionskin/temp/fresh"), { recursive: true });
    await report({ root });
    assert.deepEqual(files(root), files(project.root).filter((file) => !file.includes("fresh")), `after step ${step}`);
  }
  assert.ok(orphaned > 0 && pictures.length > 0);
});

Deno.test("a cancelled report changes nothing", async () => {
  using project = await rerunProject();
  const before = filesUnder(project.path("visual-report"));
  const stop = new AbortController();
  await assert.rejects(report({ root: project.root, signal: stop.signal, onProgress: () => stop.abort() }), {
    name: "AbortError",
  });
  assert.deepEqual(filesUnder(project.path("visual-report")), before);
});

Deno.test("two reports at once both finish, and leave one whole", async () => {
  using project = await rerunProject();
  const runs = await Promise.all([1, 2].map(() => runCli(["report", "--allow-missing"], { cwd: project.root })));
  assert.deepEqual(runs.map(({ code, stderr }) => [code, stderr]), [[1, ""], [1, ""]]);
  const together = asRead(project.root);
  await report({ root: project.root });
  assert.deepEqual(together, asRead(project.root));
});

Deno.test("pictures of snapshots that are gone are removed, and nothing else", async () => {
  using project = await rerunProject();
  project.capture("home", BLUE_BUTTON);
  rmSync(project.path(".onionskin/baselines/missing"), { recursive: true });
  const others = ["images/logo.png", "images/mine/diff.png", "images/old/page/notes.txt", "share.html"];
  for (const path of others) project.write(`visual-report/${path}`, "mine");
  mkdirSync(project.path("visual-report/images/empty"));
  await report({ root: project.root });
  const ours = [
    "images/fresh/current.png",
    "images/home/baseline.png",
    "images/home/current.png",
    "index.html",
    "results.json",
  ];
  assert.deepEqual(Object.keys(filesUnder(project.path("visual-report"))), [...ours, ...others].sort());
  assert.deepEqual(["empty", "missing"].map((name) => existsSync(project.path("visual-report/images", name))), [
    true,
    false,
  ]);
});

Deno.test("nothing is removed through a link, or for a name that leads outside", async () => {
  using project = await rerunProject();
  project.write("outside/current.png", "mine");
  symlinkSync(project.path("outside"), project.path("visual-report/images/linked"));
  project.write("visual-report/results.json", {
    version: "2.3.0",
    summary: {},
    snapshots: [{ name: "linked" }, { name: "../../outside" }],
  });
  await report({ root: project.root });
  assert.deepEqual(filesUnder(project.path("outside")), { "current.png": "mine" });
});

Deno.test("an index.html that is no report is not overwritten, and TestivAI's is", async () => {
  using project = await rerunProject();
  project.write("visual-report/index.html", "<title>Shop</title>");
  await assert.rejects(report({ root: project.root }), /index\.html: it is not a report, and would be lost/);
  project.write("visual-report/index.html", "<title>TestivAI Visual Report</title>");
  await report({ root: project.root });
  assert.match(asRead(project.root)[0], /<title>Visual review: 1 changed, 1 new, 1 missing</);
});

Deno.test("a results.json or share.html that is no report is not overwritten", async () => {
  using project = new TestProject();
  project.capture("home", BLUE_BUTTON);
  const read = (file) => filesUnder(project.path("visual-report"))[file];
  for (const theirs of ['{"suites":[]}', '{"snapshots":[]}', "not JSON"]) {
    project.write("visual-report/results.json", theirs);
    await assert.rejects(report(project), /results\.json: it is not a report, and would be lost/);
    assert.equal(read("results.json"), theirs);
  }
  rmSync(project.path("visual-report/results.json"));
  const share = () => runCli(["report", "--share"], { cwd: project.root });
  assert.deepEqual([(await share()).code, (await share()).code], [0, 0]);
  project.write("visual-report/share.html", "mine");
  assert.match((await share()).stderr, /share\.html: it is not a report/);
  assert.equal(read("share.html"), "mine");
});

Deno.test("a report needs to write only its own folder", async () => {
  using project = await rerunProject();
  const permissions = ["-R", `--allow-write=${project.path("visual-report")}`];
  const { code, stderr } = await runCli(["report", "--allow-missing"], { cwd: project.root, permissions });
  assert.deepEqual([code, stderr], [1, ""]);
  assert.ok(asRead(project.root)[0].includes("fresh"));
});
