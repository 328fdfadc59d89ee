// fixtures/stores/format_1 was written by release 0.1.0 with Chromium, and is never edited or written again. Five pages
// were approved. A second run changed three, added one and left one out, and then `home` alone was approved.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { approve, report, undoApproval } from "../../mod.ts";
import { call } from "../../scripts/smoke.ts";
import { fixture } from "../support/pictures.ts";
import { filesUnder } from "../support/project.ts";
import { connect } from "../support/server.ts";
import { expireLock } from "../support/watched_run.ts";
import { withFolder } from "../support/with_folder.ts";

const STORED = fixture("stores/format_1");
const CONTENT = ["screenshot.png", "dom.html", "elements.json"];

const baselines = (root) => filesUnder(join(root, ".onionskin/baselines"));
const verdicts = ({ snapshots }) => Object.fromEntries(snapshots.map(({ name, verdict }) => [name, verdict]));

function storeTest(name, body) {
  Deno.test(`format 1: ${name}`, () =>
    withFolder((root) => {
      cpSync(STORED, root, { recursive: true });
      // The copy of a lock looks fresh, and would be waited for.
      expireLock(root);
      return body(root);
    }));
}

storeTest(
  "captures and baselines are reported with their DOM, styles and masks, and left as they are",
  async (root) => {
    const results = await report({ root });
    assert.deepEqual(verdicts(results), {
      "about": "new",
      "cart": "structural",
      "checkout/pay": "style-only",
      "home": "passed",
      "masked": "passed",
    });
    assert.deepEqual(results.missingBaselines, ["retired"]);
    const named = Object.fromEntries(results.snapshots.map((one) => [one.name, one]));
    assert.match(named.cart.reason, /\.buy text: "Buy" → "Buy now"/);
    assert.match(named["checkout/pay"].reason, /\.buy background-color: #4e73df → #dc2626/);
    assert.equal(named.masked.masks.length, 1);
    assert.deepEqual(baselines(root), baselines(STORED));
  },
);

storeTest("the stored report is served, with its pictures", async (root) => {
  const client = await connect(["--root", root]);
  try {
    const [{ text }] = await call(client, "explain_snapshot", { name: "checkout/pay" });
    assert.match(text, /style-only.*#4e73df → #dc2626/s);
    const blocks = await call(client, "get_diff", { name: "cart" });
    assert.ok(blocks.some(({ type }) => type === "image"));
  } finally {
    await client.close();
  }
});

storeTest("what the stored report shows is approved, and that is undone", async (root) => {
  const pending = ["about", "cart", "checkout/pay"];
  assert.deepEqual(await approve("all", { root }), { approved: pending, failed: [] });
  for (const name of pending) {
    for (const file of CONTENT) {
      assert.deepEqual(
        readFileSync(join(root, ".onionskin/baselines", name, file)),
        readFileSync(join(STORED, ".onionskin/temp", name, file)),
      );
    }
  }
  assert.deepEqual(Object.values(verdicts(await report({ root }))), Array(5).fill("passed"));
  assert.deepEqual(await undoApproval({ root }), { restored: pending });
  assert.deepEqual(baselines(root), baselines(STORED));
});

storeTest("the stored approval is undone, byte for byte", async (root) => {
  assert.deepEqual(await undoApproval({ root }), { restored: ["home"] });
  assert.deepEqual(
    filesUnder(join(root, ".onionskin/baselines/home")),
    filesUnder(join(STORED, ".onionskin/state/undo/0/old")),
  );
  assert.equal(verdicts(await report({ root })).home, "style-only");
});
