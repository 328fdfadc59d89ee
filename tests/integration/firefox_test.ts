// The report's main flow in Firefox: FIREFOX_PATH, or Debian's firefox-esr.
import assert from "node:assert/strict";
import process from "node:process";
import { pathToFileURL } from "node:url";
import puppeteer, { type KeyInput } from "puppeteer-core";
import { decodeImage } from "../../codecs/decode.ts";
import { approve } from "../../src/approval/approve.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { countHot } from "../support/report_page.ts";

const BLUE = [0x4e, 0x73, 0xdf], RED = [0xdc, 0x26, 0x26];

/** Rows of bars, no two alike, under a band of some height. A block near the foot has this colour. */
function longPage(band: number, color: number) {
  const bars = Array.from({ length: 680 }, (_, row) =>
    [0, 1, 2].map((column) => {
      const width = 20 + (row * row * 31 + row * 17 + column * column * 53) % 139;
      return [20 + 170 * column, 120 + band + 40 * row, width, 14, 0x334155];
    })).flat();
  const boxes = [[0, 0, 640, 60, 0x1e293b], [0, 60, 640, band, 0xfde68a], ...bars, [550, 27_000 + band, 60, 30, color]];
  return { png: png(boxes as never, 640, 27_600 + band) };
}

Deno.test("a review can be done in Firefox, on a picture 28,000 px tall", {
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  using project = new TestProject();
  project.pair("long", longPage(0, 0x4e73df), longPage(400, 0xdc2626));
  for (const name of ["cart", "home"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  await report({ root: project.root });

  await using browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX_PATH ?? "/usr/bin/firefox-esr",
    timeout: 120_000,
  });
  const page = await browser.newPage(), problems: unknown[] = [];
  page.on("pageerror", (error) => problems.push(error));
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(pathToFileURL(project.path("visual-report/index.html")).href);

  const type = async (keys: string) => {
    for (const key of keys) await page.keyboard.press(key as KeyInput);
  };
  const text = (selector: string) => page.$eval(selector, (element) => element.textContent);
  const showing = (name: string) =>
    page.waitForFunction((name) => document.querySelector("main h2")?.textContent === name, {}, name);
  /** The screen's pixels in the middle of the box that is zoomed to, or in a strip across the rows above it. */
  const seen = async (pane: string, where: "box" | "above" = "box") => {
    await page.$$eval("main img", (images) => Promise.all(images.map((image) => image.decode().catch(() => {}))));
    const [box, view] = await Promise.all(
      [".mark.active", ".sheet"].map((part) =>
        page.$eval(`${pane} ${part}`, (element) => element.getBoundingClientRect().toJSON())
      ),
    );
    const clip = where === "box"
      ? { x: box.x + box.width * 0.8, y: box.y + box.height / 2, width: 1, height: 1 }
      : { x: view.x + 20, y: box.y - 100, width: 500, height: 80 };
    return (await decodeImage(await page.screenshot({ clip, captureBeyondViewport: false }), "screenshot")).data;
  };
  const color = async (pane: string) => [...(await seen(pane)).subarray(0, 3)];

  await type("jj");
  await showing("long");
  await page.evaluate(() => history.back());
  await showing("home");
  await type("j");
  assert.equal(await text("figcaption .after"), "Current 640 × 28000");

  for (let step = 0; !await page.$(".second .mark.active[data-kind=recolored]"); step++) {
    assert.ok(step < 30, "the block's new colour is among the changes");
    await type("n");
  }
  assert.deepEqual([await color(".first"), await color(".second")], [BLUE, RED]);
  await type("2]]]]]");
  assert.deepEqual(await color(".second"), BLUE);
  await type("3");
  assert.deepEqual(await color(".second"), RED);
  await type("[[[[[[[[[[");
  assert.deepEqual(await color(".second"), BLUE);

  await type("4");
  await page.click("[data-action=actual]");
  await page.waitForFunction(() => [...document.querySelectorAll("canvas")].some(({ width }) => width > 0));
  assert.deepEqual([countHot(await seen(".second")), countHot(await seen(".second", "above"))], [1, 0]);
  await type("l");
  assert.ok(countHot(await seen(".second", "above")) > 0, "raw, the rows that moved are lit");

  await type("ara");
  await page.reload();
  assert.equal(await text("[role=status]"), "0 left, 2 accepted, 1 rejected");
  assert.match(await text(".for-shell code"), /^onionskin approve home long --seen \w+,\w+$/);
  assert.equal(await text(".modes [aria-pressed=true]"), "Heatmap");
  await approve(["home", "long"], { root: project.root });
  await page.reload();
  assert.equal(await text("[role=status]"), "0 left, 0 accepted, 1 rejected");
  assert.deepEqual(problems, []);
});
