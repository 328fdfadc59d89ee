import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf, OnionskinError } from "../errors.ts";
import type { Call, Outcome } from "./tasks.ts";
import { pack, unpack } from "./wire.ts";

/**
 * Spent buffers are only freed when the young generation fills. Left to grow, it fills ever more seldom, and a worker
 * creeps up by tens of megabytes.
 */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };

export interface ThreadOptions {
  /** Keep the pixels in shared memory, and hold on to it between calls. */
  sharesMemory: boolean;
}

export interface WorkerData extends ThreadOptions {
  stopFlag: Int32Array;
}

function entryUrl(): URL {
  // The entry is a .ts file in the source and a .js file in the bundle, as this module is.
  const url = new URL(`./onionskin_worker${extname(new URL(import.meta.url).pathname)}`, import.meta.url);
  if (url.protocol === "file:") return url;
  // A worker takes only file: and data: URLs, and a module from JSR has neither.
  return new URL(`data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url)};`)}`);
}

/** One worker, which runs one call at a time and keeps the process alive only while it does. */
export class Thread {
  /** False if the worker cannot start, as in a sandbox that hides its file. */
  readonly started: Promise<boolean>;
  ready = false;
  ended = false;
  /** Set to 1 to stop the worker at its next stage: under Deno, `terminate` does not interrupt running code. */
  readonly #stopFlag = new Int32Array(new SharedArrayBuffer(4));
  #worker?: Worker;
  #waiting?: { resolve: (message: unknown) => void; reject: (error: unknown) => void };

  constructor(options: ThreadOptions) {
    this.started = this.#start(options).then(() => this.ready = true, () => false);
  }

  async #start(options: ThreadOptions): Promise<void> {
    const workerData: WorkerData = { ...options, stopFlag: this.#stopFlag };
    this.#worker = new Worker(entryUrl(), { workerData, resourceLimits: options.sharesMemory ? RESOURCE_LIMITS : {} })
      .on("message", (message) => this.#waiting?.resolve(message))
      .on("error", (error) => this.stop(new Error(`its worker stopped: ${messageOf(error)}`)))
      .on("exit", (code) => this.stop(new Error(`its worker exited with code ${code}`)));
    await this.#nextMessage();
  }

  async #nextMessage(): Promise<unknown> {
    this.#worker?.ref();
    try {
      return await new Promise((resolve, reject) => this.#waiting = { resolve, reject });
    } finally {
      this.#waiting = undefined;
      this.#worker?.unref();
    }
  }

  async run(call: Call): Promise<unknown> {
    if (this.ended) throw new Error("its worker has stopped");
    this.#worker?.postMessage(pack(call));
    const outcome = unpack(await this.#nextMessage()) as Outcome;
    if ("result" in outcome) return outcome.result;
    throw outcome.expected ? new OnionskinError(outcome.error.message) : outcome.error;
  }

  /** Ends the worker. A call under way fails with `reason`. */
  stop(reason?: unknown): void {
    if (this.ended) return;
    this.ended = true;
    this.#waiting?.reject(reason);
    Atomics.store(this.#stopFlag, 0, 1);
    this.#worker?.terminate();
  }
}
