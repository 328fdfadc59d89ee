/** What a worker runs. It has the project's name because a program that bundles us may have a `worker.js` of its own. */
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { withBufferPool } from "../image/buffer_pool.ts";
import { Arena } from "./arena.ts";
import { HelperLink } from "./helper_link.ts";
import { answer, type Call } from "./tasks.ts";
import type { WorkerData } from "./thread.ts";
import { unpack } from "./wire.ts";

const { role, stopFlag } = workerData as WorkerData;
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

function serve(port: MessagePort): void {
  let turn = Promise.resolve();
  port.on("message", (message: unknown) => {
    const call = unpack(message) as Call;
    turn = turn.then(async () => port.postMessage(await run(call)));
  });
  port.postMessage("ready");
}

if (role.name === "helper") serve(role.port);
if (parentPort) serve(parentPort);
