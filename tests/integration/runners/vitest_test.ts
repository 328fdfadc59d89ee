import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import manifest from "../../../deno.json" with { type: "json" };
import { browserTest } from "../../support/browser.ts";
import { LAUNCH, RunnerProject } from "../../support/runner_project.ts";

const CONFIG = `import { playwright } from "@vitest/browser-playwright";
  import { comparator } from "@onionskin/onionskin/vitest";
  export default {
    test: {
      browser: {
        enabled: true,
        headless: true,
        provider: playwright({ launchOptions: ${JSON.stringify(LAUNCH)} }),
        instances: [{ browser: "chromium" }],
        expect: { toMatchScreenshot: { comparatorName: "onionskin", comparators: { onionskin: comparator }, timeout: 30000 } },
      },
      testTimeout: 60000,
    },
  };`;

const suite = (color: string, height: number) =>
  `import { expect, test } from "vitest";
  import { page } from "vitest/browser";
  const card = (color, height, options) => async () => {
    document.body.innerHTML = \`<div data-testid="card" style="padding: 20px; width: 200px; background: #eee">
      <div style="width: 120px; height: \${height}px; background: \${color}"></div></div>\`;
    await expect(page.getByTestId("card")).toMatchScreenshot(options);
  };
  test("same", card("black", 40));
  test("recoloured", card("${color}", 40));
  test("taller", card("black", ${height}));
  test("ignored", card("${color}", 40, { comparatorOptions: { ignore: [{ x: 0, y: 0, width: 200, height: 80 }] } }));`;

browserTest("in Vitest's browser mode, a failed toMatchScreenshot says what changed", async () => {
  using project = new RunnerProject();
  const playwright = manifest.imports["playwright-core"].replace("npm:playwright-core", "playwright");
  await project.install(["vitest@4", "@vitest/browser-playwright@4", playwright]);
  project.write("vitest.config.js", CONFIG);
  const vitest = (...args: string[]) => project.exec("node", ["node_modules/vitest/vitest.mjs", "run", ...args]);
  project.write("card.test.js", suite("#4e73df", 40));
  const first = vitest("--update");
  assert.equal(first.status, 0, first.output);

  project.write("card.test.js", suite("#dc2626", 70));
  const { output } = vitest();
  assert.match(output, /2 failed \| 2 passed/);
  assert.match(output, /does not match the stored reference\.\n1\. .*#4e73df.*#dc2626/);
  assert.match(output, /The size changed: \d+×\d+ → \d+×\d+\.\n1\. /);
  const written = readdirSync(project.path(".vitest-attachments"), { recursive: true });
  assert.equal(written.filter((file) => /-diff-/.test(file)).length, 2);
});
