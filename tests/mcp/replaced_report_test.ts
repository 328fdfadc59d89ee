import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pictures } from "../../src/mcp/review_answers.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, RED_BUTTON, TestProject } from "../support/project.ts";
import { MAIN, PERMISSIONS } from "../support/server.ts";

Deno.test("pictures that are asked for while the report is replaced come from the new one", async () => {
  using project = new TestProject();
  const { root } = project, show = () => pictures({ root }, "home", {}, new AbortController().signal);
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  await report({ root });
  project.capture("home", BLUE_BUTTON);
  const showing = show();
  // By now the old results are read, and the worker that will open their pictures is still starting.
  await nextTurn();
  assert.equal(spawnSync(Deno.execPath(), ["run", ...PERMISSIONS, MAIN, "report", "--root", root]).status, 0);
  assert.deepEqual(await showing, await show());
});
