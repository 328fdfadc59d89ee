import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, buttonPage, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { runCli } from "../support/server.ts";

const DIFF = `diff --git "a/caf\\303\\251.css" "b/caf\\303\\251.css"
--- "a/caf\\303\\251.css"
+++ "b/caf\\303\\251.css"
@@ -10,3 +10,3 @@
 .buy {
-  background: #4e73df;
+  background: #dc2626;
 }
--- a/shop.js
+++ b/shop.js
@@ -0,0 +1 @@
+Shop.prototype = { constructor: Shop, __proto__: Page };
diff --git a/e2e/shop.spec.ts b/e2e/shop.spec.ts
--- a/e2e/shop.spec.ts
+++ b/e2e/shop.spec.ts
@@ -4,2 +4 @@
-  await snapshot(page, "retired");
 });
`;

/** Lone pixels one level off, as dithering leaves them. */
const SPECKS = png(Array.from({ length: 12 }, (_, at) => [5 + at * 53 % 190, 5 + at * 37 % 140, 1, 1, 0xfefefe]));

Deno.test("triage", async (t) => {
  using project = new TestProject();
  const run = (...args: string[]) => runCli(["triage", ...args], { cwd: project.root });
  const verdicts = async (...args: string[]) => {
    const { snapshots } = JSON.parse((await run("--json", ...args)).stdout);
    return Object.fromEntries(snapshots.map(({ name, verdict }) => [name, verdict]));
  };
  const blank = { ...buttonPage(), png: png() };
  project.config({ threshold: 0 });
  project.pair("red", BLUE_BUTTON, RED_BUTTON);
  project.pair("same", BLUE_BUTTON, BLUE_BUTTON);
  project.pair("specks", blank, { ...blank, png: SPECKS });
  project.pair("specks and a word", blank, { ...buttonPage({}, "Sell"), png: SPECKS });
  project.pair("specks and a style", blank, { ...buttonPage({ "margin-top": "1px" }), png: SPECKS });
  project.pair("specks and no DOM", { png: png() }, { png: SPECKS });
  project.pair("damaged", blank, { ...blank, png: "not a picture" });
  project.capture("new", blank);
  for (const name of ["retired", "lost"]) project.baseline(name, blank);
  project.write("change.diff", DIFF);

  await t.step("needs a report", async () => {
    const { code, stdout } = await run("--json");
    assert.equal(code, 4);
    assert.match(JSON.parse(stdout).error, /report/);
    await report(project);
  });
  const unproven = ["damaged", "lost", "specks and a style", "specks and a word", "specks and no DOM"];
  const expected = { ...Object.fromEntries(unproven.map((name) => [name, "possible-bug"])), specks: "glitch" };

  await t.step("calls only noise a glitch, and without a diff, nothing intended", async () => {
    const before = filesUnder(project.root);
    assert.deepEqual(await verdicts(), { ...expected, red: "possible-bug", retired: "possible-bug" });
    assert.deepEqual(filesUnder(project.root), before);
  });
  await t.step("reads a diff however it was saved", async () => {
    const windows = `\ufeff${DIFF.replaceAll("\n", "\r\n")}`;
    const colored = DIFF.replace(/^[-+@].*/gm, "\x1b[1m$&\x1b[m");
    for (const saved of [windows, Buffer.from(windows, "utf16le"), colored, DIFF.trimEnd()]) {
      project.write("saved.diff", saved);
      assert.deepEqual(await verdicts("--diff", "saved.diff"), { ...expected, red: "intended", retired: "intended" });
    }
  });
  await t.step("names the line, and puts the urgent first", async () => {
    const { code, stdout } = await run("--diff", "change.diff");
    assert.equal(code, 0);
    assert.match(stdout, /^Triage: 5 possible bugs, 2 intended, 1 glitch\.\n\n.*\[possible-bug\]/);
    assert.match(stdout, /red \[intended\]\n.*#dc2626, from the rule at café\.css:11\n {2}Next: Ask a person/);
    assert.match(stdout, /e2e\/shop\.spec\.ts:4/);
  });
  await t.step("refuses what is not a diff, and a stale report", async () => {
    project.write("notes.txt", "Make the button red\n");
    assert.match((await run("--diff", "notes.txt")).stderr, /notes\.txt: it is not a unified diff/);
    assert.match((await run("--diff", "absent.diff")).stderr, /absent\.diff/);
    project.capture("red", BLUE_BUTTON);
    assert.match((await run()).stderr, /older than the captures of "red"/);
  });
});
