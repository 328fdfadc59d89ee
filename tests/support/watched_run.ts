import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { TestProject } from "./project.ts";

/** The arguments of a Deno process that runs a script of this folder with its file access watched. */
export function watchedScript(scratch: TestProject, name: string, ...args: string[]) {
  const url = (path: string) => new URL(path, import.meta.url).href;
  const { imports } = JSON.parse(readFileSync(new URL("../../deno.json", import.meta.url), "utf8"));
  // An import map in a file of its own needs an entry for the paths within a package.
  for (const [name, at] of Object.entries(imports)) imports[`${name}/`] = `${at.replace("npm:", "npm:/")}/`;
  const scopes = { [url("../../src/")]: { "node:fs": url("./watched_fs.ts") } };
  scratch.write("map.json", { imports, scopes });
  const script = fileURLToPath(url(name));
  return ["run", "-A", "--quiet", "--no-lock", "--import-map", scratch.path("map.json"), script, ...args];
}

export function watchedRun(scratch: TestProject, ...args: string[]) {
  return watchedScript(scratch, "interrupted_approval.ts", ...args);
}

export function expireLock(root: string) {
  const folder = join(root, ".onionskin/state/lock");
  for (const ticket of existsSync(folder) ? readdirSync(folder) : []) utimesSync(join(folder, ticket), 0, 0);
}
