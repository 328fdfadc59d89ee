/** What a worker runs. It has the project's name because a program that bundles us may have a `worker.js` of its own. */
import { clearTimeout, setTimeout } from "node:timers";
import { parentPort, workerData } from "node:worker_threads";
// Every task compares or decodes, so a worker that has said "ready" should have that code at hand.
import "../compare/run_helped.ts";
import { observeStages } from "../compare/timing.ts";
import { messageOf, OnionskinError } from "../errors.ts";
import { borrowFrom } from "../image/spare.ts";
import { Arena } from "./arena.ts";
import { collectGarbage, countCall, promptCollection } from "./garbage.ts";
import { type Call, type Outcome, runHere } from "./tasks.ts";
import type { WorkerData } from "./thread.ts";
import { pack, unpack } from "./wire.ts";

/** An agent pauses between calls, so a server keeps the last call's memory for this long. */
const HOLD_MS = 60_000;

const { stopFlag, sharesMemory } = workerData as WorkerData;
const arena = sharesMemory ? new Arena() : undefined;
let holding: ReturnType<typeof setTimeout> | undefined;

async function outcomeOf(call: Call): Promise<Outcome> {
  try {
    return { result: await runHere(call) };
  } catch (thrown) {
    const error = Object.assign(new Error(messageOf(thrown)), { stack: (thrown as Error | undefined)?.stack });
    return { error, expected: thrown instanceof OnionskinError };
  }
}

async function outcomeIn(arena: Arena, call: Call): Promise<Outcome> {
  clearTimeout(holding);
  if (!call.continues) arena.reclaim();
  const outcome = await outcomeOf(call);
  if (!call.continues) countCall(promptCollection);
  holding = setTimeout(() => {
    arena.clear();
    collectGarbage();
  }, HOLD_MS);
  return outcome;
}

if (arena) borrowFrom(arena);
observeStages(() => {
  if (Atomics.load(stopFlag, 0)) throw new Error("The call was cancelled.");
});
parentPort?.on("message", async (message: unknown) => {
  const call = unpack(message) as Call;
  parentPort?.postMessage(pack(await (arena ? outcomeIn(arena, call) : outcomeOf(call))));
});
parentPort?.postMessage("ready");
