/** A Puppeteer page, in the shape that a capture drives. */
import type { CapturableBrowser, CapturablePage, PuppeteerBrowser, PuppeteerPage } from "./page.ts";

export function isPuppeteerPage(value: unknown): value is PuppeteerPage {
  const { browser, createCDPSession } = Object(value);
  return typeof browser === "function" && typeof createCDPSession === "function";
}

/** One for each browser, since what is learnt of a browser is kept by it. */
const browsers = new WeakMap<PuppeteerBrowser, CapturableBrowser>();

async function adaptBrowser(browser: PuppeteerBrowser): Promise<CapturableBrowser> {
  const [product, version] = (await browser.version()).split("/");
  return {
    version: () => version,
    browserType: () => ({ name: () => /chrom/i.test(product) ? "chromium" : product.toLowerCase() }),
    newBrowserCDPSession: async () => await browser.target().createCDPSession(),
  };
}

export async function adaptPuppeteer(page: PuppeteerPage): Promise<CapturablePage> {
  const browser = page.browser();
  if (!browsers.has(browser)) browsers.set(browser, await adaptBrowser(browser));
  return {
    evaluate: (expression) => page.evaluate(expression),
    evaluateHandle: page.evaluateHandle?.bind(page),
    async screenshot({ fullPage, clip }) {
      if (!clip) return await page.screenshot({ type: "png", fullPage });
      // Puppeteer's clip is always a part of the page, and may not come with `fullPage`.
      const [x, y] = fullPage ? [0, 0] : await page.evaluate("[scrollX, scrollY]") as number[];
      return await page.screenshot({ type: "png", clip: { ...clip, x: clip.x + x, y: clip.y + y } });
    },
    context: () => ({
      browser: () => browsers.get(browser)!,
      newCDPSession: async () => await page.createCDPSession(),
    }),
  };
}
