/** A project in which a real test runner runs, under Node, with onionskin bundled as it is for npm. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { bundle } from "../../scripts/build.ts";
import { chromiumPath, QUIET_FLAGS } from "./browser.ts";
import { TestProject } from "./project.ts";

export const LAUNCH = { executablePath: chromiumPath, args: QUIET_FLAGS };

export class RunnerProject extends TestProject {
  /** `packages` come from npm. Playwright Test is the copy that the other tests use. */
  async install(packages: string[] = []) {
    this.write("package.json", { type: "module" });
    if (packages.length > 0) {
      const { status, output } = this.exec("npm", ["install", "--no-audit", "--no-fund", ...packages]);
      assert.equal(status, 0, output);
    } else {
      await import("@playwright/test");
      let from = import.meta.resolve("@playwright/test");
      for (const name of ["@playwright/test", "playwright", "playwright-core"]) {
        from = createRequire(from.startsWith("npm:") ? import.meta.url : from).resolve(`${name}/package.json`);
        cpSync(dirname(from), this.path("node_modules", name), { recursive: true });
      }
    }
    this.write(`node_modules/${manifest.name}/package.json`, manifest);
    await bundle(this.path("node_modules", manifest.name, "dist"));
  }

  exec(program: string, args: string[], { cwd = "", env = {} } = {}) {
    const options = { cwd: this.path(cwd), env: { ...Deno.env.toObject(), NO_COLOR: "1", ...env }, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { status, output: stdout + stderr };
  }

  onionskin(...args: string[]) {
    return this.exec("node", [this.path("node_modules", manifest.name, manifest.bin.onionskin), ...args]);
  }

  playwrightConfig(config: object = {}, head = "") {
    const shared = {
      reporter: [["dot"], [`${manifest.name}/playwright`]],
      workers: 1,
      use: { launchOptions: LAUNCH, viewport: { width: 400, height: 300 } },
    };
    this.write("playwright.config.js", `${head}\nexport default ${JSON.stringify({ ...shared, ...config })}`);
  }

  spec(file: string, body: string) {
    const imports = `import { expect, test } from "@playwright/test";
      import { snapshot } from "${manifest.name}/playwright";`;
    this.write(file, `${imports}\n${body}`);
  }

  /** Runs Playwright Test, checks its exit code, and returns what it printed. */
  playwright(expected: number, args: string[] = [], options = {}) {
    const cli = this.path("node_modules/@playwright/test/cli.js");
    const { status, output } = this.exec("node", [cli, "test", ...args], options);
    assert.equal(status, expected, output);
    return output;
  }

  results() {
    return JSON.parse(readFileSync(this.path("visual-report/results.json"), "utf8"));
  }

  verdicts() {
    return this.results().snapshots.map(({ name, verdict, capturedAt }) =>
      `${name} ${verdict}${capturedAt ? " kept" : ""}`
    );
  }
}
