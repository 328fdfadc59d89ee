// The built server's start-up against a bare one, `report` on one core and on two, and memory over 500 calls.
// It needs Linux's taskset. Without two files it makes a 1920×1080 pair in Chromium.
//
//     deno task bench:server [--only startup|report|memory] [--node] [SOURCE TARGET]
// @ts-types="@modelcontextprotocol/sdk/client"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { build } from "../build.ts";
import { run } from "../run.ts";
import { call, put, putSnapshots } from "../smoke.ts";
import { makePairs } from "./pairs.ts";
import { elapsedMs, median, printTable, spread } from "./stats.ts";

const STARTS = 21, REPORTS = 7, SNAPSHOTS = 200, CALLS = 500, CANCELLATIONS = 20;
/** Memory may level off this far above what it is at call 50. */
const MAX_GROWTH_PERCENT = 30;
/** Memory rises and falls with each garbage collection, so a reading is taken over this many calls. */
const WINDOW = 25;

const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, node: { type: "boolean" } },
  allowPositionals: true,
});
const runtime = values.node
  ? ["node"]
  : [Deno.execPath(), "run", "--no-config", "-R", "-W", "--allow-env=TMPDIR,TMP,TEMP"];
const folder = mkdtempSync(join(tmpdir(), "onionskin-bench-"));
const built = join(folder, "dist", "onionskin.js");

async function start(...script: string[]): Promise<{ client: Client; pid: number; milliseconds: number }> {
  const [command, ...args] = [...runtime, ...script];
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command, args, cwd: folder, env: Deno.env.toObject() });
  const milliseconds = await elapsedMs(() => client.connect(transport));
  return { client, pid: transport.pid!, milliseconds };
}

/** Measures two things in turn, so that both meet the same machine. */
async function race(title: string, rounds: number, rivals: Record<string, () => Promise<number>>): Promise<void> {
  const entries = Object.entries(rivals), times = entries.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, [, measure]] of entries.entries()) times[i].push(await measure());
  }
  const cells = times.map((each) => `${median(each).toFixed(0)} ± ${spread(each).toFixed(0)} ms`);
  printTable([["", ...Object.keys(rivals), "Ratio"], [
    title,
    ...cells,
    (median(times[0]) / median(times[1])).toFixed(2),
  ]]);
}

async function startup(): Promise<void> {
  const bare = join(folder, "dist", "bare.js");
  await run(Deno.execPath(), ["bundle", "--output", bare, "scripts/bench/bare_server.ts"]);
  const startupTime = async (...script: string[]): Promise<number> => {
    const { client, milliseconds } = await start(...script);
    await client.close();
    return milliseconds;
  };
  await race("Start to `initialize`", STARTS, {
    onionskin: () => startupTime(built, "mcp"),
    "Bare server, bundled too": () => startupTime(bare),
  });
}

async function report([source, target]: string[]): Promise<void> {
  putSnapshots(folder, SNAPSHOTS, readFileSync(source), readFileSync(target));
  put(join(folder, ".onionskin", "config.json"), new TextEncoder().encode('{ "failOnDiff": false }'));
  const timeOn = (cores: string): Promise<number> => {
    rmSync(join(folder, "visual-report"), { recursive: true, force: true });
    return elapsedMs(async () => {
      const json = await run("taskset", ["-c", cores, ...runtime, built, "report", "--json"], { cwd: folder });
      assert.equal(JSON.parse(json).summary.changed, SNAPSHOTS);
    });
  };
  await race(`\`report\`, ${SNAPSHOTS} changed`, REPORTS, { "One core": () => timeOn("0"), Two: () => timeOn("0,1") });
}

async function memory([source, target]: string[]): Promise<void> {
  const { client, pid } = await start(built, "mcp", "--out-dir", join(folder, "out"));
  const request = { name: "get_diff_of_images", arguments: { source_image: source, target_image: target } };
  const readingAfter = async (title: string, calls: number): Promise<[string, number, number]> => {
    const megabytes: number[] = [];
    while (megabytes.length < calls) {
      await call(client, request.name, request.arguments);
      megabytes.push(Number(/VmRSS:\s*(\d+)/.exec(await run("cat", [`/proc/${pid}/status`]))![1]) / 1024);
    }
    const readings = megabytes.slice(-WINDOW);
    return [title, median(readings), Math.max(...readings)];
  };
  const rows = [await readingAfter("At call 50", 50), await readingAfter(`At call ${CALLS}`, CALLS - 50)];
  for (let i = 0; i < CANCELLATIONS; i++) {
    // Time for the worker that replaces the last one to start.
    await sleep(1000);
    await client.callTool(request, undefined, { signal: AbortSignal.timeout(20 + 5 * i) }).catch(() => {});
  }
  rows.push(await readingAfter(`50 calls after ${CANCELLATIONS} cancelled ones`, 50));
  await client.close();
  printTable([
    ["Resident memory", "Median", "Peak", `Growth (target: at most ${MAX_GROWTH_PERCENT}%)`],
    ...rows.map(([title, usual, peak]) => {
      const growth = (usual / rows[0][1] - 1) * 100, missed = growth > MAX_GROWTH_PERCENT ? ", missed" : "";
      return [title, `${usual.toFixed(0)} MB`, `${peak.toFixed(0)} MB`, `${growth.toFixed(0)}%${missed}`];
    }),
  ]);
}

async function pair(): Promise<string[]> {
  if (positionals.length === 2) return positionals.map((path) => resolve(path));
  const { source, target } = (await makePairs(folder)).find(({ name }) => name === "hd-edit")!;
  return [source, target];
}

try {
  await build(join(folder, "dist"));
  const files = values.only === "startup" ? [] : await pair();
  for (const [name, measure] of Object.entries({ startup, report, memory })) {
    if ((values.only ?? name) === name) await measure(files);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
