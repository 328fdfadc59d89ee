/** `deno task compile [--target TRIPLE] [--output FILE]`: builds one binary, by default dist/bin/onionskin. */
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { BROWSER_VARIABLES, FOLDER_VARIABLES } from "../src/browser/variables.ts";
import { build } from "./build.ts";
import { ROOT, run } from "./run.ts";

/** Compiles the bundle rather than the source, which would carry every test dependency in the lock file along. */
export function compileArguments(dist: string, output: string): string[] {
  return [
    ...["--no-config", "--no-lock", "--no-npm", "--no-check", "--no-prompt"],
    // The entry gives up the browser's share of these, unless a browser is asked for.
    ...["--allow-read", "--allow-write", "--allow-run", `--allow-env=${[...FOLDER_VARIABLES, ...BROWSER_VARIABLES]}`],
    ...["--include", join(dist, "onionskin_worker.js"), "--output", output, join(dist, "src", "cli", "binary.js")],
  ];
}

if (import.meta.main) {
  const { values } = parseArgs({ options: { target: { type: "string" }, output: { type: "string" } } });
  const dist = join(ROOT, "dist");
  const output = resolve(values.output ?? join(dist, "bin", "onionskin"));
  await build(dist);
  const target = values.target ? ["--target", values.target] : [];
  await run(Deno.execPath(), ["compile", ...target, ...compileArguments(dist, output)], { cwd: dist });
  console.log(output);
}
