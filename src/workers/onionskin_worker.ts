/** What a worker runs. It has the project's name because a program that bundles us may have a `worker.js` of its own. */
import { setTimeout } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { withBufferPool } from "../image/buffer_pool.ts";
import { Arena } from "./arena.ts";
import { HelperLink } from "./helper_link.ts";
import { answer, type Call } from "./tasks.ts";
import type { WorkerData } from "./thread.ts";
import { unpack } from "./wire.ts";

/** Time for the helper to start, and for a call that was sent along with `initialize` to come first. */
const WARM_UP_DELAY_MS = 100;

const { role, stopFlag, callFlag } = workerData as WorkerData;
const arena = role.name === "alone" ? undefined : new Arena();
const link = role.name === "lead" ? new HelperLink(role.port) : undefined;

function checkpoint(): void {
  if (Atomics.load(stopFlag, 0)) throw new Error("The call was cancelled.");
}

function run(call: Call): Promise<unknown> {
  if (!arena) return withBufferPool((allocator) => answer(call, { allocator, checkpoint }));
  if (!call.continues) arena.reset();
  const context = { allocator: arena, checkpoint };
  return link ? link.use((helper) => answer(call, { ...context, helper })) : answer(call, context);
}

/** Compiles the hot code, here and in the helper, until that is done or the first call comes. */
async function warmUp(): Promise<void> {
  if (role.name !== "lead" || !arena || !link) return;
  const giveWay = (): void => {
    checkpoint();
    if (Atomics.load(callFlag, 0)) throw new Error("A call is waiting.");
  };
  giveWay();
  for await (const exercise of (await import("./warm_up.ts")).exercises(giveWay)) {
    // An exercise may never reach the event loop, where the helper says that it has started.
    await sleep(0);
    giveWay();
    arena.reset();
    await link.use((helper) => exercise({ allocator: arena, checkpoint: giveWay, helper }));
  }
}

let turn = Promise.resolve();

function serve(port: MessagePort): void {
  port.on("message", (message: unknown) => {
    const call = unpack(message) as Call;
    turn = turn.then(async () => port.postMessage(await run(call)));
  });
  port.postMessage("ready");
}

arena?.prepare();
// Whatever ends the warm-up, calls are served.
if (link) setTimeout(() => turn = turn.then(warmUp).catch(() => {}), WARM_UP_DELAY_MS);
if (role.name === "helper") serve(role.port);
if (parentPort) serve(parentPort);
