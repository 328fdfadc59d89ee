import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { approve } from "../../src/approval/approve.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, filesUnder, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect, runCli } from "../support/server.ts";

/** Shards s1 and s2 hold a capture each, and s3 ran no test that takes one. */
function shardedProject() {
  const project = new TestProject();
  for (const name of ["a", "b/c"]) project.baseline(name, BLUE_BUTTON);
  project.capture("from an earlier run", BLUE_BUTTON);
  project.write("s1/a/screenshot.png", BLUE_BUTTON.png);
  project.write("s2/b/c/screenshot.png", RED_BUTTON.png);
  for (const current of [1, 2, 3]) project.write(`s${current}/.shard.json`, { current, total: 3, finished: true });
  return project;
}

Deno.test("report --captures merges the shards, and what it reports can be approved", async () => {
  using project = shardedProject();
  const { code, stdout } = await runCli(["report", "--captures", "s1", "s2", "s3", "--json"], { cwd: project.root });
  assert.equal(code, 1);
  assert.deepEqual(JSON.parse(stdout).summary, { total: 2, passed: 1, changed: 1, newSnapshots: 0, missing: 0 });
  assert.deepEqual(await approve("all", { root: project.root }), { approved: ["b/c"], failed: [] });
  assert.equal((await report({ root: project.root })).summary.passed, 2);
  assert.equal((await runCli(["report", "s1"], { cwd: project.root })).code, 4);
});

Deno.test("a merge that would be wrong is refused, and changes nothing", async () => {
  using project = shardedProject();
  project.write("stopped/.shard.json", { current: 3, total: 3, finished: false });
  project.write("of4/.shard.json", { current: 3, total: 4, finished: true });
  project.write("bad/.shard.json", { current: 4, total: 3, finished: true });
  for (const path of ["plain/a", "twice/a", "upper/A"]) project.write(`${path}/screenshot.png`, BLUE_BUTTON.png);
  cpSync(project.path("s1"), project.path("all/s1"), { recursive: true });
  mkdirSync(project.path("empty"));
  const before = filesUnder(project.root);
  const cases: [string, RegExp][] = [
    ["s1 s2", /no folder holds shard 3 of 3/],
    ["s2", /no folder holds shards 1, 3 of 3/],
    ["s1 s2 s4", /captures in .*s4: it does not exist/],
    ["s1 s2 stopped", /shard 3 of 3 was stopped/],
    ["s1 s2 of4", /one of 4 shards, and another is one of 3/],
    ["s1 s2 bad", /bad.\.shard\.json: current is greater than total/],
    ["s1 all/s1", /it is shard 1, and so is/],
    ["s1 s2 plain", /plain: it has no \.shard\.json/],
    ["all", /no folder holds shards 2, 3 of 3/],
    ["plain empty", /empty: it holds no capture/],
    ["plain twice", /both .*plain and .*twice hold "a"/],
    ["plain upper", /differ only in case/],
    ["plain .onionskin/temp", /which the merge replaces/],
  ];
  for (const [folders, message] of cases) {
    const captures = folders.split(" ").map((folder) => project.path(folder));
    await assert.rejects(report({ root: project.root, captures }), { name: "OnionskinError", message });
  }
  assert.deepEqual(filesUnder(project.root), before);
  const plain = await report({ root: project.root, captures: [project.path("plain")] });
  assert.deepEqual(plain.missingBaselines, ["b/c"]);
});

