import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { approve, report } from "../../../mod.ts";
import { snapshot } from "../../../src/capture/playwright.ts";
import { browserTest } from "../../support/browser.ts";
import { TestProject } from "../../support/project.ts";

const shop = (color: string, time: string) =>
  `<style>
    body { margin: 0; height: 1500px } header { position: sticky; top: 0; height: 60px; background: black }
    .card { margin: 700px 40px 0; padding: 20px; width: 200px; height: 80px; background: #eee }
    .buy { width: 120px; height: 40px; background: ${color} }
    .pane { height: 50px; overflow: auto } .pane .buy { margin-top: 300px }
  </style><header></header>
  <div class="card"><div class="buy"></div><time>${time}</time></div>
  <div class="pane"><div class="buy"></div></div>
  <iframe srcdoc="<p>${time}</p>"></iframe><footer>${time}</footer>`;

browserTest("a locator, the viewport or a clip is captured, with locators as masks", async (browser) => {
  using project = new TestProject();
  const { root } = project, page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  const mask = [page.locator("time")], framed = page.frameLocator("iframe").locator("p");
  const all = [...mask, "footer", framed];
  for (const [color, time] of [["#4e73df", "09:00"], ["#dc2626", "17:45"]]) {
    await page.setContent(shop(color, time));
    await page.evaluate("scrollTo(0, 650)");
    await snapshot(page.locator(".card"), "card", { root, mask });
    await snapshot(page.locator(".pane .buy"), "in a pane", { root });
    await snapshot(framed, "in a frame", { root });
    await snapshot(page, "view", { root, fullPage: false, mask: all });
    await snapshot(page, "clip", { root, clip: { x: 50, y: 770, width: 150, height: 55 } });
    await snapshot(page, "whole", { root, mask: all });
    assert.deepEqual(await page.evaluate("[scrollY, document.querySelector('.pane').scrollTop]"), [650, 0]);
    await report(project);
    if (time === "09:00") await approve("all", project);
  }
  const { snapshots } = JSON.parse(readFileSync(project.path("visual-report/results.json"), "utf8"));
  const named = Object.fromEntries(snapshots.map((one) => [one.name, one]));
  const seen = ["card", "in a pane", "view", "clip", "whole"].map((name) => {
    const { currentSize: { width, height }, regions, reason } = named[name];
    assert.match(reason, /background-color: #4e73df → #dc2626/, name);
    return `${width}×${height}: ${regions.map(({ x, y }) => `${x},${y}`).join(" ")}`;
  });
  assert.deepEqual(seen, ["240×120: 20,20", "120×40: 0,0", "400×300: 60,130", "150×55: 10,10", "400×1500: 60,780"]);
  assert.deepEqual([named.card.verdict, named["in a frame"].status], ["style-only", "changed"]);
  assert.equal(named.card.masks[0].source.spec, "locator('time')");
  assert.doesNotMatch(readFileSync(project.path(".onionskin/temp/card/dom.html"), "utf8"), /<footer>/);

  await assert.rejects(snapshot(mask[0], "x", { root, fullPage: false }), /for a page, not a locator/);
  await assert.rejects(snapshot({}, "x", { root }), { name: "OnionskinError", message: /first argument/ });
});
