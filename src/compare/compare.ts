import { withBufferPool } from "../image/buffer_pool.ts";
import { type BriefResult, type CompareResult, toBrief } from "../results/comparison.ts";
import { DEFAULT_CONTEXT } from "./context.ts";
import type { ImageInput } from "./inputs.ts";
import { parseOptions } from "./options.ts";
import type { CompareOptions } from "./settings.ts";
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
 * const { verdict, causes } = await compare("fixtures/before.png", "fixtures/after.png");
 * assert.equal(verdict, "changed");
 * assert.deepEqual(causes.map((cause) => cause.what), ["added", "color"]);
 * ```
 */
export function compare(
  source: ImageInput,
  target: ImageInput,
  options: CompareOptions & { brief: true },
): Promise<BriefResult>;
/** The same, with `changes` and `clusters`. */
export function compare(source: ImageInput, target: ImageInput, options?: CompareOptions): Promise<CompareResult>;
export async function compare(
  source: ImageInput,
  target: ImageInput,
  options: CompareOptions = {},
): Promise<BriefResult> {
  const settings = parseOptions(options);
  const { result } = await withBufferPool((allocator) =>
    runPipeline(source, target, settings, { ...DEFAULT_CONTEXT, allocator })
  );
  return settings.brief ? toBrief(result) : result;
}
