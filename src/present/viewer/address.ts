/** The page's address and its history. */

export interface Address {
  /** The name that the address ends in, or "". */
  read(): string;
  /** Gives a hash a place in the history, or with `replace`, puts it in the place of the last. */
  write(hash: string, replace?: boolean): void;
}

/** `onChange` is called when the address changes from outside, as by Back. */
export function createAddress(onChange: () => void): Address {
  /**
   * Chromium ignores a page that calls its history 200 times in 10 s, and Safari allows half of that. So past a burst,
   * as under a held key, only the latest hash is written, four times a second.
   */
  const BURST = 40, WINDOW_MS = 10_000, PAUSE_MS = 250;
  let calls: number[] = [], waiting: (() => void) | undefined;

  function write(hash: string, replace: boolean = false): void {
    const call = (): void => {
      calls.push(performance.now());
      history[replace ? "replaceState" : "pushState"](null, "", hash);
    };
    calls = calls.filter((time) => performance.now() - time < WINDOW_MS);
    if (!waiting && calls.length < BURST) return call();
    if (!waiting) setTimeout(flush, PAUSE_MS);
    waiting = call;
  }

  function flush(): void {
    waiting?.();
    waiting = undefined;
  }

  function read(): string {
    const text = location.hash.slice(1);
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  addEventListener("hashchange", () => {
    waiting = undefined;
    onChange();
  });
  return { read, write };
}
