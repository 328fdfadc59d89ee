import assert from "node:assert/strict";
import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { BLUE_BUTTON, filesUnder, RED_BUTTON, TestProject } from "../support/project.ts";
import { runCli } from "../support/server.ts";

async function assertRefused(project, commands, message = /the input .* would be lost/) {
  const before = filesUnder(project.root);
  for (const command of commands) {
    const { code, stderr } = await runCli(command.split(" "), { cwd: project.root });
    assert.match(stderr, message, command);
    assert.equal(code, 4);
  }
  assert.deepEqual(filesUnder(project.root), before);
}

function twoFolders() {
  const project = new TestProject();
  project.write("a/home.png", BLUE_BUTTON.png);
  project.write("b/home.png", RED_BUTTON.png);
  symlinkSync(project.path("b"), project.path("alias"));
  linkSync(project.path("b/home.png"), project.path("twin.png"));
  return project;
}

Deno.test("no output of a comparison replaces an input, under any name", async () => {
  using project = twoFolders();
  symlinkSync(project.path("a/home.png"), project.path("link.png"));
  await assertRefused(project, [
    ...["b/home.png", "./b/../a/home.png", "alias/home.png", "link.png", "twin.png"]
      .map((path) => `diff a/home.png b/home.png --overview ${path}`),
    `diff link.png file://${project.path("b/home.png")} --html b/home.png`,
    `diff link.png "b/home.png" --html a/home.png`,
  ]);
  await assertRefused(project, ["diff a/home.png b/home.png --overview b/new --html alias/new"], /the same file/);
  for (const _run of [1, 2]) {
    assert.equal(
      (await runCli(["diff", "link.png", "twin.png", "--overview", "new.png"], { cwd: project.root })).code,
      1,
    );
  }
});

Deno.test("the report on two folders replaces none of their pictures", async () => {
  using project = twoFolders();
  project.write("out/images/home/current.png", RED_BUTTON.png);
  symlinkSync(project.path("out/images/home"), project.path("c"));
  mkdirSync(project.path("d"));
  symlinkSync(project.path("out/images/home/current.png"), project.path("d/home.png"));
  await assertRefused(project, [
    ...["a/home.png", "alias/home.png"].map((path) => `diff a b --html ${path}`),
    ...["out/images", "c", "d"].map((folder) => `diff a ${folder} --out-dir out`),
  ]);
  await assertRefused(project, ["diff a b --out-dir alias"], /it would lie among b/);
});

Deno.test("a report replaces no shard's captures and no baselines", async () => {
  using project = new TestProject();
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  project.write("visual-report/images/home/screenshot.png", RED_BUTTON.png);
  symlinkSync(project.path(".onionskin/temp"), project.path("shard"));
  await assertRefused(project, ["report --captures visual-report/images"]);
  await assertRefused(project, ["report --captures shard"], /overlaps .* which the merge replaces/);
  symlinkSync(project.path(".onionskin/temp"), project.path("kept"));
  project.config({ baselinesDir: "kept" });
  await assertRefused(project, ["report"], /overlap .* which onionskin clears/);
});
