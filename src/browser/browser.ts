/** A browser for the length of one job. */
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import type { CapturableBrowser, DevToolsSession } from "../capture/page.ts";
import { OnionskinError } from "../errors.ts";
import { type Access, allowsUrl, confiningFlags, isWebUrl, refusal } from "./access.ts";
import { startBrowser } from "./browser_process.ts";
import type { Connection } from "./devtools.ts";
import { Page, type PageOptions } from "./page.ts";
import { SERVED_PATTERN, ServedFolders } from "./served_folders.ts";
import { withinTime } from "./time_limit.ts";

/** Headers that are added to some requests. */
export interface ExtraHeaders {
  /** Those requests, as the protocol writes patterns. */
  patterns(): string[];
  /** All of a request's headers, or undefined to leave them. */
  headersFor(url: URL, own: Record<string, string>): Record<string, string> | undefined;
}

export interface BrowserOptions {
  /** The program; by default the one in `CHROME_PATH`, or in the system's usual place. */
  browserPath?: string;
  /** Set for an MCP client. */
  access?: Access;
  /** Chromium switches of onionskin's own, never a client's. */
  flags?: string[];
  /** Starts it without its sandbox, which it cannot have in many containers. */
  noSandbox?: boolean;
  credentials?: ExtraHeaders;
  /** Ends the browser. Whatever waits on it then fails with the signal's reason. */
  signal?: AbortSignal;
}

const START_SECONDS = 60;

export class Browser implements CapturableBrowser {
  readonly connection: Connection;
  readonly access?: Access;
  readonly files: ServedFolders;
  readonly #version: string;

  constructor(connection: Connection, version: string, access?: Access) {
    this.connection = connection;
    this.access = access;
    this.files = new ServedFolders(access?.guardPath);
    this.#version = version;
  }

  /** The URL for what a user gave: a URL, `localhost:3000`, or a path, whose files are served as far up as `ceiling`. */
  resolve(target: string, ceiling?: string): URL {
    const url = parseUrl(target);
    if (!url) return this.files.serve(target, ceiling);
    if (url.protocol === "file:") {
      return new URL(url.search + url.hash, this.files.serve(fileURLToPath(url), ceiling));
    }
    if (!isWebUrl(url)) throw new OnionskinError(`Cannot open ${target}: give an http or https URL, or a path.`);
    if (!allowsUrl(this.access, url)) throw new OnionskinError(`Cannot open ${target}: ${refusal(url)}.`);
    return url;
  }

  /** A blank page that shares no cookies or storage with any other. */
  newPage(options: PageOptions): Promise<Page> {
    return Page.open(this, options);
  }

  version(): string {
    return this.#version;
  }

  browserType(): { name(): string } {
    return { name: () => "chromium" };
  }

  newBrowserCDPSession(): Promise<DevToolsSession> {
    const { root } = this.connection;
    return Promise.resolve({ send: (method, params) => root.send(method, params), detach: () => Promise.resolve() });
  }
}

/** Undefined for a path. */
export function parseUrl(target: string): URL | undefined {
  const text = /^(localhost|127\.0\.0\.1|\[::1\]):\d/.test(target) ? `http://${target}` : target;
  // One letter before the colon is a Windows drive.
  if (!/^[a-z][a-z\d+.-]+:/i.test(text)) return undefined;
  if (URL.canParse(text)) return new URL(text);
  throw new OnionskinError(`Cannot open ${target}: it is not a valid URL.`);
}

interface PausedRequest {
  url: string;
  headers: Record<string, string>;
}

/** On the browser's own session this sees every request of every page, frame and worker, and each step of a redirect. */
async function interceptRequests(
  { connection: { root }, access, files }: Browser,
  credentials?: ExtraHeaders,
): Promise<void> {
  const entries = (headers: Record<string, string>): object[] =>
    Object.entries(headers).map(([name, value]) => ({ name, value }));
  const decide = (request: PausedRequest): [string, object] => {
    // Chromium asks for some hosts that no URL can have, such as a space.
    const url = URL.canParse(request.url) && new URL(request.url);
    if (!url || !allowsUrl(access, url)) return ["Fetch.failRequest", { errorReason: "BlockedByClient" }];
    if (!files.has(url)) {
      // These hold for one request, and not for where it is redirected to.
      const headers = credentials?.headersFor(url, request.headers);
      return ["Fetch.continueRequest", { headers: headers && entries(headers) }];
    }
    const { status, headers, body = [] } = files.respond(url, request.headers.Range);
    return ["Fetch.fulfillRequest", {
      responseCode: status,
      responseHeaders: entries(headers),
      body: Buffer.from(body).toString("base64"),
    }];
  };
  root.on<{ requestId: string; request: PausedRequest }>("Fetch.requestPaused", async ({ requestId, request }) => {
    try {
      const [method, params] = decide(request);
      await root.send(method, { requestId, ...params });
    } catch {
      // The page has gone, or the request cannot be answered. It must not hang, nor get through.
      await root.send("Fetch.failRequest", { requestId, errorReason: "Failed" }).catch(() => {});
    }
  });
  const patterns = access ? ["*"] : [SERVED_PATTERN, ...credentials?.patterns() ?? []];
  await root.send("Fetch.enable", { patterns: patterns.map((urlPattern) => ({ urlPattern })) });
}

/** Runs `work` with a new browser, which has exited by the time that this settles. */
export async function withBrowser<T>(options: BrowserOptions, work: (browser: Browser) => Promise<T>): Promise<T> {
  const { browserPath, access, flags = [], noSandbox, credentials, signal } = options;
  signal?.throwIfAborted();
  const { connection, stop } = await startBrowser(browserPath, [
    ...flags,
    ...noSandbox ? ["--no-sandbox"] : [],
    ...access ? confiningFlags(access) : [],
  ]);
  const cancel = (): void => connection.end(signal?.reason);
  signal?.addEventListener("abort", cancel);
  try {
    signal?.throwIfAborted();
    const { product } = await withinTime(
      START_SECONDS,
      connection.root.send<{ product: string }>("Browser.getVersion"),
      `The browser did not answer within ${START_SECONDS} s. It must be Chrome, Chromium or Edge.`,
    );
    const browser = new Browser(connection, product.replace(/^.*\//, ""), access);
    await interceptRequests(browser, credentials);
    return await work(browser);
  } finally {
    signal?.removeEventListener("abort", cancel);
    await stop();
  }
}
