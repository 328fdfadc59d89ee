import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that the tests drive: CHROMIUM_PATH, or the first on the PATH. */
export const chromiumPath = process.env.CHROMIUM_PATH ||
  NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

const DISABLED_FEATURES = [
  // Each window would load its address bar's popups as pages, which costs more processor time than most tests' own.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
  // With these, each visit starts a process.
  ...["ProactivelySwapBrowsingInstance", "RenderDocument", "SpareRendererForSitePerProcess"],
  // The flag replaces Playwright's own, so these repeat what the tests need of that.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
  ...[
    "AimEnabled",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
  ],
];

/** Flags that keep Chromium quick and off the network. */
export const QUIET_FLAGS = [
  `--disable-features=${DISABLED_FEATURES}`,
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const NO_BROWSER = "no Chromium on the PATH or in CHROMIUM_PATH";

export async function launch(extraFlags: string[] = []): Promise<Browser> {
  if (!chromiumPath) throw new Error(`ONIONSKIN_REQUIRE_BROWSER is set, but there is ${NO_BROWSER}.`);
  const { chromium } = await import("playwright-core");
  return await chromium.launch({
    executablePath: chromiumPath,
    args: [...QUIET_FLAGS, ...extraFlags],
  });
}

/** The pages that are free to be used again, each with the options of its context. */
const freePages = new Map<Page, string>();

/**
 * Lends a page, which may have been used before: opening one costs several times as much as loading a document.
 * `use` must leave nothing that outlasts its document, such as a route, an init script or a held key.
 */
export async function withPage<Result>(
  browser: Browser,
  { viewport = { width: 1280, height: 720 }, ...options }: BrowserContextOptions,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  const key = JSON.stringify(options);
  const free = [...freePages].find(([page, own]) => own === key && page.context().browser() === browser)?.[0];
  if (free) freePages.delete(free);
  const page = free ?? await browser.newPage({ viewport, ...options });
  if (JSON.stringify(page.viewportSize()) !== JSON.stringify(viewport)) await page.setViewportSize(viewport!);
  const result = await use(page);
  freePages.set(page, key);
  return result;
}

let shared: Promise<Browser> | undefined;
let closesShared = false;

/** A test with the browser of its file. Without one it is skipped, or fails if ONIONSKIN_REQUIRE_BROWSER=1. */
export function browserTest(name: string, body: (browser: Browser, t: Deno.TestContext) => Promise<void>): void {
  const ignore = !chromiumPath && process.env.ONIONSKIN_REQUIRE_BROWSER !== "1";
  if (!closesShared) Deno.test.afterAll(() => shared?.then((browser) => browser.close(), () => {}));
  closesShared = true;
  Deno.test({
    name: ignore ? `${name} (skipped: ${NO_BROWSER})` : name,
    ignore,
    // The browser outlives the test, and Playwright keeps timers and pipes of its own past close().
    sanitizeOps: false,
    sanitizeResources: false,
    async fn(t) {
      const browser = await (shared ??= launch());
      try {
        await body(browser, t);
      } finally {
        const used = browser.contexts().filter((context) => !context.pages().some((page) => freePages.has(page)));
        await Promise.all(used.map((context) => context.close()));
        if (!browser.isConnected()) shared = undefined;
      }
    },
  });
}

/** All of a page: at twice the scale if `way` is "2x", and lossy if it is "jpeg". */
export function shootHtml(
  browser: Browser,
  viewport: { width: number; height: number },
  way: string,
  html: string,
): Promise<Uint8Array> {
  return withPage(browser, { viewport, deviceScaleFactor: way === "2x" ? 2 : 1 }, async (page) => {
    await page.setContent(html);
    return await page.screenshot({ fullPage: true, ...way === "jpeg" && { type: "jpeg", quality: 85 } });
  });
}
