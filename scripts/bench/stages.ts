import { DEFAULT_CONTEXT } from "../../src/compare/context.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { runPipeline } from "../../src/compare/pipeline.ts";
import { withBufferPool } from "../../src/image/buffer_pool.ts";
import type { Pair } from "./pairs.ts";

/** The milliseconds of each stage of one comparison in this process. */
export async function stageTimes({ source, target }: Pair): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  const onStage = (stage: string, milliseconds: number): void => {
    times.set(stage, (times.get(stage) ?? 0) + milliseconds);
  };
  await withBufferPool((allocator) =>
    runPipeline(source, target, parseOptions({}), { ...DEFAULT_CONTEXT, allocator, onStage })
  );
  return times;
}
