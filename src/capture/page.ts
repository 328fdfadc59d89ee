import type { PageState } from "./in_page_state.ts";

/** The part of a page or a frame that runs code. */
export interface CapturableFrame {
  /** Evaluates an expression in it. */
  evaluate(expression: string): Promise<unknown>;
  /** The same, for a handle whose `contentFrame()` leads into a frame. Without it, frames are seen only as pixels. */
  evaluateHandle?(expression: string): Promise<unknown>;
}

/** The part of a Playwright `Page` that a capture uses. */
export interface CapturablePage extends CapturableFrame {
  /** Takes a screenshot. */
  screenshot(
    options: {
      fullPage: boolean;
      type: "png";
      caret: "initial";
      clip?: { x: number; y: number; width: number; height: number };
    },
  ): Promise<Uint8Array>;
  /** Leads to the browser's name and version, and in Chromium to the developer tools. */
  context(): { browser(): CapturableBrowser | null; newCDPSession?(page: never): Promise<DevToolsSession> };
}

/** The part of a Playwright `Locator` that a capture uses. */
export interface CapturableLocator {
  /** The page that it is in. */
  page(): CapturablePage;
  /** Waits for its element to be shown. */
  waitFor(): Promise<void>;
  /** Where its element is, from the viewport's corner. */
  boundingBox(options?: { timeout: number }): Promise<{ x: number; y: number; width: number; height: number } | null>;
  /** A locator for each element that it matches. */
  all(): Promise<CapturableLocator[]>;
  /** Calls a function in the page, with the elements that it matches. */
  evaluateAll(code: (elements: never[], key: string) => boolean, key: string): Promise<boolean>;
}

/** The part of a Puppeteer `Page` that a capture uses. */
export interface PuppeteerPage extends CapturableFrame {
  /** Takes a screenshot. */
  screenshot(
    options: { type: "png"; fullPage?: boolean; clip?: { x: number; y: number; width: number; height: number } },
  ): Promise<Uint8Array>;
  /** The browser that it is in. */
  browser(): PuppeteerBrowser;
  /** In Chrome, opens the developer tools. */
  createCDPSession(): Promise<DevToolsSession>;
}

/** The part of a Puppeteer `Browser` that a capture uses. */
export interface PuppeteerBrowser {
  /** Its name and version. */
  version(): Promise<string>;
  /** In Chrome, leads to the developer tools. */
  target(): { createCDPSession(): Promise<DevToolsSession> };
}

/** The part of a Playwright `Browser` that a capture uses. */
export interface CapturableBrowser {
  /** Its version. */
  version(): string;
  /** Leads to its name. */
  browserType(): { name(): string };
  /** In Chromium, opens the developer tools. */
  newBrowserCDPSession?(): Promise<DevToolsSession>;
}

/** The part of a Playwright `CDPSession` that a capture uses. */
export interface DevToolsSession {
  /** Calls a method of the Chrome DevTools Protocol. */
  send(method: string, params?: object): Promise<unknown>;
  /** Ends the session. */
  detach(): Promise<void>;
}

export const STATE = 'globalThis[Symbol.for("onionskin")]';

/** A call of a self-contained function, to be made in the page. */
export interface PageCall<Result> {
  source: string;
  /** Never set: it only carries the type. */
  result?: Result;
}

export function step<Argument, Result>(
  code: (state: PageState, argument: Argument) => Result,
  argument?: Argument,
): PageCall<Awaited<Result>> {
  return { source: `(${code})(${STATE} ??= {}, ${JSON.stringify(argument)})` };
}

/** Runs steps in turn, in one round trip. Results cross as one JSON string, which is far quicker when large. */
export async function inTurn<Results extends unknown[]>(
  page: CapturableFrame,
  ...steps: { [At in keyof Results]: PageCall<Results[At]> }
): Promise<Results> {
  const calls = steps.map(({ source }) => `{ result: await ${source} }`).join();
  // Bundlers that keep function names wrap inner functions in __name(), which the page does not have.
  const json = await page.evaluate(`(async (__name) => JSON.stringify([${calls}]))((f) => f)`);
  return JSON.parse(json as string).map(({ result }: { result: unknown }) => result);
}

/** Runs a self-contained function in the page. */
export async function inPage<Argument, Result>(
  page: CapturableFrame,
  code: (state: PageState, argument: Argument) => Result,
  argument?: Argument,
): Promise<Awaited<Result>> {
  const [result] = await inTurn<[Awaited<Result>]>(page, step(code, argument));
  return result;
}
