import { setTimeout as sleep } from "node:timers/promises";

/** What `work` gives, or undefined if the time is up first. The timer runs here, because a test may stop the page's. */
export async function unlessLate<T>(ms: number, work: Promise<T>): Promise<{ value: T } | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([work.then((value) => ({ value })), sleep(ms, undefined, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
}
