/**
 * Code that runs in the page before its own, so that it draws the same on every run. It is sent there as its own source,
 * so it may use nothing from outside its body.
 */

/**
 * Seeds `Math.random`, and gives the page a clock that depends on nothing but its own code. Timers and frames run, and
 * the time in each callback is the time at which it was asked for plus its delay. Everywhere else it is `date`. So an
 * animation or a debounce sees time pass, as it would not on a stopped clock, and what is printed never varies.
 */
export function freezeWorld(date: number, isSaidReady: boolean): void {
  const FRAME_MS = 1000 / 60;
  /** Where a chain of frames ends, and a chain of timers. Both are longer than any entrance. */
  const [LAST_FRAME, LAST_TIMER_MS] = [300, 5000];
  /** After so many frames a chain slows down, so that it is still short of its end when a slow page is ready. */
  const [LIVE_FRAMES, SLOW_FRAME_MS] = [120, 250];
  /**
   * A timer this long is left to itself, and its callback sees no time pass. Where something else says when the page is
   * ready, that goes for all but an animation's: a longer one may take away what was waited for.
   */
  const LONG_TIMER_MS = isSaidReady ? 1000 : LAST_TIMER_MS + 1;
  /** A loop that reads the time so often is waiting for it to pass. */
  const BUSY_READS = 100_000;
  const SETTLE_WAIT_MS = 5000;

  // Scripts load and run in no fixed order, so each has a series of its own. All start alike, as a build renames them.
  const seeds = new Map<string | undefined, number>();
  Math.random = () => {
    const script = /\w+:\/\/\S+?(?=:\d+:\d+)/.exec(new Error().stack ?? "")?.[0];
    // Mulberry32.
    let bits = (seeds.get(script) ?? 0x2f6e2b1) + 0x6d2b79f5 | 0;
    seeds.set(script, bits);
    bits = Math.imul(bits ^ bits >>> 15, bits | 1);
    bits ^= bits + Math.imul(bits ^ bits >>> 7, bits | 61);
    return ((bits ^ bits >>> 14) >>> 0) / 2 ** 32;
  };

  /** The frames and the timers' delays that led to the code that is running. */
  type Moment = { frames: number; timers: number };
  const START: Moment = { frames: 0, timers: 0 };
  const RealDate = Date, realNow = Date.now, { setTimeout, setInterval, clearTimeout, requestAnimationFrame } = window;
  let moment = START, reads = 0, busySince = 0;
  const elapsed = (): number => {
    if (reads++ === 0) Promise.resolve().then(() => reads = 0);
    if (reads === BUSY_READS) busySince = realNow();
    const waited = reads > BUSY_READS ? realNow() - busySince : 0;
    return moment.frames * FRAME_MS + Math.min(moment.timers, LAST_TIMER_MS) + waited;
  };
  const runAt = (when: Moment, work: () => void): void => {
    moment = when;
    try {
      work();
    } finally {
      // What awaits the callback's promise runs some microtasks later, and is still of that moment.
      (async () => {
        for (let turn = 0; turn < 16; turn++) await undefined;
        if (moment === when) moment = START;
      })();
    }
  };

  const now = RealDate.now = (): number => date + Math.floor(elapsed());
  // Code often takes a time of 0 for none.
  performance.now = () => 1000 + elapsed();
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    apply: () => String(new RealDate(now())),
  });
  const formats = Intl.DateTimeFormat.prototype, { formatToParts } = formats;
  const formatOf = Object.getOwnPropertyDescriptor(formats, "format")!.get!;
  Object.defineProperty(formats, "format", {
    get(): (when?: unknown) => string {
      const format = formatOf.call(this);
      return (when = now()) => format(when);
    },
  });
  formats.formatToParts = function (when = now()): Intl.DateTimeFormatPart[] {
    return formatToParts.call(this, when);
  };
  const temporal = Reflect.get(globalThis, "Temporal");
  if (temporal) {
    const instant = (): Temporal.Instant => temporal.Instant.fromEpochMilliseconds(now());
    const zoned = (zone = temporal.Now.timeZoneId()): Temporal.ZonedDateTime => instant().toZonedDateTimeISO(zone);
    Object.assign(temporal.Now, {
      instant,
      zonedDateTimeISO: zoned,
      plainDateTimeISO: (zone?: string) => zoned(zone).toPlainDateTime(),
      plainDateISO: (zone?: string) => zoned(zone).toPlainDate(),
      plainTimeISO: (zone?: string) => zoned(zone).toPlainTime(),
    });
  }
  // The browser judges a cookie by the real date, on which one that is set for "next week" has long expired.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie")!;
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text: unknown): void {
      const shift = (when: string): string => new RealDate(RealDate.parse(when) - date + realNow()).toUTCString();
      cookie.set!.call(this, String(text).replace(/(?<=;\s*expires=)[^;]+/i, shift));
    },
  });

  interface Task {
    when: Moment;
    isFrame: boolean;
    work(): void;
    /** For an interval. */
    period?: number;
    /** The page has been settled, and only that runs it now. */
    isHeld?: boolean;
  }
  /** Timers by their ids, and frames by theirs, negated. */
  const tasks = new Map<number, Task>();
  const run = (key: number): void => {
    const task = tasks.get(key)!, { when, period } = task;
    if (period) task.when = { ...when, timers: when.timers + period };
    else tasks.delete(key);
    runAt(when, task.work);
  };
  const runIfDue = (key: number): void => void (tasks.has(key) && !tasks.get(key)!.isHeld && run(key));
  let isSettling = false, lastFrameId = 0;

  const timer =
    (native: Window["setTimeout"], repeats: boolean) =>
    (handler: TimerHandler, delay?: number, ...args: unknown[]): number => {
      if (typeof handler !== "function" || Number(delay) >= LONG_TIMER_MS) return native(handler, delay, ...args);
      const id: number = native(() => runIfDue(id), delay), step = Math.max(Number(delay) || 0, 4);
      const when = { ...moment, timers: moment.timers + step }, work = (): void => handler.apply(window, args);
      tasks.set(id, { when, work, isFrame: false, period: repeats ? step : undefined, isHeld: isSettling });
      return id;
    };
  const clear = (id?: number): void => {
    if (id! > 0) tasks.delete(Number(id));
    clearTimeout(id);
  };
  Object.assign(window, {
    setTimeout: timer(setTimeout, false),
    setInterval: timer(setInterval, true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame(callback: FrameRequestCallback): number {
      const key = -++lastFrameId, when = { ...moment, frames: moment.frames + 1 };
      tasks.set(key, { when, work: () => callback(performance.now()), isFrame: true, isHeld: isSettling });
      if (when.frames > LIVE_FRAMES) setTimeout(() => runIfDue(key), SLOW_FRAME_MS);
      else requestAnimationFrame(() => runIfDue(key));
      return -key;
    },
    cancelAnimationFrame: (id: number): void => void (id > 0 && tasks.delete(-id)),
  });

  // React renders in a message to itself, and an animation that goes by way of its state is one chain all the same.
  const channel = new MessageChannel(), ports = MessagePort.prototype, { postMessage } = ports;
  const onmessage = Object.getOwnPropertyDescriptor(ports, "onmessage")!;
  let posted = START;
  ports.postMessage = function (...args: unknown[]): void {
    posted = moment;
    Reflect.apply(postMessage, this, args);
  };
  Object.defineProperty(ports, "onmessage", {
    ...onmessage,
    set(listener: MessagePort["onmessage"]): void {
      onmessage.set!.call(
        this,
        listener && ((event: MessageEvent) => {
          const when = posted;
          posted = START;
          runAt(when, () => listener.call(this, event));
        }),
      );
    },
  });
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      onmessage.set!.call(channel.port1, resolve);
      postMessage.call(channel.port2, null);
    });

  // Runs every chain to its end at once. An endless one is then held at the same frame on every run.
  Reflect.set(globalThis, Symbol.for("onionskin.settle"), async (): Promise<void> => {
    isSettling = true;
    for (const task of tasks.values()) task.isHeld = true;
    const timeOf = ({ when }: Task): number => when.frames * FRAME_MS + when.timers;
    for (const deadline = realNow() + SETTLE_WAIT_MS; realNow() < deadline;) {
      const [next] = [...tasks].filter(([, { when, isFrame }]) =>
        isFrame ? when.frames <= LAST_FRAME : when.timers <= LAST_TIMER_MS
      )
        .sort(([, a], [, b]) => timeOf(a) - timeOf(b));
      if (!next) break;
      try {
        run(next[0]);
      } catch (error) {
        reportError(error);
      }
      // One for what the callback has posted, and one for what that has.
      await nextTask();
      await nextTask();
    }
    // What is left of a chain that is too heavy to end stays where it is.
    tasks.clear();
    isSettling = false;
  });
}
