import { OnionskinError } from "../errors.ts";

/** Settles as `work` does, or fails with `message` when the time is up. It does not stop the work. */
export function withinTime<T>(seconds: number, work: Promise<T>, message: string | (() => string)): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new OnionskinError(typeof message === "string" ? message : message())),
      seconds * 1000,
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
