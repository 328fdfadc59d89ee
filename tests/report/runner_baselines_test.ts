import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { approve, report } from "../../mod.ts";
import { runnerSnapshotName } from "../../src/store/baselines.ts";
import { BLUE_BUTTON, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";

function failure(
  project: TestProject,
  baselineFile: string,
  picture: Uint8Array,
  name = runnerSnapshotName(baselineFile),
) {
  project.capture(name, { png: picture, metadata: { baselineFile } });
}

Deno.test("what a runner failed waits for approval, whatever the config would pass", async () => {
  using project = new TestProject();
  project.config({ maxDiffPercent: 100, mask: [{ top: "100%" }] });
  for (const file of ["e2e/.shots/big.png", "e2e/slight.png"]) project.write(file, BLUE_BUTTON.png);
  failure(project, "e2e/.shots/big.png", RED_BUTTON.png);
  failure(project, "e2e/slight.png", png([[20, 20, 60, 30, 0x4e73df], [150, 100, 1, 1, 0xfefefe]]));
  const { snapshots } = await report(project);
  assert.deepEqual(snapshots.map(({ name, status }) => `${name} ${status}`), [
    "e2e/_shots/big changed",
    "e2e/slight changed",
  ]);
  assert.match(snapshots[1].reason, /its test failed on it/);
  assert.equal((await approve("all", project)).approved.length, 2);
  assert.equal((await report(project)).summary.passed, 2);
});

Deno.test("a capture cannot have its approval write anything but the picture that it is named after", async () => {
  using outer = new TestProject();
  using project = new TestProject();
  symlinkSync(outer.root, project.path("linked"));
  for (const file of ["../x.png", "run.sh", ".git/x.png", ".onionskin/x.png", "linked/x.png"]) {
    failure(project, file, png());
  }
  failure(project, "logo.png", png(), "home");
  await report(project);
  const others = () => Object.entries(filesUnder(project.root)).filter(([path]) => !/state|gitignore/.test(path));
  const before = others(), { approved, failed } = await approve("all", project);
  assert.deepEqual([approved, failed.filter(({ error }) => /^Cannot use .* as the baseline/.test(error)).length], [
    [],
    6,
  ]);
  assert.deepEqual([others(), filesUnder(outer.root)], [before, {}]);
});
