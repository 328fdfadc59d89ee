/** Runs actionlint, with shellcheck, on the workflows, the examples in the docs and the steps of the actions. */
import { spawnSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parse, stringify } from "yaml";
import { ROOT } from "./run.ts";

interface Action {
  inputs: Record<string, object>;
  outputs: Record<string, { value: string }>;
  runs: { steps: object[] };
}

function read(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** actionlint reads only workflows, so an action becomes the one job of a workflow with the same inputs. */
function asWorkflow({ inputs, outputs, runs }: Action): string {
  const job = {
    "runs-on": "ubuntu-latest",
    "outputs": Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value])),
    "steps": runs.steps,
  };
  const typed = Object.entries(inputs).map(([name, input]) => [name, { ...input, type: "string" }]);
  return stringify({ on: { workflow_call: { inputs: Object.fromEntries(typed) } }, jobs: { action: job } });
}

function workflowsIn(path: string): string[] {
  if (path.endsWith("action.yml")) return [asWorkflow(parse(read(path)))];
  if (path.endsWith(".md")) return [...read(path).matchAll(/^```yaml\n([^]*?)^```/gm)].map(([, block]) => block);
  return [read(path)];
}

const PATTERNS = [".github/workflows/*.yml", "actions/*/action.yml", "docs/*.yml", "docs/ci.md"];

for (const path of globSync(PATTERNS, { cwd: ROOT })) {
  for (const workflow of workflowsIn(path)) {
    // Of a local action, actionlint checks the metadata, and the inputs and outputs that a workflow uses.
    const input = workflow.replace(/OWNER\/onionskin\/(actions\/\w+)@\S+/g, "./$1");
    const { status, error } = spawnSync("actionlint", ["-stdin-filename", path, "-"], {
      cwd: ROOT,
      input,
      stdio: ["pipe", "inherit", "inherit"],
    });
    if (error) throw error;
    if (status !== 0) process.exitCode = 1;
  }
}
