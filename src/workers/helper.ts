/** A server's worker can have a worker of its own, so that one comparison uses two cores. */
import type { ImageInput } from "../compare/inputs.ts";
import type { Settings } from "../compare/options.ts";
import type { CompareResult } from "../compare/result.ts";
import { runAlone } from "../compare/run.ts";
import { type Helper, runHelped } from "../compare/run_helped.ts";
import type { ArgumentsOf, ResultOf, TaskName } from "./tasks.ts";
import { Thread } from "./thread.ts";

let thread: Thread | undefined;

function helperOn(thread: Thread): Helper {
  const stage = <Name extends TaskName>(name: Name, continues: boolean) => (...args: ArgumentsOf<Name>) =>
    thread.run({ name, args, continues }) as Promise<ResultOf<Name>>;
  return {
    loadImage: stage("loadImage", false),
    countPixels: stage("countPixels", true),
    drawBands: stage("drawBands", true),
  };
}

/** Starts the helper, or replaces one that has stopped. One that could not start is not tried again. */
export function startHelper(): void {
  if (!thread || (thread.ready && thread.ended)) thread = new Thread({ sharesMemory: true });
}

/** Compares with the helper if it is ready, and else alone while it starts. */
export function compareOnTwoCores(source: ImageInput, target: ImageInput, settings: Settings): Promise<CompareResult> {
  startHelper();
  return thread?.ready ? runHelped(source, target, settings, helperOn(thread)) : runAlone(source, target, settings);
}
