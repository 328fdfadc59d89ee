// V8 paces its full collections by the growth of its heap, and a call adds so little to that that hundreds pass between
// two. Meanwhile the process creeps up by tens of megabytes. So a server's threads collect on a count of calls.
import { setImmediate } from "node:timers";

const CALLS_BETWEEN_COLLECTIONS = 50;
/** V8 starts a collection once its arrays have grown by 64 MB. */
const BAIT_BYTES = 128 * 2 ** 20;

let collector: Promise<() => void> | undefined;
let calls = 0;

async function findCollector(): Promise<() => void> {
  const [v8, vm] = await Promise.all([import("node:v8"), import("node:vm")]);
  v8.setFlagsFromString("--expose-gc");
  return vm.runInNewContext("gc");
}

/**
 * Collects at once and shrinks the heap, at the price of most compiled code. A runtime that will not be told is left to
 * its own pace.
 */
export function collectGarbage(): void {
  (collector ??= findCollector()).then((collect) => collect()).catch(() => {});
}

/** Has V8 start a collection of its own, which keeps compiled code. The array is never written, and so never mapped. */
export function promptCollection(): void {
  new ArrayBuffer(BAIT_BYTES);
}

/** Counts a call that is about to be answered, and now and then runs `collect` after it. */
export function countCall(collect: () => void): void {
  if (++calls % CALLS_BETWEEN_COLLECTIONS === 0) setImmediate(collect);
}
