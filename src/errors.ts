import { oneLine } from "./text.ts";

/**
 * A failure that the caller can put right: a bad file, argument or permission. Its message names what failed, the
 * cause and the next step. Any other error is a bug in onionskin.
 */
export class OnionskinError extends Error {
  /** Tells this error from others where `instanceof` cannot. */
  override name = "OnionskinError";
}

/** What `work` returns, or undefined if its input is at fault. A bug is still thrown. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OnionskinError) return undefined;
    throw error;
  }
}

/** The message of anything thrown. */
export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system code of a failed file operation, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** How V8 and Node say that an array, or a worker's heap, cannot be had. */
const OUT_OF_MEMORY = /allocation failed|failed to allocate|out of memory/i;

export function isOutOfMemory(error: unknown): boolean {
  return !(error instanceof OnionskinError) && OUT_OF_MEMORY.test(errorMessage(error));
}

/** Running out of memory is no bug, so it gets advice. Any other error passes through. */
export function explained(error: unknown): unknown {
  if (!isOutOfMemory(error)) return error;
  return new OnionskinError(
    "onionskin ran out of memory. Compare the pictures in parts or at a lower scale, or allow it more memory.",
    { cause: error },
  );
}

const SHOWN_START = 80, SHOWN_END = 120;

/** A path for a message: one line, with the middle of a long one left out. What is given as a path can be anything. */
export function shownPath(path: string): string {
  const isLong = path.length > SHOWN_START + SHOWN_END;
  return oneLine(isLong ? `${path.slice(0, SHOWN_START)}…${path.slice(-SHOWN_END)}` : path);
}

const FILE_CAUSES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path",
  ENOTDIR: "part of the path is a file, not a folder. Check the path",
  EISDIR: "it is a folder. Give the path of a file",
  EEXIST: "a file is in the way. Move it, or choose another place",
  ELOOP: "its links form a loop. Check the path",
  ENAMETOOLONG: "the name is too long. Check the path",
  EACCES: "permission is denied. Check its owner and mode",
  EPERM: "permission is denied. Check its owner and mode",
  EROFS: "the disk is read-only. Choose a folder that can be written",
  ENOSPC: "the disk is full. Free some space, or choose another folder",
};

/** Puts a failed file operation into words: the path, the cause and what to do about it. */
export function fileError(action: "read" | "write", path: string, error: unknown): OnionskinError {
  if (error instanceof OnionskinError) return error;
  const flag = /--allow-[a-z]+/.exec(errorMessage(error))?.[0];
  const cause = flag
    ? `the sandbox does not allow it. Add this path or its folder to Deno's ${flag} flag`
    : FILE_CAUSES[errorCode(error) ?? ""] ?? oneLine(errorMessage(error), 120);
  return new OnionskinError(`Cannot ${action} ${shownPath(path)}: ${cause}.`, { cause: error });
}
