import { setTimeout as sleep } from "node:timers/promises";

/** Seconds past the deadline: until which a survey looks for things, a last draft may be confirmed, and the call may last. */
export const SURVEY_GRACE = 6, CONFIRM_GRACE = 11, GRACE = 14;

/** One call's time. */
export class Clock {
  /** Whether any work was cut short. */
  ranOut: boolean = false;
  readonly #deadline: number;

  constructor(seconds: number) {
    this.#deadline = performance.now() + 1000 * seconds;
  }

  secondsLeft(grace: number): number {
    return Math.max(0, grace + (this.#deadline - performance.now()) / 1000);
  }

  /** Asked before more work is begun. */
  hasTime(grace: number = 0): boolean {
    return this.secondsLeft(grace) > 0 || !(this.ranOut = true);
  }

  /** A `hasTime` for work that may take only a share of what is left. */
  allot(share: number): () => boolean {
    const kept = (1 - share) * this.secondsLeft(0);
    return () => this.hasTime(-kept);
  }

  /** What some work gives, or undefined if the time to confirm a draft is up first. */
  confirming<Result>(work: Promise<Result>): Promise<Result | undefined> {
    const late = sleep(1000 * this.secondsLeft(CONFIRM_GRACE), undefined, { ref: false });
    work.catch(() => {});
    return Promise.race([work, late.then(() => void this.hasTime())]);
  }
}
