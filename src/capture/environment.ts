/** The machine and browser that a capture was taken with. */
import { readFileSync } from "node:fs";
import { release, type } from "node:os";
import type { Environment } from "../store/metadata.ts";
import { recordEnvironment } from "./in_page_record.ts";
import { type CapturableBrowser, type CapturablePage, inPage } from "./page.ts";

/** Chromium's switches that bear on pixels. The others hold paths and ports, which differ on every run. */
const RENDERING_FLAG = /^--[a-z-]*\b(font|lcd|text|gpu|gl|angle|raster|rasterization|color|dark|headless|scrollbars)\b/;

const flagsOfBrowsers = new WeakMap<CapturableBrowser, Promise<string[] | undefined>>();

async function readFlags(browser: CapturableBrowser): Promise<string[] | undefined> {
  // Browsers other than Chromium refuse the session.
  const session = await browser.newBrowserCDPSession?.().catch(() => undefined);
  const info = await session?.send("SystemInfo.getInfo").catch(() => undefined) as { commandLine: string } | undefined;
  await session?.detach();
  return info && [...new Set(info.commandLine.split(" ").filter((flag) => RENDERING_FLAG.test(flag)))].sort();
}

/** On Linux the distribution, since it decides the fonts; the kernel does not. */
function describeSystem(): string {
  if (type() !== "Linux") return `${type()} ${release().split(".")[0]}`;
  try {
    const fields = readFileSync("/etc/os-release", "utf8");
    return ["ID", "VERSION_ID"].map((key) => new RegExp(`^${key}="?([^"\n]*)`, "m").exec(fields)?.[1]).join(" ").trim();
  } catch {
    return type();
  }
}

export async function readEnvironment(page: CapturablePage): Promise<Environment> {
  const browser = page.context().browser();
  if (browser && !flagsOfBrowsers.has(browser)) flagsOfBrowsers.set(browser, readFlags(browser));
  return {
    browser: browser?.browserType().name(),
    browserVersion: browser?.version(),
    flags: browser ? await flagsOfBrowsers.get(browser) : undefined,
    os: describeSystem(),
    method: "playwright full page",
    ...await inPage(page, recordEnvironment),
  };
}
