import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../../scripts/run.ts";
import { withFolder } from "../support/with_folder.ts";

Deno.test("the actions install their own Deno, and the product's locked packages alone", () =>
  withFolder(async (folder) => {
    const cwd = join(folder, "onionskin"), env = { RUNNER_TEMP: folder, DENO_DIR: join(folder, "cache") };
    await run("bash", [join(ROOT, "actions/install.sh")], { env });
    const [ours, theirs] = [ROOT, cwd].map((at) => JSON.parse(readFileSync(join(at, "deno.lock"), "utf8")).npm);
    for (const [name, { integrity }] of Object.entries(theirs)) assert.equal(integrity, ours[name]?.integrity, name);
    const cached = readdirSync(join(env.DENO_DIR, "npm"), { recursive: true }).join("\n");
    assert.match(cached, /\/zod\//);
    assert.doesNotMatch(cached, /\/(playwright-core|puppeteer-core|fast-check)\//);
    const flags = ["--config", "deno.json", "--frozen", "--cached-only", "-A"];
    assert.match(
      await run(join(cwd, "deno"), ["run", ...flags, join(ROOT, "src/cli/main.ts"), "mcp", "--help"], { cwd, env }),
      /Usage/,
    );
  }));
