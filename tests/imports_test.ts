import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../scripts/run.ts";

/** A file may import from its own folder and from those after it. Files directly in `src/` come last. */
const LAYERS = [
  ...["mod.ts", "cli", "mcp", "repair", "design", "browser", "capture", "workers", "approval", "triage", "report"],
  ...[
    "review",
    "source",
    "compare",
    "present",
    "line_up",
    "page",
    "css",
    "store",
    "results",
    "render",
    "changes",
    "align",
  ],
  ...["pixels", "codecs", "image", "src"],
];

const FILES = [
  "mod.ts",
  ...["src", "codecs"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
  ),
].filter((path) => path.endsWith(".ts"));

/** Each file's own modules, whether imported as values, as types or on demand. */
const IMPORTS = new Map(FILES.map((file) => {
  const found = readFileSync(join(ROOT, file), "utf8").matchAll(/\b(?:from|import)[\s(]*"(\.[^"]+\.ts)"/g);
  return [file, [...found].map(([, path]) => posix.join(posix.dirname(file), path))];
}));

function layerIndex(file) {
  const parts = file.split("/"), layer = parts[0] === "src" && parts.length > 2 ? parts[1] : parts[0];
  assert.ok(LAYERS.includes(layer), `${file} is in no layer. Add its folder here and to docs/contributing.md.`);
  return LAYERS.indexOf(layer);
}

function findCycles(graph) {
  const cycles = [], done = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) return cycles.push([...path.slice(path.indexOf(node)), node].join(" → "));
    if (done.has(node)) return;
    for (const next of graph.get(node) ?? []) visit(next, [...path, node]);
    done.add(node);
  };
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}

Deno.test("imports run one way among folders", () => {
  assert.ok(IMPORTS.get("src/cli/main.ts").includes("src/cli/diff.ts"), "an import on demand is seen");
  assert.ok(IMPORTS.get("mod.ts").includes("src/results/review.ts"), "an import of types is seen");
  const upward = [...IMPORTS].flatMap(([file, imports]) =>
    imports.filter((other) => layerIndex(other) < layerIndex(file)).map((other) => `${file} → ${other}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no file imports itself by way of others", () => {
  assert.deepEqual(findCycles(new Map([["a", ["b"]], ["b", ["c", "a"]]])), ["a → b → a"]);
  assert.deepEqual(findCycles(IMPORTS), []);
});

Deno.test("the map in docs/contributing.md lists the folders in that order", () => {
  const listed = readFileSync(join(ROOT, "docs/contributing.md"), "utf8").matchAll(/^\| `(?:src\/)?([\w.]+)\/?`/gm);
  const names = [...listed].map(([, name]) => name).filter((name) => LAYERS.includes(name));
  const present = new Set(FILES.map((file) => LAYERS[layerIndex(file)]));
  present.delete("src");
  assert.deepEqual(names.filter((name) => present.has(name)), LAYERS.filter((name) => present.has(name)));
});