Deno.test("on a shard, the command and the tools say why there is no report", async () => {
  using project = shardedProject();
  project.write(".onionskin/temp/.shard.json", { current: 2, total: 3, finished: true });
  const why = /only shard 2 of 3.*report --captures/;
  const { code, stderr } = await runCli(["report"], { cwd: project.root });
  assert.equal(code, 4);
  assert.match(stderr, why);
  const client = await connect(["--root", project.root]);
  const says = async (name: string) =>
    assert.match((await client.callTool({ name, arguments: { name: "a" } })).content[0].text, why);
  try {
    for (
      const name of ["get_visual_results", "run_report", "get_report", "explain_snapshot", "get_diff", "approve_all"]
    ) await says(name);
    assert.ok(!existsSync(project.path("visual-report")));
    await report({ root: project.root, captures: ["s1", "s2", "s3"].map((folder) => project.path(folder)) });
    project.write(".onionskin/temp/.shard.json", { current: 2, total: 3, finished: true });
    await says("get_visual_results");
  } finally {
    await client.close();
  }
});

Deno.test("one artifact that lies directly in its folder is merged, as that folder or as all that is in it", async () => {
  using project = shardedProject();
  for (const folder of ["marked", "plain"]) {
    for (const name of ["a", "b/c"]) project.write(`${folder}/${name}/screenshot.png`, BLUE_BUTTON.png);
  }
  project.write("marked/.shard.json", { current: 1, total: 1, finished: true });
  for (const shard of ["s1", "s2", "s3"]) cpSync(project.path(shard), project.path("all", shard), { recursive: true });
  const merge = (folders: string) =>
    report({ root: project.root, captures: folders.split(" ").map((folder) => project.path(folder)) });
  for (const folders of ["marked", "marked/a marked/b", "plain/a plain/b", "all"]) {
    assert.deepEqual((await merge(folders)).snapshots.map(({ name }) => name), ["a", "b/c"], folders);
  }
  await assert.rejects(merge("s1/a"), /no folder holds shards 2, 3 of 3/);
});

Deno.test("a test that ran in several shards gives one snapshot, with a warning if they differ", async () => {
  using project = shardedProject();
  const take = (shard: string, test: string, picture: Uint8Array, timestamp: string) => {
    project.write(`${shard}/login/screenshot.png`, picture);
    project.write(`${shard}/login/metadata.json`, { timestamp, run: { id: shard, test, attempt: shard } });
  };
  const merge = () => report({ root: project.root, captures: ["s1", "s2", "s3"].map((one) => project.path(one)) });
  take("s1", "setup", BLUE_BUTTON.png, "2026-01-01T00:00:00Z");
  take("s2", "setup", BLUE_BUTTON.png, "2026-01-01T00:00:01Z");
  assert.equal((await merge()).snapshots.at(-1).warnings, undefined);
  take("s3", "setup", RED_BUTTON.png, "2026-01-01T00:00:02Z");
  assert.match((await merge()).snapshots.at(-1).warnings[0], /their pictures differ/);
  take("s3", "another test", BLUE_BUTTON.png, "2026-01-01T00:00:02Z");
  await assert.rejects(merge(), /needs its own name/);
});

Deno.test("TestivAI's shards are counted too", async () => {
  using project = new TestProject(".testivai");
  const shard = (folder: string, current: number, rest: object) => {
    project.write(`${folder}/page ${current}/screenshot.png`, BLUE_BUTTON.png);
    project.write(`${folder}/testivai-shard.json`, { shard: { current, total: 2 }, captures: [], ...rest });
    return project.path(folder);
  };
  const merge = (...captures: string[]) => report({ root: project.root, captures });
  shard(".testivai/temp", 1, { complete: true });
  await assert.rejects(report(project), /only shard 1 of 2/);
  const first = shard("t1", 1, { complete: true, status: "failed" }), unsure = shard("t2", 2, { complete: false });
  await assert.rejects(merge(first), /no folder holds shard 2 of 2/);
  await assert.rejects(merge(first, unsure), /shard 2 of 2 was stopped/);
  await assert.rejects(merge(first, shard("t3", 2, { complete: true, status: "interrupted" })), /was stopped/);
  assert.equal((await merge(first, shard("t4", 2, { complete: true }))).summary.total, 2);
  // Where no shard says that it ended, the adapter cannot tell.
  assert.equal((await merge(shard("t5", 1, { complete: false }), unsure)).summary.total, 2);
});
