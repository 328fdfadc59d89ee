/** The work that can run on any thread. What goes in and what comes out must survive a structured clone. */
import type { Context } from "../compare/context.ts";
import type { Helper } from "../compare/helper.ts";
import type { ImageInput } from "../compare/inputs.ts";
import type { Settings } from "../compare/settings.ts";
import { errorMessage, OnionskinError } from "../errors.ts";
import { pack, unpack } from "./wire.ts";

/** What the thread that runs a task provides. */
export interface TaskContext extends Context {
  helper?: Helper;
}

/** A task that is given the context as its last argument, but no helper: other tasks keep the other cores busy. */
function withContext<Input, Result>(
  run: (input: Input, context: Context) => Result,
): (context: TaskContext, input: Input) => Result {
  return ({ allocator, checkpoint }, input) => run(input, { allocator, checkpoint });
}

function withoutContext<Args extends unknown[], Result>(
  run: (...args: Args) => Result,
): (context: TaskContext, ...args: Args) => Result {
  return (_, ...args) => run(...args);
}

/** Each task's module is loaded by the thread that runs it, when it first does. */
const TASKS = {
  compare: async () => {
    const { runPipeline } = await import("../compare/pipeline.ts");
    return async (context: TaskContext, source: ImageInput, target: ImageInput, settings: Settings) =>
      (await runPipeline(source, target, settings, context)).result;
  },
  loadImage: async () => {
    const { loadImage } = await import("../compare/inputs.ts");
    return ({ allocator }: TaskContext, input: ImageInput, name: string) => loadImage(input, name, { allocator });
  },
  countPixels: async () => withContext((await import("../compare/count.ts")).countPixels),
  drawBands: async () => withoutContext((await import("../render/bands.ts")).drawBands),
  reviewSnapshot: async () => withContext((await import("../review/review_snapshot.ts")).reviewSnapshot),
  showSnapshot: async () => withoutContext((await import("../report/snapshot_pictures.ts")).showSnapshot),
};

export type TaskName = keyof typeof TASKS;

type Task<Name extends TaskName> = Awaited<ReturnType<typeof TASKS[Name]>>;
export type TaskArguments<Name extends TaskName> = Parameters<Task<Name>> extends [unknown, ...infer Args] ? Args
  : never;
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
export async function runHere({ name, args }: Call, context: TaskContext): Promise<unknown> {
  const task = (loaded[name] ??= await TASKS[name]()) as (...args: unknown[]) => unknown;
  return await task(context, ...args);
}

/** Runs a task for another thread, and returns the message that answers it. */
export async function answer(call: Call, context: TaskContext): Promise<unknown> {
  try {
    return pack({ result: await runHere(call, context) } satisfies Outcome);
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
