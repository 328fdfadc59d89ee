/** The frames of a page, held still with it. One that navigates, goes or hangs is left to its pixels. */
import { findFrames } from "./in_page_frames.ts";
import { countRequests } from "./in_page_scroll.ts";
import { awaitAssets, preparePage, releasePage, restorePage } from "./in_page_state.ts";
import { type CapturableFrame, inPage, inTurn, STATE, step } from "./page.ts";
import { unlessLate } from "./time_limit.ts";

const FRAME_WAIT_MS = 5000;

/** Playwright's and Puppeteer's handle of an element. */
export interface FrameHandle {
  contentFrame(): Promise<CapturableFrame | null>;
  dispose(): Promise<void>;
}

export class RecordedFrame {
  /** In the order of its own state's frames. */
  children: RecordedFrame[] = [];
  #realm?: CapturableFrame;
  #hasFailed = false;

  /** The frames that are drawn in a page or a frame, but for those that `masks` cover. */
  static async allIn(parent: CapturableFrame, masks: string[]): Promise<RecordedFrame[]> {
    const frames = Array.from({ length: await inPage(parent, findFrames, masks) }, () => new RecordedFrame());
    await Promise.all(frames.map((frame, index) => frame.#guarded(frame.#open(parent, index), FRAME_WAIT_MS)));
    await Promise.all(frames.map(async (frame) => {
      // A picture that never comes is no reason to give the frame up.
      await frame.run((realm) => unlessLate(FRAME_WAIT_MS / 2, inPage(realm, awaitAssets)));
      if (!frame.#hasFailed) frame.children = await RecordedFrame.allIn(frame.#realm!, []).catch(() => []);
    }));
    return frames;
  }

  async #open(parent: CapturableFrame, index: number): Promise<void> {
    const handle = await parent.evaluateHandle!(`${STATE}.frames[${index}]`) as FrameHandle;
    this.#realm = (await handle.contentFrame().finally(() => handle.dispose()))!;
    await inTurn(this.#realm, step(preparePage, { ignored: [], masks: [], stabilize: true }), step(countRequests));
  }

  async #guarded<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
    const outcome = await unlessLate(ms, work).catch(() => undefined);
    this.#hasFailed ||= !outcome;
    return outcome?.value;
  }

  /** Undefined if the frame fails, now or earlier. */
  async run<T>(work: (realm: CapturableFrame) => Promise<T>, ms: number = 2 * FRAME_WAIT_MS): Promise<T | undefined> {
    return this.#hasFailed ? undefined : await this.#guarded(work(this.#realm!), ms);
  }

  /** It, and all the frames within it. */
  all(): RecordedFrame[] {
    return [this, ...this.children.flatMap((child) => child.all())];
  }

  /** Puts the frame back as it was. One that has failed is not waited for. */
  async release(): Promise<void> {
    const released = this.#realm && inTurn(this.#realm, step(restorePage), step(releasePage)).catch(() => {});
    await this.run(async () => await released);
  }
}
