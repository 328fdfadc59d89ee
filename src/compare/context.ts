import { type Allocator, HEAP } from "../image/allocator.ts";

/** What the caller of a comparison provides, beside its inputs. */
export interface Context {
  /** Decoded pictures and the heat live in its memory, and so does an `Analysis`. A `CompareResult` does not. */
  allocator: Allocator;
  /** Throws if the call has been cancelled. It is cheap: call it between steps that take long. */
  checkpoint: () => void;
  /** Hears how long each stage took, for the benchmark. */
  onStage?: (stage: string, milliseconds: number) => void;
}

/** For a call that cannot be cancelled, and whose pictures the caller may keep. */
export const DEFAULT_CONTEXT: Context = { allocator: HEAP, checkpoint: () => {} };

/** Runs one stage of a comparison, unless the call has been cancelled. */
export function runStage<Result>({ checkpoint, onStage }: Context, stage: string, run: () => Result): Result {
  checkpoint();
  const started = performance.now();
  const result = run();
  onStage?.(stage, performance.now() - started);
  return result;
}
