import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import type { Browser } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that the tests drive: CHROMIUM_PATH, or the first on the PATH. */
export const chromiumPath = process.env.CHROMIUM_PATH ||
  NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

const DISABLED_FEATURES = [
  // Each window would load its address bar's popups as pages, which costs more processor time than most tests' own.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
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
  return await chromium.launch({ executablePath: chromiumPath, args: [...QUIET_FLAGS, ...extraFlags] });
}

/** A test with a browser of its own. Without one it is skipped, or fails if ONIONSKIN_REQUIRE_BROWSER=1. */
export function browserTest(name: string, body: (browser: Browser, t: Deno.TestContext) => Promise<void>): void {
  const ignore = !chromiumPath && process.env.ONIONSKIN_REQUIRE_BROWSER !== "1";
  Deno.test({
    name: ignore ? `${name} (skipped: ${NO_BROWSER})` : name,
    ignore,
    // Playwright keeps timers and pipes of its own past close().
    sanitizeOps: false,
    sanitizeResources: false,
    async fn(t) {
      const browser = await launch();
      try {
        await body(browser, t);
      } finally {
        await browser.close();
      }
    },
  });
}
