// Times a warm `get_diff_of_images` call beside other tools. They take turns, so that a busy moment slows them all.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { imageSize } from "../../codecs/decode.ts";
import { makePairs, type Pair, readPairs } from "./pairs.ts";
import { stageTimes } from "./stages.ts";
import { elapsedMs, geometricMean, median, printTable, spread } from "./stats.ts";
import { startTools, type Tool } from "./tools.ts";

const USAGE = `Usage: deno task bench [CASES.json] [options]

CASES.json lists {"name", "source", "target"}, with paths relative to it. Without it, pairs are rendered in Chromium.

  --runs N      timed runs of each tool on each pair (default: 9)
  --match TEXT  only the pairs whose name has this
  --skip TOOL   leave out iris or pixelmatch; may be repeated`;
const WARM_UPS = 8;

const { values: flags, positionals: [casesFile] } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "9" },
    match: { type: "string", default: "" },
    skip: { type: "string", multiple: true, default: [] },
    help: { type: "boolean" },
  },
});
const runs = Number(flags.runs);
if (flags.help || !(runs >= 1) || flags.skip.some((name) => name !== "iris" && name !== "pixelmatch")) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 2);
}

function formatSizes({ source, target }: Pair): string[] {
  const sizes = [source, target].map((path) => imageSize(readFileSync(path), path));
  return [...new Set(sizes.map(({ width, height }) => `${width}×${height}`))];
}

/** Each tool's times on a pair, by its name. */
async function race(tools: Tool[], pair: Pair, warmUps: number): Promise<Map<string, number[]>> {
  const able = tools.filter((tool) => !tool.needsEqualSizes || formatSizes(pair).length === 1);
  const times = new Map(able.map(({ name }): [string, number[]] => [name, []]));
  for (let run = -warmUps; run < runs; run++) {
    for (const tool of able) {
      const time = await elapsedMs(() => tool.run(pair));
      if (run >= 0) times.get(tool.name)!.push(time);
    }
  }
  return times;
}

async function printRaces(tools: Tool[], pairs: Pair[]): Promise<void> {
  const races: Map<string, number[]>[] = [];
  // pixelmatch runs in this process, and collecting its garbage would slow whichever tool came next. It goes last.
  const inTurn = tools.filter(({ name }) => name !== "pixelmatch"),
    last = tools.filter((tool) => !inTurn.includes(tool));
  for (const pair of pairs) races.push(await race(inTurn, pair, WARM_UPS));
  for (const [i, pair] of pairs.entries()) races[i] = new Map([...races[i], ...await race(last, pair, 1)]);
  const names = tools.map(({ name }) => name);
  const ratio = (times: Map<string, number[]>, name: string): number =>
    median(times.get(name)!) / median(times.get("odiff")!);
  const cell = (times: Map<string, number[]>, name: string): string => {
    const own = times.get(name);
    return own ? `${median(own).toFixed(1)} ±${spread(own).toFixed(1)} (${ratio(times, name).toFixed(2)})` : "refuses";
  };
  const mean = (name: string): string => {
    const ratios = races.filter((times) => times.has(name)).map((times) => ratio(times, name));
    if (ratios.length === 0) return "";
    return geometricMean(ratios).toFixed(2) + (ratios.length < races.length ? ` on ${ratios.length} pairs` : "");
  };
  console.log(`Median ms of ${runs} runs ± half the interquartile range (and the ratio to odiff):\n`);
  printTable([
    ["Pair", "Size", ...names],
    ...pairs.map((pair, i) => [pair.name, formatSizes(pair).join(", "), ...names.map((name) => cell(races[i], name))]),
    ["Geometric mean", "", ...names.map(mean)],
  ]);
}

async function printStages(pairs: Pair[]): Promise<void> {
  const samples: Map<string, number>[][] = [];
  for (const pair of pairs) {
    const own: Map<string, number>[] = [];
    for (let run = -WARM_UPS; run < runs; run++) own.push(await stageTimes(pair));
    samples.push(own.slice(WARM_UPS));
  }
  const stages = [...new Set(samples.flat().flatMap((times) => [...times.keys()]))];
  const cell = (i: number, stage: string): string =>
    median(samples[i].map((times) => times.get(stage) ?? 0)).toFixed(1);
  console.log("Median ms of each stage of onionskin, in process:\n");
  printTable([["Pair", ...stages], ...pairs.map(({ name }, i) => [name, ...stages.map((stage) => cell(i, stage))])]);
}

const folder = mkdtempSync(join(tmpdir(), "onionskin-bench-"));
try {
  const pairs = (casesFile ? readPairs(casesFile) : await makePairs(folder))
    .filter(({ name }) => name.includes(flags.match));
  console.log(`Deno ${Deno.version.deno} on ${cpus().length} cores of ${cpus()[0].model}\n`);
  const tools = await startTools(folder, flags.skip);
  await printRaces(tools, pairs).finally(() => Promise.all(tools.map((tool) => tool.stop?.())));
  await printStages(pairs);
} finally {
  rmSync(folder, { recursive: true });
}
