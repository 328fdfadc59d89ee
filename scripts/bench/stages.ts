import { DEFAULT_CONTEXT } from "../../src/compare/context.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { runPipeline } from "../../src/compare/pipeline.ts";
import { withBufferPool } from "../../src/image/buffer_pool.ts";
import type { Pair } from "./pairs.ts";
import { WARM_UPS } from "./race.ts";
import { median, printTable } from "./stats.ts";

const RUNS = 3;

/** The milliseconds of each stage of one comparison in this process. */
async function stageTimes({ source, target }: Pair, outDir: string): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  const onStage = (stage: string, milliseconds: number): void => {
    times.set(stage, (times.get(stage) ?? 0) + milliseconds);
  };
  await withBufferPool((allocator) =>
    runPipeline(source, target, parseOptions({ outDir }), { ...DEFAULT_CONTEXT, allocator, onStage })
  );
  return times;
}

export async function printStages(pairs: Pair[], outDir: string): Promise<void> {
  const samples: Map<string, number>[][] = [];
  for (const pair of pairs) {
    const own: Map<string, number>[] = [];
    while (own.length < WARM_UPS + RUNS) own.push(await stageTimes(pair, outDir));
    samples.push(own.slice(WARM_UPS));
  }
  const stages = [...new Set(samples.flat().flatMap((times) => [...times.keys()]))];
  const cell = (i: number, stage: string): string =>
    median(samples[i].map((times) => times.get(stage) ?? 0)).toFixed(1);
  console.log("Median ms of each stage of onionskin, on one thread:\n");
  printTable([["Pair", ...stages], ...pairs.map(({ name }, i) => [name, ...stages.map((stage) => cell(i, stage))])]);
}
