/** A lead worker's side of the port to its helper. */
import type { MessagePort } from "node:worker_threads";
import type { ImageInput } from "../compare/inputs.ts";
import type { Settings } from "../compare/options.ts";
import { runAlone } from "../compare/run.ts";
import { type Helper, runHelped } from "../compare/run_helped.ts";
import type { CompareResult } from "../results/comparison.ts";
import { type TaskArguments, type TaskName, type TaskResult, unwrapReply } from "./tasks.ts";
import { pack } from "./wire.ts";

let helper: Helper | undefined;
/** Settles once the helper has answered all that it was asked. */
let allAnswered: Promise<unknown> | undefined;

function helperAt(port: MessagePort): Helper {
  const waiting: ((message: unknown) => void)[] = [];
  port.on("message", (message) => waiting.shift()?.(message));
  const stage = <Name extends TaskName>(name: Name, continues: boolean) => (...args: TaskArguments<Name>) => {
    port.postMessage(pack({ name, args, continues }));
    const result = new Promise((resolve) => waiting.push(resolve)).then(unwrapReply);
    allAnswered = Promise.allSettled([result]);
    return result as Promise<TaskResult<Name>>;
  };
  return {
    loadImage: stage("loadImage", false),
    countPixels: stage("countPixels", true),
    drawBands: stage("drawBands", true),
  };
}

/** Uses the thread at the other end of `port`, once that has said that it is ready. */
export function awaitHelper(port: MessagePort): void {
  port.once("message", () => helper = helperAt(port));
}

/** Compares with this thread's helper, if it has one. Even a failure waits for it, as the memory is about to be reused. */
export function runComparison(source: ImageInput, target: ImageInput, settings: Settings): Promise<CompareResult> {
  if (!helper) return runAlone(source, target, settings);
  return runHelped(source, target, settings, helper).finally(() => allAnswered);
}
