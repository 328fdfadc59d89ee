// fixtures/stores/format_2 was written under Playwright Test with Chromium, and is never edited or written again. Two
// snapshots were approved, and two assertions passed. A second run recoloured a button and left `parts/card` out, and
// then `shots/buy` alone was approved. The report's page is not kept.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { approve, report, undoApproval } from "../../mod.ts";
import { fixture } from "../support/pictures.ts";
import { filesUnder } from "../support/project.ts";
import { expireLock } from "../support/watched_run.ts";
import { withFolder } from "../support/with_folder.ts";

const STORED = fixture("stores/format_2");
const RECOLORED = /background-color: #4e73df → #dc2626/;

const baselines = (root) =>
  [".onionskin/baselines", ".onionskin/records", "shots"].map((folder) => filesUnder(join(root, folder)));
const reported = async (root) => Object.fromEntries((await report({ root })).snapshots.map((one) => [one.name, one]));

function storeTest(name, body) {
  Deno.test(`format 2: ${name}`, () =>
    withFolder((root) => {
      cpSync(STORED, root, { recursive: true });
      // The copy of a lock looks fresh, and would be waited for.
      expireLock(root);
      return body(root);
    }));
}

storeTest("captures, baselines and records are reported with their styles, boxes, masks and age", async (root) => {
  const named = await reported(root);
  assert.deepEqual(Object.values(named).map(({ name, verdict }) => `${name} ${verdict}`), [
    "home style-only",
    "parts/card passed",
    "shots/buy passed",
    "shots/card style-only",
  ]);
  for (const { reason, dom, regions: [{ x, y, width, height }] } of [named.home, named["shots/card"]]) {
    assert.match(reason, RECOLORED);
    assert.deepEqual(dom.styleEdits[0].box, { x, y, width, height });
  }
  assert.equal(named.home.masks[0].source.spec, "locator('.clock')");
  assert.deepEqual(Object.keys(named).filter((name) => named[name].capturedAt), ["parts/card"]);
  assert.deepEqual(baselines(root), baselines(STORED));
});

storeTest("what the stored report shows is approved, and that is undone", async (root) => {
  assert.deepEqual(await approve("all", { root }), { approved: ["home", "shots/card"], failed: [] });
  assert.ok(Object.values(await reported(root)).every(({ status }) => status === "passed"));
  await undoApproval({ root });
  assert.deepEqual(baselines(root), baselines(STORED));
});

storeTest("the stored approval of a runner's baseline is undone, with its record", async (root) => {
  assert.deepEqual(await undoApproval({ root }), { restored: ["shots/buy"] });
  assert.match((await reported(root))["shots/buy"].reason, RECOLORED);
});
