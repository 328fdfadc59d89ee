/** One tab. */
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { checkSize } from "../../codecs/format.ts";
import type { FrameHandle } from "../capture/frames.ts";
import type { CapturableBrowser, CapturablePage, DevToolsSession } from "../capture/page.ts";
import { OnionskinError } from "../errors.ts";
import { type Box, contains } from "../image/box.ts";
import { type Access, allowsUrl, refusal } from "./access.ts";
import type { Connection, Session } from "./devtools.ts";
import { PageActivity, type PageResponse, type PendingRequest } from "./page_activity.ts";
import { Realm } from "./realm.ts";

/** What a page needs of its browser. */
interface PageOwner extends CapturableBrowser {
  readonly connection: Connection;
  readonly access?: Access;
}

export interface PageOptions {
  /** In CSS pixels. */
  viewport: { width: number; height: number };
  /** Device pixels for each CSS pixel; 1 by default. */
  scale?: number;
  /** Light by default, whatever the system's is. */
  colorScheme?: "light" | "dark";
}

/** A page that did not load. The message is a clause, which the caller puts after the page's name. */
export class LoadError extends OnionskinError {
  readonly response: PageResponse;
  readonly isDownload: boolean;

  constructor(message: string, response: PageResponse, isDownload: boolean = false) {
    super(message);
    this.response = response;
    this.isDownload = isDownload;
  }
}

/** A page is idle when it has loaded and has had no request under way for this long. */
const QUIET_MS = 250;
/** After so long, polls and streams no longer keep a page from being idle. */
export const IDLE_SECONDS = 5;
const POLL_MS = 25;
const MAX_RELOADS = 3;

export class Page implements CapturablePage {
  /** For the protocol's own commands and events. */
  readonly session: Session;
  readonly #browser: PageOwner;
  readonly #contextId: string;
  readonly #activity: PageActivity;
  /** The scripts that the next visit starts with. */
  readonly #firstScripts: object[] = [];
  /** Those that each document starts with, until the page is reset. */
  readonly #lastingScripts: object[] = [];
  /** The sources of those that are for frames too. */
  readonly #frameScripts: string[] = [];
  readonly #frameSessions = new Map<string, Session>();
  readonly #realm: Realm;

  private constructor(browser: PageOwner, session: Session, contextId: string, targetId: string) {
    this.session = session;
    this.#browser = browser;
    this.#contextId = contextId;
    this.#activity = new PageActivity(session, targetId);
    this.#realm = new Realm(session, this.#frameSessions);
    session.on("Inspector.targetCrashed", () => session.end(new OnionskinError("the page crashed")));
    session.on<{ type: string }>("Page.javascriptDialogOpening", ({ type }) => {
      session.send("Page.handleJavaScriptDialog", { accept: type === "beforeunload" }).catch(() => {});
    });
  }

  static async open(browser: PageOwner, options: PageOptions): Promise<Page> {
    const { connection } = browser, { root } = connection;
    const context = await root.send<{ browserContextId: string }>("Target.createBrowserContext");
    const [{ targetId }] = await Promise.all([
      root.send<{ targetId: string }>("Target.createTarget", { url: "about:blank", ...context }),
      root.send("Browser.setDownloadBehavior", { behavior: "deny", ...context }),
    ]);
    const session = await connection.attach(targetId);
    const page = new Page(browser, session, context.browserContextId, targetId);
    await Promise.all([
      page.#follow(session),
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      page.emulate(options),
    ]);
    return page;
  }

  /** Turns a session's events on. Each frame under it that gets a process of its own waits until the same is done there. */
  async #follow(session: Session): Promise<void> {
    session.on<{ sessionId: string; targetInfo: { targetId: string; type: string } }>(
      "Target.attachedToTarget",
      ({ sessionId, targetInfo: { targetId, type } }) => {
        const inner = this.#browser.connection.open(sessionId), steps: Promise<unknown>[] = [];
        if (type === "iframe") {
          this.#frameSessions.set(targetId, inner);
          this.#activity.watch(inner);
          steps.push(this.#follow(inner), ...this.#frameScripts.map((source) => addScript(inner, source)));
        }
        // It may have gone already.
        Promise.allSettled([...steps, inner.send("Runtime.runIfWaitingForDebugger")]);
      },
    );
    await Promise.all([
      session.send("Page.enable"),
      session.send("Network.enable"),
      session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
    ]);
  }

  async emulate({ viewport, scale = 1, colorScheme = "light" }: PageOptions): Promise<void> {
    const { width, height } = viewport;
    const metrics = {
      width,
      height,
      screenWidth: width,
      screenHeight: height,
      deviceScaleFactor: scale,
      mobile: false,
    };
    const features = [
      { name: "prefers-color-scheme", value: colorScheme },
      { name: "prefers-reduced-motion", value: "no-preference" },
    ];
    await Promise.all([
      this.session.send("Emulation.setDeviceMetricsOverride", metrics),
      this.session.send("Emulation.setEmulatedMedia", { features }),
    ]);
  }

