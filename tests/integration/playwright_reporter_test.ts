import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Results } from "../../src/results/review.ts";
import { approve } from "../../src/review/approve.ts";
import { report } from "../../src/workers/report.ts";
import { browserTest, chromiumPath, QUIET_FLAGS } from "../support/browser.ts";
import { png, TestProject } from "../support/project.ts";

/** Lays out what `npm install` would: Playwright Test, and onionskin's capture entry as a bundle. */
async function install(project: TestProject) {
  await import("@playwright/test");
  let from = import.meta.resolve("@playwright/test");
  for (const name of ["@playwright/test", "playwright", "playwright-core"]) {
    from = createRequire(from.startsWith("npm:") ? import.meta.url : from).resolve(`${name}/package.json`);
    cpSync(dirname(from), project.path("node_modules", name), { recursive: true });
  }
  project.write("node_modules/onionskin/package.json", {
    type: "module",
    exports: { "./playwright": "./playwright.js" },
  });
  const entry = fileURLToPath(new URL("../../src/capture/playwright.ts", import.meta.url));
  const bundle = spawnSync(Deno.execPath(), [
    "bundle",
    "-o",
    project.path("node_modules/onionskin/playwright.js"),
    entry,
  ]);
  assert.equal(bundle.status, 0, String(bundle.stderr));
}

const spec = (body: string) => `
  import { test } from "@playwright/test";
  import { snapshot } from "onionskin/playwright";
  ${body}`;

browserTest("the reporter runs under Playwright Test", async () => {
  using project = new TestProject();
  await install(project);
  const launchOptions = { executablePath: chromiumPath, args: QUIET_FLAGS };
  project.write(
    "playwright.config.mjs",
    `export default ${
      JSON.stringify({
        reporter: [["line"], ["onionskin/playwright"]],
        use: { launchOptions },
        projects: [
          { name: "Desktop HD", use: { viewport: { width: 500, height: 300 } } },
          { name: "phone", use: { viewport: { width: 300, height: 400 } } },
        ],
      })
    }`,
  );
  const runtime = spawnSync("node", ["--version"]).status === 0 ? ["node"] : [Deno.execPath(), "run", "-A"];
  const run = (...args: string[]) => {
    const command = [...runtime.slice(1), "node_modules/@playwright/test/cli.js", "test", ...args];
    const { status, stdout, stderr } = spawnSync(runtime[0], command, { cwd: project.root, encoding: "utf8" });
    return { status, output: stdout + stderr };
  };
  const verdicts = () => {
    const { snapshots }: Results = JSON.parse(readFileSync(project.path("visual-report/results.json"), "utf8"));
    return snapshots.map(({ name, verdict }) => `${name} ${verdict}`);
  };

  project.capture("stale", { png: png() });
  project.write(
    "home.spec.mjs",
    spec(`test("home", async ({ page }) => {
    await page.setContent("<h1>Hello</h1>");
    await snapshot(page, "home");
  });`),
  );
  const first = run("--workers=2");
  assert.equal(first.status, 0, first.output);
  assert.match(first.output, /2 snapshots: 0 changed, 2 new/);
  assert.deepEqual(verdicts(), ["home__desktop_hd new", "home__phone new"]);

  assert.equal(run("--list").status, 0);
  assert.ok(existsSync(project.path(".onionskin/temp/home__phone/screenshot.png")));
  await approve("all", project);

  project.write(
    "home.spec.mjs",
    spec(`test("home", async ({ page }, { retry }) => {
    await page.setContent(retry ? "<style>h1 { color: red }</style><h1>Hello</h1>" : "<p>Loading</p>");
    await snapshot(page, "home");
    if (!retry) throw new Error("flaky");
  });
  test("again", ({ page }) => snapshot(page, "home").then(() => console.log("accepted"), (error) => console.log(error.message)));`),
  );
  const second = run("--project=phone", "--retries=1");
  assert.equal(second.status, 0, second.output);
  assert.match(second.output, /this run has captured "home__phone", in "phone › home.spec.mjs › home"/);
  assert.match(second.output, /h1 color: #000000 → #ff0000/);
  assert.match(second.output, /Missing baselines.*home__desktop_hd/);
  assert.deepEqual(verdicts(), ["home__phone style-only"]);

  // Two projects make two tests, so one of three shards runs none.
  project.write(
    "home.spec.mjs",
    spec(`test("home", ({ page }) => page.setContent("<h1>Hello</h1>").then(() => snapshot(page, "home")));`),
  );
  const captures = [1, 2, 3].map((shard) => {
    const { status, output } = run(`--shard=${shard}/3`);
    assert.equal(status, 0, output);
    assert.match(output, new RegExp(`only shard ${shard} of 3`));
    cpSync(project.path(".onionskin/temp"), project.path(`shard-${shard}`), { recursive: true });
    return project.path(`shard-${shard}`);
  });
  assert.deepEqual(verdicts(), ["home__phone style-only"]);
  await assert.rejects(report({ root: project.root, captures: captures.slice(1) }), /no folder holds shard 1 of 3/);
  await report({ root: project.root, captures });
  assert.deepEqual(verdicts(), ["home__desktop_hd passed", "home__phone passed"]);
});
