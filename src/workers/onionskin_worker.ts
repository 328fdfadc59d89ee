/** What a worker runs. It has the project's name because a program that bundles us may have a `worker.js` of its own. */
import { clearTimeout, setTimeout } from "node:timers";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { observeStages } from "../compare/timing.ts";
import { borrowFrom } from "../image/buffer_pool.ts";
import { Arena } from "./arena.ts";
import { collectGarbage, countCall, promptCollection } from "./garbage.ts";
import { awaitHelper } from "./helper.ts";
import { answer, type Call } from "./tasks.ts";
import type { WorkerData } from "./thread.ts";
import { unpack } from "./wire.ts";

/** An agent pauses between calls, so a server keeps the last call's memory for this long. */
const HOLD_MS = 60_000;

const { role, stopFlag } = workerData as WorkerData;
const arena = role.name === "alone" ? undefined : new Arena();
let holding: ReturnType<typeof setTimeout> | undefined;

async function answerIn(arena: Arena, call: Call): Promise<unknown> {
  clearTimeout(holding);
  if (!call.continues) arena.reclaim();
  const reply = await answer(call);
  if (!call.continues) countCall(promptCollection);
  holding = setTimeout(() => {
    arena.clear();
    collectGarbage();
  }, HOLD_MS);
  return reply;
}

function serve(port: MessagePort): void {
  let turn = Promise.resolve();
  port.on("message", (message: unknown) => {
    const call = unpack(message) as Call;
    turn = turn.then(async () => port.postMessage(await (arena ? answerIn(arena, call) : answer(call))));
  });
  port.postMessage("ready");
}

if (arena) borrowFrom(arena);
observeStages(() => {
  if (Atomics.load(stopFlag, 0)) throw new Error("The call was cancelled.");
});
if (role.name === "lead") awaitHelper(role.port);
if (role.name === "helper") serve(role.port);
if (parentPort) serve(parentPort);
