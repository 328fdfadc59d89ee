import assert from "node:assert/strict";
import { approve } from "../../src/approval/approve.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, RED_BUTTON, TestProject } from "../support/project.ts";

const nested = (levels) => `{"extra":${"[".repeat(levels)}${"]".repeat(levels)}}`;

Deno.test("metadata that nests past the limit is refused by name, and the rest are approved", async () => {
  using project = new TestProject();
  project.pair("deep", BLUE_BUTTON, { ...RED_BUTTON, metadata: nested(20_000) });
  project.pair("fine", BLUE_BUTTON, { ...RED_BUTTON, metadata: nested(199) });
  await report(project);
  const { approved, failed } = await approve("all", project);
  assert.deepEqual(approved, ["fine"]);
  assert.match(failed[0].error, /metadata\.json: it nests past the limit of 200 levels/);
});

Deno.test("a config is read as editors save it, and what JSON forbids is named", async () => {
  using project = new TestProject();
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  project.config('\ufeff{\r\n\t"maxDiffPercent": 100\r\n}');
  assert.equal((await report(project)).summary.passed, 1);
  for (
    const [config, message] of [
      ['{"threshold": 0.1,\n}', /no trailing commas/],
      ['{\n  // Strict\n  "threshold": 0}', /no comments/],
      ["\n", /\(the file is empty\)\.$/],
    ]
  ) {
    project.config(config);
    await assert.rejects(report(project), { name: "OnionskinError", message });
  }
});
