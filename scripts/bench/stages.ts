import { analyze } from "../../src/compare/analyze.ts";
import { loadPair, memoryOf } from "../../src/compare/inputs.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { compositePng, heatmapPng } from "../../src/compare/pictures.ts";
import { observeStages, timed } from "../../src/compare/timing.ts";
import { giveBack } from "../../src/image/buffer_pool.ts";
import type { Pair } from "./pairs.ts";

/** The milliseconds of each stage of one comparison in this process. */
export async function stageTimes({ source, target }: Pair): Promise<Map<string, number>> {
  const started = performance.now();
  const pictures = await loadPair(source, target);
  const times = new Map([["decode", performance.now() - started]]);
  observeStages((stage, milliseconds) => times.set(stage, (times.get(stage) ?? 0) + milliseconds));
  const memory = memoryOf(pictures), analysis = analyze(...pictures, parseOptions({}));
  timed("heatmap", () => heatmapPng(analysis));
  timed("composite", () => compositePng(analysis));
  observeStages(undefined);
  giveBack(...memory);
  return times;
}
