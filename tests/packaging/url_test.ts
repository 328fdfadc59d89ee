import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../../scripts/run.ts";
import { BLUE, buttons, putSnapshots, RED, smoke } from "../../scripts/smoke.ts";
import { PERMISSIONS } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

/** Serves the checkout as JSR would. The program has no --allow-net, so it can only import these files. */
function serveModules() {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    const type = { ts: "application/typescript", json: "application/json", css: "text/css" }[pathname.split(".").pop()];
    if (!type) return new Response(null, { status: 404 });
    return new Response(readFileSync(join(ROOT, pathname)), { headers: { "content-type": type } });
  });
}

Deno.test("imported by URL", (t) =>
  withFolder(async (folder) => {
    await using server = serveModules();
    const host = `127.0.0.1:${server.addr.port}`;
    // JSR writes these specifiers into the source as it publishes.
    const { imports } = JSON.parse(readFileSync(join(ROOT, "deno.json"), "utf8"));
    const config = join(folder, "deno.json");
    writeFileSync(config, JSON.stringify({ imports, lock: false }));
    const flags = ["run", "--quiet", "--no-prompt", "--config", config, `--allow-import=${host}`, ...PERMISSIONS];

    await t.step("the library compares and reviews", async () => {
      putSnapshots(folder, 1, buttons(BLUE), buttons(RED));
      writeFileSync(
        join(folder, "use.ts"),
        `import { compare, report } from "http://${host}/mod.ts";
        import { snapshot } from "http://${host}/src/capture/playwright.ts";
        const { verdict } = await compare(...["baselines", "temp"].map((side) => ".onionskin/" + side + "/page-0/screenshot.png"));
        console.log(verdict, String((await report()).summary.changed), typeof snapshot);`,
      );
      // Another run may have had this port, and left older modules in the cache.
      const args = [...flags, `--reload=http://${host}/`, "use.ts"];
      assert.equal(await run(Deno.execPath(), args, { cwd: folder }), "changed 1 function\n");
    });
    await t.step("the command does both jobs", async () => {
      const main = `http://${host}/src/cli/main.ts`;
      // An MCP client passes on little of the environment, so its server might not reach the npm registry.
      await run(Deno.execPath(), [
        "cache",
        "--config",
        config,
        `--allow-import=${host}`,
        `--reload=http://${host}/`,
        main,
      ]);
      await smoke([Deno.execPath(), ...flags, main]);
    });
  }));
