import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { call } from "../../scripts/smoke.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect } from "../support/server.ts";

Deno.test("a long report comes in parts that join to the file", async () => {
  using project = new TestProject();
  project.pair("home", BLUE_BUTTON, RED_BUTTON);
  const results = await report(project), path = project.path("visual-report/results.json");
  const snapshots = Array.from({ length: 100 }, (_, at) => ({ ...results.snapshots[0], name: `page-${at}` }));
  const client = await connect(["--root", project.root]);
  try {
    for (const content of [{ ...results, snapshots }, JSON.stringify({ ...results, snapshots })]) {
      project.write("visual-report/results.json", content);
      const file = readFileSync(path, "utf8"), parts = [];
      for (let offset = 0; offset !== undefined;) {
        const [part, rest] = await call(client, "get_report", offset ? { offset } : {});
        assert.ok(part.text.length <= 40_000 && (!rest || rest.text.includes(path)));
        parts.push(part.text);
        offset = rest && Number(/offset: (\d+)/.exec(rest.text)[1]);
      }
      assert.ok(parts.length > 1);
      assert.equal(parts.join(""), file);
      assert.deepEqual(await call(client, "get_report", { limit: 1e9 }), [{ type: "text", text: file }]);
    }
    await assert.rejects(call(client, "get_report", { offset: 1e9 }), /Bad offset: .* has only \d+ characters/);
  } finally {
    await client.close();
  }
});
