/** Runs a composite action from its action.yml as GitHub's runner would, with stand-ins for the actions that it uses. */
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";
import { parse } from "yaml";
import { REPOSITORY, type StandIn, TOKEN } from "./stand_in.ts";

function readAction(name: string) {
  const path = fileURLToPath(new URL(`../../../actions/${name}`, import.meta.url));
  return { path, ...parse(readFileSync(join(path, "action.yml"), "utf8")) };
}

function upload(github: StandIn, options, workflow_run) {
  const file = basename(options.path), bytes = new Uint8Array(readFileSync(options.path));
  const isZipped = options.archive !== "false", name = isZipped ? options.name : file;
  assert.doesNotMatch(name + file, /["<>:|*?]/);
  const earlier = github.artifacts.filter((one) => one.name === name && one.workflow_run.id === workflow_run.id);
  assert.ok(earlier.length === 0 || options.overwrite === "true", `The run has an artifact named ${name}`);
  for (const artifact of earlier) artifact.deleted = true;
  const id = github.artifacts.length + 1;
  github.artifacts.push({
    id,
    name,
    expired: false,
    workflow_run,
    bytes: isZipped ? zipSync({ [file]: bytes }) : bytes,
  });
  const url = `${github.url}/${REPOSITORY}/actions/runs/${workflow_run.id}/artifacts/${id}`;
  return { "artifact-id": id, "artifact-url": url };
}

/** All that a step has of this machine's environment: no token, address or proxy. */
const INHERITED = /^(HOME|TMPDIR|DENO_DIR|XDG_CACHE_HOME|NPM_CONFIG_REGISTRY)$/;

/** A job's programs. Its `npm` installs a Deno that can reach only loopback, and its `npx` starts the stand-in for an agent. */
function installPrograms(bin: string) {
  const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const scripts = {
    "npm": `mkdir -p node_modules/@deno/any && cp '${join(bin, "confined-deno")}' node_modules/@deno/any/deno`,
    "confined-deno": `command=$1; shift
      for word; do shift; [ "$word" = -N ] && word=--allow-net=127.0.0.1; set -- "$@" "$word"; done
      exec '${Deno.execPath()}' "$command" --cached-only "$@"`,
    "npx": `exec '${Deno.execPath()}' run --cached-only -R -W -E --allow-run --config '${here("../../../deno.json")}' \\
      '${here("stand_in_agent.ts")}' "$@"`,
  };
  mkdirSync(bin);
  for (const [name, text] of Object.entries(scripts)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${text}`, { mode: 0o755 });
  }
}

let runs = 100;

export async function runAction(github: StandIn, name: string, { event, inputs = {}, workspace = "" }) {
  const action = readAction(name), temp = mkdtempSync(join(github.folder, "runner-")), runId = ++runs;
  const file = (name: string, text = "") => (writeFileSync(join(temp, name), text), join(temp, name));
  for (const input of Object.keys(inputs)) assert.ok(action.inputs[input], `${name} has no input ${input}`);
  const defaults = Object.entries(action.inputs).map(([input, { default: value }]) => [input, value]);
  const context = {
    inputs: { ...Object.fromEntries(defaults), ...inputs },
    github: { token: TOKEN },
    runner: { temp },
    steps: {},
  };
  const evaluate = (expression: string) => expression.split(".").reduce((at, key) => at?.[key], context) ?? "";
  const expand = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [
        key,
        String(value).replace(/\$\{\{ (\S+) \}\}/g, (_, expression) => evaluate(expression)),
      ]),
    );
  const jobEnv = {
    ...Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name))),
    PATH: `${join(temp, "bin")}:${Deno.env.get("PATH")}`,
    GITHUB_ACTION_PATH: action.path,
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_EVENT_PATH: file("event.json", JSON.stringify(event)),
    GITHUB_STEP_SUMMARY: file("summary.md"),
    GITHUB_WORKSPACE: workspace || temp,
    GITHUB_RUN_ID: String(runId),
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_SHA: "f".repeat(40),
    RUNNER_TEMP: temp,
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    DENO_NO_UPDATE_CHECK: "1",
  };

  installPrograms(join(temp, "bin"));
  let code = 0, log = "";
  for (const step of action.runs.steps) {
    if (code !== 0 || step.if && !evaluate(step.if)) continue;
    if (step.uses?.startsWith("actions/upload-artifact@")) {
      const run = { id: runId, head_sha: event.pull_request?.head.sha ?? jobEnv.GITHUB_SHA };
      context.steps[step.id] = { outputs: upload(github, expand(step.with), run) };
    } else {
      assert.doesNotMatch(step.run, /\$\{\{/, "No value may be part of a script");
      const outputs = file(`${step.id}.output`);
      const result = await new Deno.Command("bash", {
        args: ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run],
        cwd: jobEnv.GITHUB_WORKSPACE,
        clearEnv: true,
        env: { ...jobEnv, GITHUB_OUTPUT: outputs, ...expand(step.env) },
      }).output();
      code = result.code;
      log += new TextDecoder().decode(result.stdout) + new TextDecoder().decode(result.stderr);
      const pairs = [...readFileSync(outputs, "utf8").matchAll(/^(.+?)=(.*)$/gm)].map((match) => match.slice(1));
      context.steps[step.id] = { outputs: Object.fromEntries(pairs) };
    }
  }
  const outputs = expand(Object.fromEntries(Object.entries(action.outputs).map(([key, { value }]) => [key, value])));
  return { code, log, outputs, runId, summary: readFileSync(jobEnv.GITHUB_STEP_SUMMARY, "utf8") };
}
