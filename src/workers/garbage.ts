// V8 paces its full collections by the growth of its heap, and a call adds so little to that that hundreds pass between
// two. Meanwhile the process creeps up by tens of megabytes. So a server's threads collect on a count of calls.
import { setImmediate } from "node:timers";

/** A collection takes about as long as one call. */
const CALLS_BETWEEN_COLLECTIONS = 100;

let collector: Promise<() => void> | undefined;
let calls = 0;

async function findCollector(): Promise<() => void> {
  const [v8, vm] = await Promise.all([import("node:v8"), import("node:vm")]);
  v8.setFlagsFromString("--expose-gc");
  return vm.runInNewContext("gc");
}

/** Collects this thread's garbage. A runtime that will not be told is left to its own pace. */
export function collectGarbage(): void {
  (collector ??= findCollector()).then((collect) => collect()).catch(() => {});
}

/** Counts a call that is about to be answered, and now and then collects after it. */
export function countCall(): void {
  if (++calls % CALLS_BETWEEN_COLLECTIONS === 0) setImmediate(collectGarbage);
}
