import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { browserTest } from "../../support/browser.ts";
import { filesUnder, png } from "../../support/project.ts";
import { RunnerProject } from "../../support/runner_project.ts";
import { connect } from "../../support/server.ts";

/** A suite that knows nothing of onionskin. */
const SUITE = `import { expect, test } from "@playwright/test";
  test.beforeEach(({ page }) => page.setContent(\`<style>
      body { margin: 0; height: 900px } .card { margin: 500px 40px 0; padding: 20px; width: 200px; background: #eee }
      .buy { display: block; width: 120px; height: 40px; border: 0; background: \${process.env.COLOR ?? "#4e73df"} }
      time { font-kerning: none } /* A pair of ones would narrow it, and Playwright's mask with it. */
    </style><h1>Shop</h1><div class="card"><button class="buy"></button><time>\${Date.now()}</time></div>
    <footer>\${process.env.COLOR ?? ""}</footer>\`));
  test("shop", async ({ page }) => {
    const mask = [page.locator("time")];
    await expect(page).toHaveScreenshot();
    await expect.soft(page.locator(".card")).toHaveScreenshot("card.png", { mask });
  });`;

const SHOTS = "shop.spec.js-snapshots";
const CARD = `${SHOTS}/card-linux`.replace("linux", Deno.build.os);
const RED = { env: { COLOR: "#dc2626" } };
const QUICK = { expect: { timeout: 20_000 } };

browserTest("with only the reporter, a failed toHaveScreenshot is reviewed, approved and undone", async () => {
  using project = new RunnerProject();
  await project.install();
  project.playwrightConfig({ ...QUICK, retries: 1 });
  project.write("shop.spec.js", SUITE);
  assert.match(project.playwright(1), /Playwright had no baseline and wrote this picture/);
  const before = filesUnder(project.path(SHOTS));

  assert.match(project.playwright(1, [], RED), /1 changed.*1 toHaveScreenshot assertion passed[^]*#4e73df.*#dc2626/);
  assert.deepEqual(project.verdicts(), [`${CARD} pixels-only`]);
  const client = await connect(["--root", project.root]);
  try {
    const call = async (name: string) => (await client.callTool({ name, arguments: { name: CARD } })).content;
    assert.match((await call("explain_snapshot"))[0].text, /#dc2626/);
    assert.ok((await call("get_diff")).some(({ type }) => type === "image"));
  } finally {
    await client.close();
  }

  const file = project.path(`${CARD}.png`), reviewed = readFileSync(file);
  writeFileSync(file, png());
  assert.match(project.onionskin("approve", "--all").output, /baseline is not the one in the report/);
  writeFileSync(file, reviewed);
  assert.equal(project.onionskin("approve", "--all").status, 0);
  assert.deepEqual(project.baselineFiles(), {});
  assert.ok(!existsSync(project.path(".onionskin/records")));

  assert.match(project.playwright(0, [], RED), /0 snapshots.*2 toHaveScreenshot assertions passed/);
  assert.equal(project.onionskin("report", "--fail-on-diff").status, 0);
  assert.match(project.onionskin("approve", "--undo").output, /report is now out of date/);
  assert.deepEqual(filesUnder(project.path(SHOTS)), before);
});

browserTest("one import gives toHaveScreenshot DOM and style evidence", async () => {
  using project = new RunnerProject();
  await project.install();
  project.write("shop.spec.js", `${SUITE}\ntest.use({ deviceScaleFactor: 2 });`);
  project.playwrightConfig(QUICK);
  project.playwright(0, ["--update-snapshots"]);
  project.playwrightConfig(QUICK, 'import "@onionskin/onionskin/playwright/evidence";');
  project.config({ ignoreSelectors: ["h1"] });
  project.playwright(0);
  const records = filesUnder(project.path(".onionskin/records"));
  assert.equal(Object.keys(records).length, 6);
  assert.doesNotMatch(Object.values(records).join(), />Shop</);

  // Neither the masked time nor the footer, which is outside the card, counts as an edit.
  assert.match(project.playwright(1, [], RED), /background-color: #4e73df → #dc2626/);
  assert.deepEqual(project.verdicts(), [`${CARD} style-only`]);
  const [{ dom }] = project.results().snapshots;
  assert.deepEqual(dom.styleEdits[0].box, { x: 20, y: 20, width: 120, height: 40 });
  assert.deepEqual(filesUnder(project.path(".onionskin/records")), records);

  project.onionskin("approve", "--all");
  assert.match(project.playwright(1, [], { env: { COLOR: "#16a34a" } }), /background-color: #dc2626 → #16a34a/);

  // A record is never set beside a picture that it is not of.
  writeFileSync(project.path(`${CARD}.png`), png([], 240, 98));
  project.onionskin("report");
  assert.equal(project.results().snapshots[0].dom, undefined);
});
