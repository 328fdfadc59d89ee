import { extname } from "node:path";
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { errorMessage } from "../errors.ts";
import { type Call, unwrapReply } from "./tasks.ts";
import { pack } from "./wire.ts";

/** A lead shares each comparison with its helper, and has a port to it. */
export type ThreadRole =
  | { name: "alone" }
  | { name: "lead"; port: MessagePort }
  | { name: "helper"; port: MessagePort };

export interface WorkerData {
  role: ThreadRole;
  stopFlag: Int32Array;
  callFlag: Int32Array;
}

/**
 * Spent buffers are only freed when the young generation fills. Left to grow, it fills ever more seldom, and a worker
 * that lives long creeps up by tens of megabytes.
 */
const LONG_LIVED = { maxYoungGenerationSizeMb: 32 };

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
  ended = false;
  /** Set to 1 to stop the worker at its next checkpoint: under Deno, `terminate` does not interrupt running code. */
  readonly #stopFlag = new Int32Array(new SharedArrayBuffer(4));
  /** Set to 1 with the first call, which ends a lead's warm-up at its next checkpoint. */
  readonly #callFlag = new Int32Array(new SharedArrayBuffer(4));
  #worker?: Worker;
  #waiting?: { resolve: (message: unknown) => void; reject: (error: unknown) => void };
  /** The other of a lead and its helper. They end together. */
  #partner?: Thread;

  constructor(role: ThreadRole = { name: "alone" }) {
    this.started = this.#start(role).then(() => true, () => false);
  }

  /**
   * A lead, which works alone until its helper has started. The lead does not start that itself, because Deno holds
   * back the first message to a worker's worker for half a second.
   */
  static lead(withHelper: boolean): Thread {
    const { port1, port2 } = new MessageChannel();
    const lead = new Thread({ name: "lead", port: port1 });
    lead.started.then(async (started) => {
      if (!started || !withHelper) return;
      const helper = new Thread({ name: "helper", port: port2 });
      if (!await helper.started) return;
      [lead.#partner, helper.#partner] = [helper, lead];
      if (lead.ended) helper.stop();
    });
    return lead;
  }

  async #start(role: ThreadRole): Promise<void> {
    const workerData: WorkerData = { role, stopFlag: this.#stopFlag, callFlag: this.#callFlag };
    const options = role.name === "alone" ? {} : { transferList: [role.port], resourceLimits: LONG_LIVED };
    this.#worker = new Worker(entryUrl(), { workerData, ...options })
      .on("message", (message) => this.#waiting?.resolve(message))
      .on("error", (error) => this.stop(new Error(`its worker stopped: ${errorMessage(error)}`)))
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
    Atomics.store(this.#callFlag, 0, 1);
    this.#worker?.postMessage(pack(call));
    return unwrapReply(await this.#nextMessage());
  }

  /**
   * Fails the call under way, and ends the worker. A lead first runs on to its next checkpoint and hears its helper out,
   * since Deno never frees shared memory that is in a message which nobody reads.
   */
  cancel(reason?: unknown): void {
    if (!this.#partner || !this.#waiting) return this.stop(reason);
    this.ended = true;
    this.#waiting.reject(reason);
    Atomics.store(this.#stopFlag, 0, 1);
    this.#worker?.once("message", () => this.stop());
  }

  /** Ends the worker. A call under way fails with `reason`. */
  stop(reason?: unknown): void {
    const worker = this.#worker;
    this.ended = true;
    this.#worker = undefined;
    this.#waiting?.reject(reason);
    if (!worker) return;
    Atomics.store(this.#stopFlag, 0, 1);
    worker.terminate();
    this.#partner?.stop(reason);
  }
}
