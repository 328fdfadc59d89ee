import assert from "node:assert/strict";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { decodeImage } from "../../codecs/decode.ts";

/** Opens a report from the disk and runs `use`. Any console message, or request beyond the file's folder, fails. */
export async function onPage(
  browser: Browser,
  file: string,
  use: (page: Page, requests: string[]) => Promise<void>,
  { hash, ...options }: BrowserContextOptions & { hash?: string } = {},
) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const problems: string[] = [], requests: string[] = [];
  page.setDefaultTimeout(15_000);
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("requestfailed", (request) => {
    if (request.failure()?.errorText !== "net::ERR_ABORTED") problems.push(`failed: ${request.url()}`);
  });
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href + (hash === undefined ? "" : `#${hash}`));
  await use(page, requests);
  await page.close();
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
