import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import manifest from "../../../deno.json" with { type: "json" };
import { browserTest } from "../../support/browser.ts";
import { LAUNCH, RunnerProject } from "../../support/runner_project.ts";

const SUITE = `import { test } from "node:test";
  import puppeteer from "puppeteer-core";
  import { clearCaptures, snapshot } from "@onionskin/onionskin/puppeteer";
  test("shop", async (t) => {
    const launch = ${JSON.stringify(LAUNCH)};
    const browser = await puppeteer.launch({ ...launch, args: [...launch.args, ...process.getuid?.() === 0 ? ["--no-sandbox"] : []] });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.setViewport({ width: 400, height: 300, deviceScaleFactor: 2 });
    await page.setContent(\`<style>body { margin: 0; height: 900px }
      .buy { position: absolute; left: 40px; top: 600px; width: 120px; height: 40px; background: \${process.env.COLOR} }
      </style><time>\${Date.now()}</time><div class="buy"></div>\`);
    await page.evaluate("scrollTo(0, 500)");
    clearCaptures();
    await snapshot(page, "whole", { mask: ["time"] });
    await snapshot(page, "view", { fullPage: false, mask: ["time"] });
    await snapshot(page, "part", { clip: { x: 30, y: 590, width: 140, height: 60 }, mask: ["time"] });
    await snapshot(page, "view part", { fullPage: false, clip: { x: 30, y: 90, width: 140, height: 60 }, mask: ["time"] });
  });`;

browserTest("snapshot takes a Puppeteer page", async () => {
  using project = new RunnerProject();
  await project.install([manifest.imports["puppeteer-core"].replace("npm:", "")]);
  project.write("shop.test.js", SUITE);
  for (const COLOR of ["#4e73df", "#dc2626"]) {
    project.onionskin("approve", "--all");
    const { status, output } = project.exec("node", ["--test", "shop.test.js"], { env: { COLOR } });
    assert.equal(status, 0, output);
    project.onionskin("report");
  }
  const seen = project.results().snapshots.map(({ name, reason, currentSize, regions: [{ x, y }], dom }) => {
    assert.deepEqual(dom.styleEdits[0].box, { x, y, width: 240, height: 80 }, name);
    assert.match(reason, /background-color: #4e73df → #dc2626/, name);
    return `${name} ${currentSize.width}×${currentSize.height} at ${x},${y}`;
  });
  assert.deepEqual(seen, [
    "part 280×120 at 20,20",
    "view 800×600 at 80,200",
    "view part 280×120 at 20,20",
    "whole 800×1800 at 80,1200",
  ]);
  const { environment } = JSON.parse(readFileSync(project.path(".onionskin/temp/whole/metadata.json"), "utf8"));
  assert.match(
    `${environment.browser} ${environment.browserVersion} ${environment.flags}`,
    /^chromium [\d.]+ .*--disable-gpu/,
  );
});
