// `deno task bench`: the built bundle, cold and warm, beside other tools.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { minBy } from "../../src/collections.ts";
import { bundle } from "../build.ts";
import { printCold } from "./cold.ts";
import { makeMocks, makePairs, type Pair, readPairs, sizesOf } from "./pairs.ts";
import { printRaces, WARM_UPS } from "./race.ts";
import { printPeakMemory, printScaling } from "./scaling.ts";
import { printStages } from "./stages.ts";
import { installPeers, type PeerName, type Setup, startPeer, startServer } from "./tools.ts";

const PARTS = ["cold", "warm", "mocks", "stages", "memory", "scaling"];
const USAGE = `Usage: deno task bench [CASES.json] [options]

CASES.json lists {"name", "source", "target"}, with paths relative to it, and "mock": true where the source is a design.
Without it, pairs are rendered in Chromium, and mocks by pdftocairo.

  --only PART   one of ${PARTS.join(", ")}; may be repeated
  --match TEXT  only the pairs whose name has this
  --runs N      timed runs of each tool on each pair (default: 7)
  --no-iris     leave iris out
  --pixelmatch  time pixelmatch too, which takes a minute
  --tools DIR   install the other tools there, and keep them`;

const { values: flags, positionals: [casesFile] } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", multiple: true, default: PARTS },
    match: { type: "string", default: "" },
    runs: { type: "string", default: "7" },
    "no-iris": { type: "boolean" },
    pixelmatch: { type: "boolean" },
    tools: { type: "string" },
    help: { type: "boolean" },
  },
});
const runs = Number(flags.runs), wanted = new Set(flags.only);
if (flags.help || !(runs >= 1) || flags.only.some((part) => !PARTS.includes(part))) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 2);
}

function pixels(pair: Pair): number {
  const [{ width, height }] = sizesOf(pair);
  return width * height;
}

/** A new server against the other tools, each of which stays running too. */
async function printWarm(setup: Setup, title: string, pairs: Pair[], peers: PeerName[]): Promise<void> {
  if (pairs.length === 0) return;
  const tools = [await startServer(setup), ...peers.map((name) => startPeer(setup, name))];
  await sleep(3000);
  console.log(`${title}, after ${WARM_UPS} warm-ups each:\n`);
  await printRaces(tools, pairs, runs).finally(() => Promise.all(tools.map((tool) => tool.stop?.())));
}

async function measure(folder: string): Promise<void> {
  const all = casesFile
    ? readPairs(casesFile)
    : [...await makePairs(folder), ...wanted.has("mocks") ? await makeMocks(folder) : []];
  const pairs = all.filter(({ name }) => name.includes(flags.match));
  if (pairs.length === 0) throw new Error(`No pair has "${flags.match}" in its name.`);
  const mocks = pairs.filter(({ mock }) => mock), screenshots = pairs.filter(({ mock }) => !mock);
  await bundle(join(folder, "dist"));
  const setup = { folder, bundle: join(folder, "dist", "onionskin.js"), load: installPeers(flags.tools ?? folder) };
  const peers: PeerName[] = ["odiff"];
  if (!flags["no-iris"]) peers.push("iris");
  if (flags.pixelmatch) peers.push("pixelmatch");

  console.log(`Deno ${Deno.version.deno} on ${cpus().length} cores of ${cpus()[0].model}.`);
  console.log("A time is the median in ms ± half the interquartile range (and the ratio to odiff).\n");
  if (wanted.has("cold")) await printCold(setup, minBy(pairs, (pair) => Math.abs(pixels(pair) - 1920 * 1080))!, runs);
  if (wanted.has("warm")) await printWarm(setup, "Screenshots (target: 0.85, and none above 1.5)", screenshots, peers);
  if (wanted.has("mocks")) await printWarm(setup, "Mocks (target: 2 for a PNG)", mocks, ["odiff"]);
  if (wanted.has("stages")) await printStages(pairs, folder);
  if (wanted.has("memory")) await printPeakMemory(setup, minBy(pairs, (pair) => -pixels(pair))!);
  if (wanted.has("scaling")) await printScaling(setup);
}

const folder = mkdtempSync(join(tmpdir(), "onionskin-bench-"));
await measure(folder).finally(() => rmSync(folder, { recursive: true }));
