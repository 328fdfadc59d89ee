/**
 * `product_config.ts FOLDER` writes a `deno.json` there with only the packages that the product imports, beside a copy
 * of the lock file. Deno installs all that a config names, and the tests' packages are most of it.
 */
import { copyFileSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url)), folder = process.argv[2];
const read = (path: string): string => readFileSync(join(root, path), "utf8");
const source = globSync("{actions,codecs,src}/**/*.ts", { cwd: root }).map(read).join("\n");
const specifiers = [...source.matchAll(/(?:\bfrom |\bimport\()"([^"]+)"/g)].map(([, specifier]) => `${specifier}/`);
const imports = Object.entries(JSON.parse(read("deno.json")).imports)
  .filter(([name]) => specifiers.some((specifier) => specifier.startsWith(`${name}/`)));
writeFileSync(
  join(folder, "deno.json"),
  JSON.stringify({ nodeModulesDir: "none", imports: Object.fromEntries(imports) }),
);
copyFileSync(join(root, "deno.lock"), join(folder, "deno.lock"));
