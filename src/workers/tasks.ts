/** The work that can run on any thread. What goes in and what comes out must survive a structured clone. */
import { errorMessage, OnionskinError } from "../errors.ts";
import { pack, unpack } from "./wire.ts";

/** Each task's module is loaded by the thread that runs it, when it first does. */
const TASKS = {
  compare: () => import("./helper.ts").then((module) => module.runComparison),
  loadImage: () => import("../compare/inputs.ts").then((module) => module.loadImage),
  countPixels: () => import("../compare/count.ts").then((module) => module.countPixels),
  drawBands: () => import("../render/bands.ts").then((module) => module.drawBands),
  reviewSnapshot: () => import("../review/review_snapshot.ts").then((module) => module.reviewSnapshot),
  showSnapshot: () => import("../review/snapshot_pictures.ts").then((module) => module.showSnapshot),
};

export type TaskName = keyof typeof TASKS;

type Task<Name extends TaskName> = Awaited<ReturnType<typeof TASKS[Name]>>;
export type TaskArguments<Name extends TaskName> = Parameters<Task<Name>>;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

export interface Call {
  name: TaskName;
  args: unknown[];
  /** It is a further stage of the last call, whose memory is therefore still in use. */
  continues?: boolean;
}

/** A clone keeps an error's message and stack but not its class, so `expected` stands for `OnionskinError`. */
type Outcome = { result: unknown } | { error: Error; expected: boolean };

/** Under Deno, even importing a module that is loaded takes a turn of the event loop. */
const loaded: Partial<Record<TaskName, unknown>> = {};

/** Runs a task on the calling thread. */
export async function runHere({ name, args }: Call): Promise<unknown> {
  const task = (loaded[name] ??= await TASKS[name]()) as (...args: unknown[]) => unknown;
  return await task(...args);
}

/** Runs a task for another thread, and returns the message that answers it. */
export async function answer(call: Call): Promise<unknown> {
  try {
    return pack({ result: await runHere(call) } satisfies Outcome);
  } catch (thrown) {
    const error = Object.assign(new Error(errorMessage(thrown)), { stack: (thrown as Error | undefined)?.stack });
    return { error, expected: thrown instanceof OnionskinError } satisfies Outcome;
  }
}

/** The result in such a message. If it holds an error, that is thrown. */
export function unwrapReply(message: unknown): unknown {
  const outcome = unpack(message) as Outcome;
  if ("result" in outcome) return outcome.result;
  throw outcome.expected ? new OnionskinError(outcome.error.message) : outcome.error;
}
