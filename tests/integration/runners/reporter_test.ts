import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { approve, report } from "../../../mod.ts";
import { browserTest } from "../../support/browser.ts";
import { png } from "../../support/project.ts";
import { RunnerProject } from "../../support/runner_project.ts";

const HELLO = `test("home", ({ page }) => page.setContent("<h1>Hello</h1>").then(() => snapshot(page, "home")));`;

browserTest("the reporter, with projects, retries, a subfolder and shards", async () => {
  using project = new RunnerProject();
  await project.install();
  const projects = [{ name: "Desktop HD" }, { name: "Mobile Chrome (Pixel 5)" }];
  project.playwrightConfig({ projects });
  project.capture("stale", { png: png() });
  // As TestivAI spells it.
  project.baseline("home__mobile_chrome_pixel_5_", { png: png() });
  project.spec("tests/home.spec.js", HELLO);
  assert.match(project.playwright(1, ["-c", ".."], { cwd: "tests" }), /2 snapshots: 1 changed, 1 new/);
  assert.deepEqual(project.verdicts(), ["home__desktop_hd new", "home__mobile_chrome_pixel_5_ size-changed"]);
  assert.deepEqual(readdirSync(project.path("tests")), ["home.spec.js"]);

  project.playwright(0, ["--list"]);
  await approve("all", project);
  project.spec(
    "tests/home.spec.js",
    `test("home", async ({ page }, { retry }) => {
      await page.setContent(retry ? "<style>h1 { color: red }</style><h1>Hello</h1>" : "<p>Loading</p>");
      await snapshot(page, "home");
      if (!retry) throw new Error("flaky");
    });
    test("again", ({ page }) => snapshot(page, "home").catch((error) => console.log(error.message)));`,
  );
  const retried = project.playwright(1, ["--project", "Desktop HD", "--retries=1"]);
  assert.match(retried, /this run has captured "home__desktop_hd", in "Desktop HD › tests.home.spec.js › home"/);
  assert.match(retried, /color: #000000 → #ff0000/);
  const local = ["home__desktop_hd style-only", "home__mobile_chrome_pixel_5_ passed kept"];
  assert.deepEqual(project.verdicts(), local);

  // Setup runs in each shard that has a test, and two projects make two tests, so the third has none.
  project.spec("tests/home.spec.js", HELLO);
  project.spec("tests/login.setup.js", HELLO.replaceAll("home", "login"));
  project.playwrightConfig({
    projects: [
      { name: "setup", testMatch: "*.setup.js" },
      ...projects.map((one) => ({ ...one, dependencies: ["setup"] })),
    ],
  });
  const captures = [1, 2, 3].map((shard) => {
    assert.match(project.playwright(0, [`--shard=${shard}/3`]), new RegExp(`only shard ${shard} of 3`));
    cpSync(project.path(".onionskin/temp"), project.path(`shards/${shard}`), { recursive: true });
    return project.path(`shards/${shard}`);
  });
  assert.deepEqual(project.verdicts(), local);
  assert.ok(captures.slice(0, 2).every((folder) => existsSync(`${folder}/login__setup`)));
  await assert.rejects(report({ root: project.root, captures: captures.slice(1) }), /no folder holds shard 1 of 3/);
  await report({ root: project.root, captures });
  assert.deepEqual(project.verdicts(), [
    "home__desktop_hd passed",
    "home__mobile_chrome_pixel_5_ passed",
    "login__setup new",
  ]);
});

/** Asks Playwright's test server, through which UI mode and editors run tests, to run those with a title. */
async function runAsUiMode(project: RunnerProject, grep: string) {
  const server = spawn("node", ["node_modules/@playwright/test/cli.js", "test-server", "--host", "127.0.0.1"], {
    cwd: project.root,
  });
  try {
    const socket = new WebSocket(/ws:\S+/.exec(String((await once(server.stdout, "data"))[0]))[0]);
    await once(socket, "open");
    const calls = { initialize: {}, runGlobalSetup: {}, listTests: {}, runTests: { grep, locations: [] } };
    for (const [id, [method, params]] of Object.entries(calls).entries()) {
      await new Promise((resolve) => {
        socket.onmessage = ({ data }) => JSON.parse(data).id === id + 1 && resolve(undefined);
        socket.send(JSON.stringify({ id: id + 1, method, params }));
      });
    }
    socket.close();
  } finally {
    server.kill("SIGKILL");
    await once(server, "exit");
  }
}

browserTest("a partial run keeps the evidence of the tests that it leaves out", async (_, t) => {
  using project = new RunnerProject();
  await project.install();
  project.playwrightConfig({ globalSetup: "./setup.js" });
  project.write("setup.js", `export default () => { if (process.env.DOWN) throw new Error("no database"); }`);
  const pages = (other: string, modifier = "") =>
    project.spec(
      "pages.spec.js",
      `const shoot = (name) => async ({ page }) => {
        await page.setContent(\`<h1 style="color: \${name === "home" && process.env.COLOR || "black"}">\${name.slice(0, 4)}</h1>\`);
        await snapshot(page, name);
        if (name !== "home" && process.env.FAIL) throw new Error("failed");
      };
      test("home", shoot("home"));
      test${modifier}("other", shoot("${other}"));`,
    );
  pages("cart");
  project.playwright(0);
  await approve("all", project);
  project.playwright(1, [], { env: { COLOR: "red", FAIL: "1" } });
  assert.deepEqual(project.verdicts(), ["cart passed", "home structural"]);

  const partial = {
    "--last-failed": () => assert.match(project.playwright(1, ["--last-failed"]), /home: Kept from an earlier run/),
    "-g": () => project.playwright(1, ["-g", "other"]),
    "UI mode": () => runAsUiMode(project, "other"),
    "test.only": () => [pages("cart", ".only"), project.playwright(1), pages("cart")],
  };
  for (const [name, run] of Object.entries(partial)) {
    await t.step(name, async () => {
      const before = project.results().timestamp;
      await run();
      assert.notEqual(project.results().timestamp, before);
      assert.deepEqual(project.verdicts(), ["cart passed", "home structural kept"]);
    });
  }
  await t.step("failOnDiff: false lets the run pass", () => {
    project.config({ failOnDiff: false });
    project.playwright(0, ["-g", "other"]);
    project.config({});
  });
  await t.step("a globalSetup that throws", () => {
    project.playwright(1, [], { env: { DOWN: "1" } });
    assert.deepEqual(project.verdicts(), ["cart passed kept", "home structural kept"]);
    assert.equal(project.onionskin("report", "--fail-on-diff").status, 1);
  });
  await t.step("with no earlier capture, a baseline is not checked, and not missing", () => {
    rmSync(project.path(".onionskin/temp"), { recursive: true });
    mkdirSync(project.path(".onionskin/temp"));
    assert.match(project.playwright(0, ["pages.spec.js:8"]), /0 baselines missing[^]*Not checked: "cart"/);
    assert.equal(project.onionskin("report").status, 0);
    assert.equal(project.onionskin("report", "--fail-on-missing").status, 3);
    assert.match(project.onionskin("prune").output, /Nothing was pruned: only part of the tests ran/);
  });
  await t.step("a full run finds what is gone, here a rename", () => {
    pages("carts/empty");
    assert.match(
      project.playwright(0, ["--workers", "1"]),
      /carts\/empty \[new\] renamed from "cart", with the same picture/,
    );
    assert.equal(project.onionskin("report").status, 3);
    for (const args of [["approve", "--all"], ["prune"], ["report", "--fail-on-diff"]]) {
      assert.equal(project.onionskin(...args).status, 0, args[0]);
    }
  });
});
