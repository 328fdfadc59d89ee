/** Runs tasks on workers, or on the calling thread where no worker can start. */
import { availableParallelism } from "node:os";
import process from "node:process";
import { clearTimeout, setTimeout } from "node:timers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { withBufferPool } from "../image/buffer_pool.ts";
import { type Call, runHere, type TaskArguments, type TaskName, type TaskResult } from "./tasks.ts";
import { Thread } from "./thread.ts";

/** Each worker holds one pair of images at a time, so this bounds memory on a machine with many cores. */
const MAX_THREADS = 8;
/** A worker takes about as long to start and warm up as this many comparisons take. */
const MIN_BATCH = 8;
/** All workers but one end after this long without work, and give their memory back. */
const IDLE_MS = 60_000;
/** If the process is larger than this, the last one is replaced too. A warm server on full HD pictures stays under it. */
const IDLE_BYTES = 300 * 2 ** 20;

const size = Math.min(availableParallelism(), MAX_THREADS);
/** The last is the warmest. */
const idle: Thread[] = [];
const queue: (() => void)[] = [];
let lead: Thread | undefined;
let running = 0;
let workersStart = true;
let serving = false;
let retirement: ReturnType<typeof setTimeout> | undefined;

/** Holds a call back until fewer than `size` are running. */
async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running < size) running++;
  else await new Promise<void>((resolve) => queue.push(resolve));
  try {
    return await work();
  } finally {
    const next = queue.shift();
    if (next) next();
    else running--;
  }
}

/** A server keeps one lead, which is its warmest thread and the only one with a helper. */
function keepLead(): void {
  if (serving && workersStart && (!lead || lead.ended)) idle.push(lead = Thread.lead(size > 1));
}

async function takeThread(): Promise<Thread | undefined> {
  while (workersStart) {
    keepLead();
    const thread = idle.pop() ?? new Thread();
    if (!await thread.started) workersStart = false;
    else if (!thread.ended) return thread;
  }
}

/** An idle worker never collects its garbage, so only ending it frees the memory of its last call. */
function retireIdle(): void {
  const kept = process.memoryUsage().rss > IDLE_BYTES ? 0 : 1;
  for (const thread of idle.splice(0, idle.length - kept)) thread.stop();
  keepLead();
}

function release(thread: Thread): void {
  if (!thread.ended) idle.splice(lead && idle.at(-1) === lead ? -1 : idle.length, 0, thread);
  keepLead();
  clearTimeout(retirement);
  retirement = setTimeout(retireIdle, IDLE_MS).unref();
}

async function runOnThisThread(call: Call, signal?: AbortSignal): Promise<unknown> {
  // Between two calls, a server can still answer a ping or hear a cancellation.
  await nextTurn();
  const checkpoint = (): void => signal?.throwIfAborted();
  checkpoint();
  return await withBufferPool((allocator) => runHere(call, { allocator, checkpoint }));
}

/** For a server: starts a worker ahead of the first call, and from now on keeps even small batches off this thread. */
export function keepWarm(): void {
  serving = true;
  keepLead();
}

/** Runs one task on a worker. `signal` ends that worker, so the task must be safe to cut off at any point. */
export function runTask<Name extends TaskName>(
  name: Name,
  args: TaskArguments<Name>,
  signal?: AbortSignal,
): Promise<TaskResult<Name>> {
  return inTurn(async () => {
    const thread = await takeThread();
    if (!thread) return await runOnThisThread({ name, args }, signal);
    const cancel = (): void => thread.cancel(signal?.reason);
    signal?.addEventListener("abort", cancel);
    try {
      signal?.throwIfAborted();
      return await thread.run({ name, args });
    } finally {
      signal?.removeEventListener("abort", cancel);
      release(thread);
    }
  }) as Promise<TaskResult<Name>>;
}

export interface BatchOptions<Result> {
  /** No further job starts, and those under way finish, so that nothing is written after the batch has ended. */
  signal?: AbortSignal;
  /** Called as each job ends, in that order. */
  onResult?: (result: Result, done: number) => void;
}

/** Runs a task once for each job, on all cores, and returns the results in the jobs' order. */
export async function runBatch<Name extends TaskName>(
  name: Name,
  jobs: TaskArguments<Name>[0][],
  { signal, onResult }: BatchOptions<TaskResult<Name>> = {},
): Promise<TaskResult<Name>[]> {
  const lanes = jobs.length < MIN_BATCH ? 1 : size;
  const results: TaskResult<Name>[] = [];
  const failures: unknown[] = [];
  let next = 0, done = 0;
  const lane = async (): Promise<void> => {
    while (next < jobs.length && failures.length === 0) {
      signal?.throwIfAborted();
      const index = next++, args = [jobs[index]] as TaskArguments<Name>;
      const result = serving || lanes > 1 ? runTask(name, args) : runOnThisThread({ name, args }, signal);
      results[index] = await result as TaskResult<Name>;
      onResult?.(results[index], ++done);
    }
  };
  await Promise.all(Array.from({ length: lanes }, () => lane().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
