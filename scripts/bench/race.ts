// Tools take turns on a pair, so that a busy moment slows them all.
import { type Pair, sizesOf } from "./pairs.ts";
import { elapsedMs, geometricMean, median, printTable, spread } from "./stats.ts";
import type { Tool } from "./tools.ts";

/** As many as an agent makes before it minds the time. */
export const WARM_UPS = 2;

/** Each tool's milliseconds, by its name. */
export type Times = Map<string, number[]>;

function formatSizes(pair: Pair): string[] {
  return [...new Set(sizesOf(pair).map(({ width, height }) => `${width}×${height}`))];
}

export async function race(tools: Tool[], pair: Pair, runs: number): Promise<Times> {
  const able = tools.filter((tool) => !tool.needsEqualSizes || formatSizes(pair).length === 1);
  const times: Times = new Map(able.map(({ name }) => [name, []]));
  for (let run = -WARM_UPS; run < runs; run++) {
    for (const tool of able) {
      const time = await elapsedMs(() => tool.run(pair));
      if (run >= 0) times.get(tool.name)!.push(time);
    }
  }
  return times;
}

function ratio(times: Times, name: string): number {
  return median(times.get(name)!) / median(times.get("odiff")!);
}

/** The median, half the interquartile range, and the ratio to odiff. */
export function formatTimes(times: Times, name: string): string {
  const own = times.get(name);
  return own ? `${median(own).toFixed(1)} ±${spread(own).toFixed(1)} (${ratio(times, name).toFixed(2)})` : "refuses";
}

export async function printRaces(tools: Tool[], pairs: Pair[], runs: number): Promise<void> {
  const races: Times[] = [], names = tools.map(({ name }) => name);
  // pixelmatch runs in this process, and collecting its garbage would slow whichever tool came next. It goes last.
  const last = tools.filter(({ name }) => name === "pixelmatch"), inTurn = tools.filter((tool) => !last.includes(tool));
  for (const pair of pairs) races.push(await race(inTurn, pair, runs));
  for (const [i, pair] of pairs.entries()) races[i] = new Map([...races[i], ...await race(last, pair, runs)]);
  const mean = (name: string): string => {
    const ratios = races.filter((times) => times.has(name)).map((times) => ratio(times, name));
    if (ratios.length === 0) return "";
    return geometricMean(ratios).toFixed(2) + (ratios.length < races.length ? ` on ${ratios.length} pairs` : "");
  };
  printTable([
    ["Pair", "Size", ...names],
    ...pairs.map((
      pair,
      i,
    ) => [pair.name, formatSizes(pair).join(", "), ...names.map((name) => formatTimes(races[i], name))]),
    ["Geometric mean", "", ...names.map(mean)],
  ]);
}
