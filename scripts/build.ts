/** `deno task build`: bundles the package into dist/, for npm and for the binary. */
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { ROOT, run } from "./run.ts";

const WORKER = "./src/workers/onionskin_worker.ts";

/** Deno keeps compiled code between runs by itself. Node does from 22.8 on, if it is asked before the code is loaded. */
const COMMAND = `#!/usr/bin/env node
if (!globalThis.Deno) (await import("node:module")).enableCompileCache?.();
await import("./src/cli/main.js");
`;

function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(ending));
}

/** One chunk for each lazy import, so that `diff` does not load the MCP SDK, nor the server its pixel code. */
export async function bundle(dist: string): Promise<void> {
  const entries = [...Object.values(manifest.exports), WORKER, "./src/cli/binary.ts"];
  await run(Deno.execPath(), ["bundle", "--code-splitting", "--outdir", dist, ...entries]);
  // Wherever the bundle is put, Node then reads it as ES modules.
  writeFileSync(join(dist, "package.json"), `{ "type": "module" }\n`);
  // Shared chunks lie at the top of dist/, and that is where the pool looks for its worker.
  writeFileSync(join(dist, "onionskin_worker.js"), `import "${WORKER.replace(/ts$/, "js")}";\n`);
  writeFileSync(join(dist, "onionskin.js"), COMMAND, { mode: 0o755 });
}

/** `deno pack` writes declarations of the public interface alone, which need no other package's types. */
async function addTypes(dist: string): Promise<void> {
  const scratch = join(dist, "pack");
  mkdirSync(scratch);
  await run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "-o", join(scratch, "package.tgz")]);
  await run("tar", ["-xzf", "package.tgz"], { cwd: scratch });
  const unpacked = join(scratch, "package");
  for (const file of filesIn(unpacked, ".d.ts")) cpSync(join(unpacked, file), join(dist, file));
  rmSync(scratch, { recursive: true });
}

/** The bundler heads each module with its path. A dependency's is Deno's cache, then its name and version. */
const DEPENDENCY_HEAD = /^\/\/ (.*?\/npm\/[^/]+\/)((?:@[^/]+\/)?[^/]+\/\d[^/]*)\//gm;

/** Collects the licences of the packages inside the bundle, and takes the builder's own folders out of it. */
function creditDependencies(dist: string): void {
  const folders = new Map<string, string>();
  for (const file of filesIn(dist, ".js")) {
    let code = readFileSync(join(dist, file), "utf8");
    for (const [, cache, name] of code.matchAll(DEPENDENCY_HEAD)) {
      folders.set(name, resolve(ROOT, cache, name));
      if (code.includes(cache)) code = code.replaceAll(cache, "npm:");
    }
    writeFileSync(join(dist, file), code);
  }
  if (folders.size === 0) throw new Error("No dependency was recognised in the bundle, so their licences are missing.");
  const notices = [...folders].sort().map(([name, folder]) => {
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} is bundled, but has no licence file.`);
    return `==== ${name} ====\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
  });
  writeFileSync(join(dist, "THIRD_PARTY_LICENSES.txt"), notices.join("\n"));
}

export async function build(dist: string): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  await bundle(dist);
  await addTypes(dist);
  creditDependencies(dist);
}

if (import.meta.main) await build(join(ROOT, "dist"));