  /** Checks `condition` until it holds. Only the page's end stops this, so callers set a time limit. */
  async until(condition: () => boolean | Promise<boolean>): Promise<void> {
    while (!await condition()) await this.session.whileOpen(sleep(POLL_MS));
  }

  /** Opens a URL, and resolves when its HTML is parsed. It throws a `LoadError` for a status of 400 or more. */
  async goto(url: URL): Promise<PageResponse> {
    const activity = this.#activity;
    if (!allowsUrl(this.#browser.access, url)) throw new LoadError(refusal(url), { url: url.href });
    const { errorText, isDownload } = await this.session.send<{ errorText?: string; isDownload?: boolean }>(
      "Page.navigate",
      { url: url.href },
    );
    if (isDownload) throw new LoadError("it is a download, not a page", activity.response, true);
    if (errorText) activity.response.error = errorText;
    await this.parsed();
    await this.#removeScripts(this.#firstScripts);
    return this.response();
  }

  /** Resolves when the document that is on its way has been parsed, or has failed. */
  parsed(): Promise<void> {
    const activity = this.#activity;
    return this.until(() => activity.stage !== "navigating" || activity.response.error !== undefined);
  }

  /** Runs `work` again if it fails because the page went on to another document, as on a development server's reload. */
  async despiteReloads<T>(work: () => Promise<T>): Promise<T> {
    const activity = this.#activity;
    for (let tries = 0; tries < MAX_RELOADS; tries++) {
      const { navigations } = activity;
      try {
        return await work();
      } catch (error) {
        if (error instanceof OnionskinError || activity.navigations === navigations) throw error;
      }
    }
    throw new OnionskinError("it keeps reloading");
  }

  /** The text that the server sent for the present document. */
  async source(): Promise<string> {
    const activity = this.#activity;
    await this.until(() => activity.stage === "loaded");
    const { body, base64Encoded } = await this.session.send<{ body: string; base64Encoded: boolean }>(
      "Network.getResponseBody",
      { requestId: activity.documentRequest },
    );
    return base64Encoded ? Buffer.from(body, "base64").toString() : body;
  }

  /** Makes the page blank, and forgets its cookies and storage. That costs far less than a new one. */
  async reset(): Promise<void> {
    const { session } = this, activity = this.#activity;
    await this.#removeScripts(this.#lastingScripts);
    this.#frameScripts.length = 0;
    this.#frameSessions.clear();
    activity.stage = "navigating";
    await session.send("Page.navigate", { url: "about:blank" });
    await this.until(() => activity.stage === "loaded");
    await Promise.all([
      session.send("Network.clearBrowserCookies"),
      ...[...activity.origins].map((origin) =>
        session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" })
      ),
    ]);
    activity.origins.clear();
    await this.callFirst(clearTab);
  }

  /** The answer for the document that is shown now. A script may have gone on to one that fails, and then this throws. */
  response(): PageResponse {
    const { response } = this.#activity, { url, status = 0, error } = response;
    if (!allowsUrl(this.#browser.access, new URL(url))) {
      throw new LoadError(`it leads to ${url}, and ${refusal(new URL(url))}`, response);
    }
    if (status >= 400) throw new LoadError(`it answered ${status}`, response);
    if (error === "net::ERR_CONNECTION_REFUSED") {
      throw new LoadError("nothing listens there. Start its server", response);
    }
    if (error) throw new LoadError(`it did not load (${error})`, response);
    return response;
  }

  /** Grows with each frame, script, stylesheet or datum that the page asks for, polls aside. */
  get loads(): number {
    return this.#activity.loads;
  }

  /** Waits for the page to go idle, and returns the requests that keep it busy all the same. */
  async waitForIdle(seconds: number = IDLE_SECONDS): Promise<Pick<PendingRequest, "url" | "type">[]> {
    const activity = this.#activity, deadline = performance.now() + seconds * 1000;
    const isQuiet = (): boolean => {
      const now = performance.now(), isLate = now - activity.startedAt > IDLE_SECONDS * 1000;
      return activity.stage === "loaded" && now - (isLate ? activity.lastProgress : activity.lastChange) >= QUIET_MS &&
        [...activity.pending.values()].every(({ isEndless }) => isLate && isEndless);
    };
    let isIdle = false;
    await this.until(async () => {
      // A script that is still running may be about to make a request, and the page answers only after it.
      if (isQuiet()) isIdle = await this.evaluate("0").then(isQuiet, () => false);
      return isIdle || performance.now() > deadline;
    });
    if (isIdle || activity.pending.size > 0) return [...activity.pending.values()];
    return [{ url: (activity.lastRequest ?? activity.response).url, type: "Other" }];
  }

  /** Waits until an element that matches is drawn. */
  async waitFor(selector: string): Promise<void> {
    await this.until(async () => {
      const isDrawn = await this.call((selector) => {
        try {
          return [...document.querySelectorAll(selector)].some((element) => element.checkVisibility());
        } catch {
          return "invalid";
        }
      }, selector);
      if (isDrawn === "invalid") throw new OnionskinError(`${JSON.stringify(selector)} is not a valid CSS selector`);
      return isDrawn;
    });
  }

  /** The origins that the page asked for in vain, because they are not allowed. */
  refusedOrigins(): string[] {
    return [...this.#activity.origins].filter((origin) => !allowsUrl(this.#browser.access, new URL(origin))).sort();
  }

  evaluate(expression: string): Promise<unknown> {
    return this.#realm.evaluate(expression);
  }

  evaluateHandle(expression: string): Promise<FrameHandle> {
    return this.#realm.evaluateHandle(expression);
  }

  /** Runs a function in the page. It may use nothing from outside its body, and takes and returns JSON. */
  async call<Args extends unknown[], Result>(code: (...args: Args) => Result, ...args: Args): Promise<Awaited<Result>> {
    return await this.evaluate(callSource(code, ...args)) as Awaited<Result>;
  }

  /** Runs a function, as `call` does, before the scripts of the document that the next `goto` opens. */
  async callFirst<Args extends unknown[]>(code: (...args: Args) => void, ...args: Args): Promise<void> {
    this.#firstScripts.push(await this.#addScript(callSource(code, ...args)));
  }

  /** The same before the scripts of every document, until the page is reset. */
  async callAlwaysFirst(code: () => void): Promise<void> {
    this.#lastingScripts.push(await this.#addScript(callSource(code)));
  }

  /** The same in every frame too. */
  async callFirstEverywhere<Args extends unknown[]>(code: (...args: Args) => void, ...args: Args): Promise<void> {
    const source = callSource(code, ...args);
    this.#frameScripts.push(source);
    this.#lastingScripts.push(await addScript(this.session, source));
  }

  #addScript(source: string): Promise<object> {
    return addScript(this.session, `if (self === top) ${source}`);
  }

  async #removeScripts(scripts: object[]): Promise<void> {
    for (const script of scripts.splice(0)) {
      // A command that crosses a navigation is given to both documents, and the second finds no script.
      await this.session.send("Page.removeScriptToEvaluateOnNewDocument", script).catch(() => {});
    }
  }

  /** A PNG of the viewport, or of the whole page. `clip` is a part of the page, in CSS pixels, wherever it is scrolled. */
  async screenshot({ fullPage = false, clip }: { fullPage?: boolean; clip?: Box } = {}): Promise<Uint8Array> {
    const { page, view, scale } = await this.call(measurePage);
    const area = clip ?? (fullPage ? page : view);
    checkSize({ width: Math.ceil(area.width * scale), height: Math.ceil(area.height * scale) });
    const { data } = await this.session.send<{ data: string }>("Page.captureScreenshot", {
      format: "png",
      // The browser encodes on one thread for all its pages, which makes that the slowest step of a capture.
      optimizeForSpeed: true,
      clip: { ...area, scale: 1 },
      captureBeyondViewport: !contains(view, area),
    });
    return Buffer.from(data, "base64");
  }

  context(): { browser(): PageOwner; newCDPSession(): Promise<DevToolsSession> } {
    const shared: DevToolsSession = {
      send: (method, params) => this.session.send(method, params),
      detach: () => Promise.resolve(),
    };
    return { browser: () => this.#browser, newCDPSession: () => Promise.resolve(shared) };
  }

  /** Ends all that waits on the page, even one that hangs. */
  async close(): Promise<void> {
    this.session.end(new OnionskinError("the page was closed"));
    // If the browser has gone, so has the page.
    await this.#browser.connection.root.send("Target.disposeBrowserContext", { browserContextId: this.#contextId })
      .catch(() => {});
  }
}

function addScript(session: Session, source: string): Promise<object> {
  return session.send("Page.addScriptToEvaluateOnNewDocument", { source });
}

function callSource<Args extends unknown[]>(code: (...args: Args) => unknown, ...args: Args): string {
  // Bundlers that keep function names wrap inner functions in __name(), which the page does not have.
  return `((__name) => (${code})(...${JSON.stringify(args)}))((f) => f)`;
}

/** Runs in the page. */
function clearTab(): void {
  self.name = "";
  sessionStorage.clear();
}

/** Runs in the page. */
function measurePage(): { page: Box; view: Box; scale: number } {
  const roots = [document.documentElement, document.body ?? document.documentElement];
  const width = Math.max(innerWidth, ...roots.map((root) => root.scrollWidth));
  const height = Math.max(innerHeight, ...roots.map((root) => root.scrollHeight));
  return {
    page: { x: 0, y: 0, width, height },
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    scale: devicePixelRatio,
  };
}
