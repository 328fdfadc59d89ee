import assert from "node:assert/strict";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { decodeImage } from "../../codecs/decode.ts";
import { withPage } from "./browser.ts";

/** Leaves nothing of a visit for the next one to find. */
async function forget(page: Page) {
  for (const event of ["console", "pageerror", "requestfailed", "request"]) page.removeAllListeners(event);
  await page.mouse.move(0, 0);
  await page.evaluate(() => {
    // This ends the document's requests, and drops the listeners that would store its state as it is left.
    stop();
    document.open();
    document.close();
    localStorage.clear();
    sessionStorage.clear();
    // Or a visit to the same report would only change the hash.
    history.replaceState(null, "", "?left");
  });
}

/**
 * Opens a report from the disk and runs `use`. Any console message, or request beyond the file's folder, fails. The
 * page is lent by `withPage`, unless `ownPage` is set.
 */
export async function onPage(
  browser: Browser,
  file: string,
  use: (page: Page, requests: string[]) => Promise<void>,
  { hash, ownPage, ...options }: BrowserContextOptions & { hash?: string; ownPage?: boolean } = {},
) {
  const problems: string[] = [], requests: string[] = [];
  const visit = async (page: Page) => {
    page.setDefaultTimeout(15_000);
    page.on("console", (message) => problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("requestfailed", (request) => {
      if (request.failure()?.errorText !== "net::ERR_ABORTED") problems.push(`failed: ${request.url()}`);
    });
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href + (hash === undefined ? "" : `#${hash}`));
    await use(page, requests);
  };
  const settings = { viewport: { width: 1280, height: 800 }, ...options };
  if (ownPage) {
    await using page = await browser.newPage(settings);
    await visit(page);
  } else {
    await withPage(browser, settings, async (page) => {
      await visit(page);
      await forget(page);
    });
  }
  assert.deepEqual(problems, []);
  assert.deepEqual(requests.filter((url) => !url.startsWith(`${pathToFileURL(dirname(file))}/`)), []);
}

/** The sizes of the chosen snapshot's pictures, once each has loaded. */
export function loadedSizes(page: Page): Promise<string[]> {
  return page.locator("main img").evaluateAll((images: HTMLImageElement[]) =>
    Promise.all(images.map((image) => image.decode().then(() => `${image.naturalWidth}×${image.naturalHeight}`)))
  );
}

export const title = (page: Page) => page.locator("main h2").textContent();
export const listed = (page: Page) => page.locator(".list a:visible span").allTextContents();
export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

/** What the screen really shows at a point of the later side's picture. */
export async function colorAt(page: Page, x: number, y: number) {
  await loadedSizes(page);
  const sheet = (await page.locator(".second .sheet").boundingBox())!;
  const shot = await page.screenshot({ clip: { x: sheet.x + x, y: sheet.y + y, width: 1, height: 1 } });
  return [...(await decodeImage(shot, "screenshot")).data.subarray(0, 3)];
}

export async function type(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The screen's pixels within a box of the window. */
export async function pixelsIn(page: Page, clip: { x: number; y: number; width: number; height: number }) {
  await loadedSizes(page);
  return (await decodeImage(await page.screenshot({ clip }), "screenshot")).data;
}

/** How many pixels have the heatmap's colours, from yellow to red. */
export function countHot(pixels: Uint8Array | Uint8ClampedArray) {
  return pixels.filter((red, at) => at % 4 === 0 && red - pixels[at + 2] > 60).length;
}

/** A command without the digests that bind it, which it must have. */
export function unbound(command: string | null) {
  assert.match(command!, / --seen [\da-f]{10}/);
  return command!.replace(/ --seen \S+/, "");
}
