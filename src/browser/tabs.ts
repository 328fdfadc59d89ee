/** The few pages in which a run's visits take turns. */
import type { Browser } from "./browser.ts";
import type { Page, PageOptions } from "./page.ts";
import { applyStorageState, type StorageState } from "./storage_state.ts";
import { withinTime } from "./time_limit.ts";

/** Enough that some pages wait for their servers while others are drawn. */
const TABS = 4;
/** A page that takes longer to leave is closed. */
const RESET_SECONDS = 5;

export class Tabs {
  readonly #browser: Browser;
  readonly #storage?: StorageState;
  readonly #stop?: AbortSignal;
  /** A free tab is a page that has been used, or nothing yet. */
  readonly #free: (Page | undefined)[] = Array(TABS).fill(undefined);
  readonly #waiting: ((page: Page | undefined) => void)[] = [];

  /** `stop` closes the pages that are in use, and refuses any further use. */
  constructor(browser: Browser, storage?: StorageState, stop?: AbortSignal) {
    this.#browser = browser;
    this.#storage = storage;
    this.#stop = stop;
  }

  async #prepare(used: Page | undefined, options: PageOptions): Promise<Page> {
    if (used) {
      try {
        await withinTime(RESET_SECONDS, used.reset().then(() => used.emulate(options)), "the page hangs");
        return used;
      } catch {
        await used.close();
      }
    }
    return await this.#browser.newPage(options);
  }

  /** Runs `work` on a blank page that remembers no earlier visit. If it fails, the page is closed. */
  async use<T>(options: PageOptions, work: (page: Page) => Promise<T>): Promise<T> {
    const used = this.#free.length > 0
      ? this.#free.pop()
      : await new Promise<Page | undefined>((resolve) => this.#waiting.push(resolve));
    let page: Page | undefined;
    const close = (): unknown => page?.close();
    this.#stop?.addEventListener("abort", close);
    try {
      this.#stop?.throwIfAborted();
      page = await this.#prepare(used, options);
      this.#stop?.throwIfAborted();
      if (this.#storage) await applyStorageState(page, this.#storage);
      return await work(page);
    } catch (error) {
      await page?.close();
      page = undefined;
      throw error;
    } finally {
      this.#stop?.removeEventListener("abort", close);
      const next = this.#waiting.shift();
      if (next) next(page);
      else this.#free.push(page);
    }
  }
}
