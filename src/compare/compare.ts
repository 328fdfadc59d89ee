import { withBufferPool } from "../image/buffer_pool.ts";
import type { CompareResult } from "../results/comparison.ts";
import { DEFAULT_CONTEXT } from "./context.ts";
import type { ImageInput } from "./inputs.ts";
import { type CompareOptions, parseOptions } from "./options.ts";
import { runPipeline } from "./pipeline.ts";

/**
 * Compares a reference (a mock, a baseline) with a screenshot, and says what changed. A difference is a result;
 * only bad input throws, with an {@linkcode OnionskinError}.
 *
 * @example
 * ```ts
 * import { compare } from "@onionskin/onionskin";
 * import assert from "node:assert/strict";
 *
 * const { verdict, changes } = await compare("fixtures/before.png", "fixtures/after.png");
 * assert.equal(verdict, "changed");
 * assert.deepEqual(changes.map((change) => change.kind), ["added", "recolored", "moved"]);
 * ```
 */
export async function compare(
  source: ImageInput,
  target: ImageInput,
  options: CompareOptions = {},
): Promise<CompareResult> {
  const settings = parseOptions(options);
  return await withBufferPool(async (allocator) =>
    (await runPipeline(source, target, settings, { ...DEFAULT_CONTEXT, allocator })).result
  );
}
