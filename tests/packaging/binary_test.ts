import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "../../scripts/build.ts";
import { compileArguments } from "../../scripts/compile.ts";
import { run } from "../../scripts/run.ts";
import { smoke } from "../../scripts/smoke.ts";
import { withFolder } from "../support/with_folder.ts";
import { checkCapturing } from "./capturing.ts";

function adaptToDeno1(dist) {
  const prelude = join(dist, "prelude.js");
  for (const name of readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js"))) {
    const path = join(dist, name), specifier = JSON.stringify(`./${relative(dirname(path), prelude)}`);
    const code = readFileSync(path, "utf8").replace(/^#!.*/, "").replace(
      /"node:(buffer|zlib|worker_threads|child_process)"/g,
      specifier,
    );
    writeFileSync(path, `import ${specifier};${code}`);
  }
  copyFileSync(new URL("./deno_1_prelude.js", import.meta.url), prelude);
}

// Deno 2 downloads a runtime to compile with. Deno 1.41 can be its own, so this test needs no network.
Deno.test("a compiled binary does both jobs with no Deno, no Node and no bundle beside it", () =>
  withFolder(async (folder) => {
    const deno = Deno.env.get("ONIONSKIN_DENO_1");
    assert.ok(deno, "Set ONIONSKIN_DENO_1 to the path of Deno 1.41.0, as .ci/run does.");
    const [dist, binary] = [join(folder, "dist"), join(folder, "onionskin")];
    await build(dist);
    adaptToDeno1(dist);
    await run(deno, ["compile", ...compileArguments(dist, binary)], { cwd: dist, env: { DENORT_BIN: deno } });
    rmSync(dist, { recursive: true });
    await smoke([binary]);
    // Debian starts Chromium with a script, which needs the system's own programs.
    await checkCapturing(binary, "/usr/bin:/bin");
  }));

// With itself for a runtime, Deno 2 goes through the whole compile step, but what it writes is no program.
Deno.test("Deno 2 compiles with the binary's flags, and runs its entry with the binary's permissions", () =>
  withFolder(async (folder) => {
    const deno = Deno.execPath(), [dist, output] = [join(folder, "dist"), join(folder, "output")];
    await build(dist);
    const args = compileArguments(dist, output);
    await run(deno, ["compile", ...args], { cwd: dist, env: { DENORT_BIN: deno } });
    assert.ok(readFileSync(output).includes("onionskin_worker.js"));

    const words = [deno, "run", ...args.slice(0, args.indexOf("--include")), args.at(-1)];
    const launcher = join(folder, "onionskin");
    writeFileSync(launcher, `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(" ")} "$@"\n`, { mode: 0o755 });
    await smoke([launcher]);
    await checkCapturing(launcher, "/usr/bin:/bin");
  }));
