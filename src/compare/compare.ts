import type { CompareResult } from "../results/comparison.ts";
import type { ImageInput } from "./inputs.ts";
import { type CompareOptions, parseOptions } from "./options.ts";
import { runAlone } from "./run.ts";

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
  return await runAlone(source, target, parseOptions(options));
}
