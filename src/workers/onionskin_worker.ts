/** What a worker runs. It has the project's name because a program that bundles us may have a `worker.js` of its own. */
import { parentPort, workerData } from "node:worker_threads";
// Every task compares or decodes, so a worker that has said "ready" should have that code at hand.
import "../compare/run_helped.ts";
import { observeStages } from "../compare/timing.ts";
import { messageOf, OnionskinError } from "../errors.ts";
import { borrowFrom } from "../image/spare.ts";
import { Arena } from "./arena.ts";
import { type Call, type Outcome, runHere } from "./tasks.ts";
import type { WorkerData } from "./thread.ts";
import { pack, unpack } from "./wire.ts";

const { stopFlag, sharesMemory } = workerData as WorkerData;
const arena = sharesMemory ? new Arena() : undefined;

async function outcomeOf(call: Call): Promise<Outcome> {
  try {
    if (!call.continues) arena?.reclaim();
    return { result: await runHere(call) };
  } catch (thrown) {
    const error = Object.assign(new Error(messageOf(thrown)), { stack: (thrown as Error | undefined)?.stack });
    return { error, expected: thrown instanceof OnionskinError };
  }
}

if (arena) borrowFrom(arena);
observeStages(() => {
  if (Atomics.load(stopFlag, 0)) throw new Error("The call was cancelled.");
});
parentPort?.on(
  "message",
  async (call: unknown) => parentPort?.postMessage(pack(await outcomeOf(unpack(call) as Call))),
);
parentPort?.postMessage("ready");
