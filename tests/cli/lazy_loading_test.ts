import assert from "node:assert/strict";
import { ROOT, run } from "../../scripts/run.ts";

/** The modules and packages that an entry loads before it runs. */
async function staticImportsOf(...entries) {
  const found = new Set();
  for (const entry of entries) {
    const { roots, modules } = JSON.parse(await run(Deno.execPath(), ["info", "--json", entry], { cwd: ROOT }));
    const reached = new Set(roots);
    for (const specifier of reached) {
      found.add(specifier);
      for (const { code, isDynamic } of modules.find((module) => module.specifier === specifier)?.dependencies ?? []) {
        if (code && !isDynamic) reached.add(code.specifier);
      }
    }
  }
  return [...found].join("\n");
}

Deno.test("diff loads neither the MCP SDK nor zod, nor the server the pixel code", async () => {
  const diff = await staticImportsOf("src/cli/main.ts", "src/cli/diff.ts");
  const server = await staticImportsOf("src/cli/main.ts", "src/cli/mcp.ts");
  assert.match(diff, /src\/pixels\//);
  assert.doesNotMatch(diff, /@modelcontextprotocol|zod/);
  assert.doesNotMatch(diff + server, /src\/browser\//);
  assert.doesNotMatch(diff + server, /postcss|culori/);
  assert.match(server, /@modelcontextprotocol/);
  assert.doesNotMatch(server, /src\/(pixels|changes|align)\/|codecs\/|parse5|jpeg-js|upng-js/);
});
