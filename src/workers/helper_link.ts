/** A lead worker's side of the port to its helper. */
import type { MessagePort } from "node:worker_threads";
import type { Helper } from "../compare/helper.ts";
import { type TaskArguments, type TaskName, type TaskResult, unwrapReply } from "./tasks.ts";
import { pack } from "./wire.ts";

export class HelperLink {
  #ready = false;
  readonly #waiting: ((message: unknown) => void)[] = [];

  constructor(private readonly port: MessagePort) {
    // The helper's first message says that it has started.
    port.on("message", (message) => this.#ready ? this.#waiting.shift()?.(message) : this.#ready = true);
  }

  /**
   * Runs one call, with the helper if that has started. Even a failure waits for its last answer, as the memory in
   * which it works is about to be reused.
   */
  async use<Result>(work: (helper?: Helper) => Promise<Result>): Promise<Result> {
    let answered: Promise<unknown> | undefined;
    const stage = <Name extends TaskName>(name: Name) => (...args: TaskArguments<Name>) => {
      this.port.postMessage(pack({ name, args, continues: answered !== undefined }));
      const result = new Promise((resolve) => this.#waiting.push(resolve)).then(unwrapReply);
      answered = Promise.allSettled([result]);
      return result as Promise<TaskResult<Name>>;
    };
    const helper = {
      loadImage: stage("loadImage"),

      countPixels: stage("countPixels"),
      drawBands: stage("drawBands"),
    };
    try {
      return await work(this.#ready ? helper : undefined);
    } finally {
      await answered;
    }
  }
}
