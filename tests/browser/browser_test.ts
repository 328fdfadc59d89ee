import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { withBrowser } from "../../src/browser/browser.ts";
import { chromiumPath as browserPath } from "../support/browser.ts";
import { drivingTest, writeTree } from "../support/site.ts";

const sizeOf = (png) => [16, 20].map((at) => Buffer.from(png).readUInt32BE(at));

drivingTest("a page of local files can be evaluated, photographed and inspected", async (folder) => {
  writeTree(folder, {
    "site/page.html": `<!doctype html><link rel="stylesheet" href="../site.css"><h1>Grüße</h1>
      <script type="module" src="/main.js"></script>`,
    "site/main.js": `document.title = (await fetch("/.env")).status`,
    "site/.env": "TOKEN=1",
    "site.css": "body { margin: 0; height: 900px } h1 { margin: 0; color: #dc2626 }",
  });
  const cancel = new AbortController();
  const work = withBrowser({ browserPath, signal: cancel.signal }, async (browser) => {
    const page = await browser.newPage({ viewport: { width: 400, height: 300 }, scale: 2 });
    await page.goto(browser.resolve(join(folder, "site/page.html"), folder));
    await page.until(() => page.call(() => document.title !== ""));
    assert.deepEqual(
      await page.call((tag) => {
        const element = document.querySelector(tag);
        return [element.textContent, getComputedStyle(element).color, document.title];
      }, "h1"),
      ["Grüße", "rgb(220, 38, 38)", "404"],
    );
    assert.deepEqual(sizeOf(await page.screenshot()), [800, 600]);
    assert.deepEqual(sizeOf(await page.screenshot({ fullPage: true })), [800, 1800]);
    assert.deepEqual(sizeOf(await page.screenshot({ clip: { x: 0, y: 500, width: 50, height: 20 } })), [100, 40]);

    const sheets = [];
    page.session.on(
      "CSS.styleSheetAdded",
      ({ header }) => sheets.push(browser.files.fileAt(new URL(header.sourceURL))),
    );
    await page.session.send("DOM.enable");
    await page.session.send("CSS.enable");
    assert.deepEqual(sheets, [join(folder, "site.css")]);

    const endless = page.evaluate("new Promise(() => {})");
    cancel.abort(new Error("enough"));
    await endless;
  });
  await assert.rejects(work, /^Error: enough$/);
});

Deno.test("a browser that is not there, or is no browser, is named", async () => {
  const start = (browserPath) => withBrowser({ browserPath }, () => Promise.resolve());
  await assert.rejects(start("/absent/chrome"), /Cannot start \/absent\/chrome: it does not exist.*CHROME_PATH/);
  await assert.rejects(start("false"), /The browser false exited \(code 1\)/);
});
