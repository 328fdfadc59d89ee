/** Starting a browser, and seeing that it ends. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import process from "node:process";
import type { Readable, Writable } from "node:stream";
import { errorCode, errorMessage, OnionskinError } from "../errors.ts";
import { Connection } from "./devtools.ts";
import { findBrowser } from "./find_browser.ts";
import { makeScratchFolder, removeScratchFolder } from "./scratch_folder.ts";
import { BROWSER_VARIABLES, FOLDER_VARIABLES } from "./variables.ts";

const DISABLED_FEATURES = [
  // What a person at the window would want, and a screenshot does not.
  ...["Translate", "MediaRouter", "OptimizationHints", "HttpsUpgrades", "PaintHolding"],
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
  // With these, each visit starts a process, which takes a third of a run's processor time. Sites stay isolated.
  ...["ProactivelySwapBrowsingInstance", "RenderDocument", "SpareRendererForSitePerProcess"],
];

const FLAGS = [
  // The browser exits when the pipe closes, so it cannot outlive this process, however that ends.
  "--remote-debugging-pipe",
  "--headless",
  "--no-startup-window",
  // As Playwright draws a page: no scrollbar, in sRGB, and for a mouse. Animated pictures stay at their start.
  "--hide-scrollbars",
  "--force-color-profile=srgb",
  "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,imageAnimationPolicy=2",
  // The same pixels on every run. The compositor would keep showing a held animation where it last drew it, and a
  // part that is drawn again can be smoothed differently from the whole.
  "--disable-threaded-animation",
  "--disable-checker-imaging",
  "--disable-partial-raster",
  // Several pages are at work at once, and none is in front.
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
  "--disable-back-forward-cache",
  // Nothing but the pages: no calls home, no prompts, no keychain.
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-component-extensions-with-background-pages",
  "--disable-default-apps",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-field-trial-config",
  `--disable-features=${DISABLED_FEATURES}`,
  "--no-first-run",
  "--no-default-browser-check",
  "--password-store=basic",
  "--use-mock-keychain",
  "--mute-audio",
  // A development server signs its own certificate.
  "--allow-insecure-localhost",
  // Containers have little shared memory.
  "--disable-dev-shm-usage",
  // In an elevated Windows shell, Chrome and Edge would start again as another process, which lacks the pipe.
  "--do-not-de-elevate",
  "--edge-skip-compat-layer-relaunch",
];

/** How long a browser gets to exit by itself. */
const EXIT_WAIT_MS = 3000;

/** Enough of the browser's output for a fatal error and the stack that follows it. */
const MAX_LOG = 20_000;
const NO_SANDBOX =
  /No usable sandbox|SUID sandbox helper|Failed to move to new namespace|FATAL:[^\n]*(zygote_host|sandbox)/;

export interface BrowserProcess {
  connection: Connection;
  /** Resolves when the browser has exited and its profile is gone. */
  stop(): Promise<void>;
}

function cannotStart(path: string, error: unknown): OnionskinError {
  if (error instanceof OnionskinError) return error;
  const cause = /--allow-(run|env)/.test(errorMessage(error))
    ? "the sandbox does not allow it. Give Deno --allow-run and --allow-env"
    : `${
      errorCode(error) === "ENOENT" ? "it does not exist" : errorMessage(error)
    }. Check --browser-path and CHROME_PATH`;
  return new OnionskinError(`Cannot start ${path}: ${cause}.`, { cause: error });
}

async function spawnBrowser(path: string, flags: string[], profile: string): Promise<BrowserProcess> {
  // Chromium refuses to run its sandbox as root. A new folder's owner tells who we are, with no further permission.
  const isRoot = process.platform === "linux" && statSync(profile).uid === 0;
  const args = [...FLAGS, ...flags, `--user-data-dir=${profile}`, ...isRoot ? ["--no-sandbox"] : []];
  const variables = [...BROWSER_VARIABLES, ...FOLDER_VARIABLES].map((name) => [name, process.env[name]]);
  const env = Object.fromEntries(variables.filter(([, value]) => value !== undefined));
  const child = spawn(path, args, { env, stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });

  await once(child, "spawn");

  const [output, input] = [child.stdio[3] as Writable, child.stdio[4] as Readable];
  const connection = new Connection(output, input);
  let lastWords = "";
  child.stderr?.on("data", (chunk) => lastWords = (lastWords + chunk).slice(-MAX_LOG));
  const exited = once(child, "exit").then(([code, signal]) => {
    const said = lastWords.slice(-600).trim().split("\n").slice(-3).join("\n");
    const message = NO_SANDBOX.test(lastWords)
      ? `The browser ${path} cannot start its sandbox here, as in a container or without user namespaces. ` +
        "If you trust the pages, give --no-browser-sandbox."
      : `The browser ${path} exited (${signal ?? `code ${code}`}).${said && ` It said: ${said}`}`;
    connection.end(new OnionskinError(message));
  });
  return {
    connection,
    async stop(): Promise<void> {
      connection.end(new OnionskinError("The browser was closed."));
      output.destroy();
      const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_WAIT_MS);
      await exited;
      clearTimeout(timer);
      input.destroy();
      child.stderr?.destroy();
      removeScratchFolder(profile);
    },
  };
}

export async function startBrowser(given: string | undefined, flags: string[]): Promise<BrowserProcess> {
  let path = "a browser", profile: string | undefined;
  try {
    path = findBrowser(given);
    profile = makeScratchFolder();
    return await spawnBrowser(path, flags, profile);
  } catch (error) {
    if (profile) removeScratchFolder(profile);
    throw cannotStart(path, error);
  }
}
