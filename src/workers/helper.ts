/** A lead worker's side of the port to its helper. */
import type { MessagePort } from "node:worker_threads";
import type { ImageInput } from "../compare/inputs.ts";
import type { Settings } from "../compare/options.ts";
import type { CompareResult } from "../compare/result.ts";
import { runAlone } from "../compare/run.ts";
import { type Helper, runHelped } from "../compare/run_helped.ts";
import { type ArgumentsOf, type ResultOf, resultOf, type TaskName } from "./tasks.ts";
import { pack } from "./wire.ts";

let helper: Helper | undefined;

/** Uses the thread at the other end of `port`, once that has said that it is ready. */
export function awaitHelper(port: MessagePort): void {
  let onMessage: (message: unknown) => void = () => {
    helper = {
      loadImage: stage("loadImage", false),
      countPixels: stage("countPixels", true),
      drawBands: stage("drawBands", true),
    };
  };
  const stage = <Name extends TaskName>(name: Name, continues: boolean) => async (...args: ArgumentsOf<Name>) => {
    port.postMessage(pack({ name, args, continues }));
    return resultOf(await new Promise((resolve) => onMessage = resolve)) as ResultOf<Name>;
  };
  port.on("message", (message) => onMessage(message));
}

/** Compares with this thread's helper, if it has one. */
export function runComparison(source: ImageInput, target: ImageInput, settings: Settings): Promise<CompareResult> {
  return helper ? runHelped(source, target, settings, helper) : runAlone(source, target, settings);
}
