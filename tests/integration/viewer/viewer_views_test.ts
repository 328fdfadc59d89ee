import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type { Page } from "playwright-core";
import { browserTest } from "../../support/browser.ts";
import { TestProject } from "../../support/project.ts";
import { countHot, onPage, pixelsIn, press, type } from "../../support/report_page.ts";
import { cardsPage, reviewPages, tablePage, textPage } from "../../support/review_pages.ts";

const TERMS = "This service is offered under the terms below, and either side may cancel it at any time within";
const REWRITTEN = "Every plan has the same conditions, which are set out here, and a customer can leave us within";

const boxOf = async (page: Page, selector: string) => (await page.locator(selector).boundingBox())!;
const digest = (pixels: Uint8Array) => createHash("sha1").update(pixels).digest("hex");
const zoom = (page: Page) => page.locator("output").textContent();
const choose = (page: Page, text: string) => page.locator("button.line", { hasText: text }).first().click();

/** Goes to a line of the evidence at the actual size, where pixels compare exactly, and hides the boxes. */
async function stepTo(page: Page, text: string) {
  await choose(page, text);
  await page.getByTitle("Actual size").click();
  await type(page, "b");
}

/** What a pane shows in the box that is zoomed to, or in one as large some screen pixels above it. */
async function seen(page: Page, pane: string, above = 0) {
  await type(page, "b");
  const { x, y, width, height } = await boxOf(page, `${pane} .mark.active`);
  await type(page, "b");
  return pixelsIn(page, {
    x: Math.round(x) + 1,
    y: Math.round(y) + 1 - above,
    width: Math.min(width - 2, 300),
    height: height - 2,
  });
}

browserTest("the views compare like with like", async (browser, t) => {
  using project = new TestProject();
  const numbers = (add: number) =>
    textPage(Array.from({ length: 45 }, (_, at) => `Total ${at}: ${at * 11 + add}<br><br>`));
  await reviewPages(browser, project.root, {
    table: [tablePage({ rows: 40 }), tablePage({ rows: 40, banner: 400, edited: 30 })],
    cards: [cardsPage(), cardsPage({ banner: 360, withoutButton: 6 })],
    line: [textPage([`${TERMS} thirty days.`]), textPage([`${REWRITTEN} ninety days.`])],
    many: [numbers(100), numbers(777)],
  });
  const step = (name: string, hash: string, use: (page: Page) => Promise<void>) =>
    t.step(name, () => onPage(browser, project.path("visual-report/index.html"), use, { hash }));

  await step("below an insertion, each overlay sets an edited figure against its old self", "table", async (page) => {
    await stepTo(page, "$8,888");
    const [old, now] = [await seen(page, ".first"), await seen(page, ".second")];
    assert.notDeepEqual(old, now);
    for (const [key, ends] of [["2", ["100", "0"]], ["3", ["0", "100"]]] as const) {
      await type(page, key);
      const shown = [];
      for (const end of ends) {
        await page.getByLabel("Blend").fill(end);
        shown.push(await seen(page, ".second"));
      }
      assert.deepEqual(shown.map(digest), [old, now].map(digest));
    }
    await type(page, "l");
    await page.getByLabel("Blend").fill("0");
    assert.notDeepEqual(await seen(page, ".second"), old, "the raw overlay has another row there");
  });

  await step("the heatmap lights the edit, and every row only when it is raw", "table", async (page) => {
    await stepTo(page, "$8,888");
    await type(page, "4");
    await page.waitForFunction(() => [...document.querySelectorAll("canvas")].some(({ width }) => width > 0));
    const hot = async () => [await seen(page, ".second"), await seen(page, ".second", 80)].map(countHot).map(Math.sign);
    assert.deepEqual(await hot(), [1, 0]);
    await press(page, "Line up");
    assert.deepEqual(await hot(), [1, 1]);
  });

  await step("the swipe's handle lies off the pictures, and drags", "table", async (page) => {
    await type(page, "2", "n");
    const [handle, view] = [await boxOf(page, ".handle"), await boxOf(page, ".second .scroller")];
    assert.ok(handle.y + handle.height <= view.y);
    await page.locator(".handle").hover();
    await page.mouse.down();
    await page.mouse.move(view.x + 100, handle.y);
    await page.mouse.up();
    assert.ok(Math.abs((await boxOf(page, ".divider")).x - view.x - 100) <= 2);
  });

  await step("a removal below an insertion is shown in the same card on both sides", "cards", async (page) => {
    await stepTo(page, "removed .card");
    for (const _layout of ["lined up", "raw"]) {
      const [first, second] = [await seen(page, ".first", 48), await seen(page, ".second", 48)];
      assert.ok(new Set(first).size > 10, "the card's title is there");
      assert.equal(digest(first), digest(second));
      assert.notDeepEqual(await seen(page, ".first"), await seen(page, ".second"));
      await type(page, "l");
    }
  });

  await step("a line as wide as the page is shown from its start, large enough to read", "line", async (page) => {
    assert.ok(parseInt((await zoom(page))!) < 70);
    await choose(page, "This service");
    assert.equal(await zoom(page), "100%");
    const [mark, view] = [await boxOf(page, ".second .mark.active"), await boxOf(page, ".second .scroller")];
    assert.ok(mark.x >= view.x && mark.x < view.x + 60);
    assert.match((await page.locator(".line.active").textContent())!, /This service.*thirty.*Every plan.*ninety/);
  });

  await step("an entry with several boxes is stepped through box by box", "table", async (page) => {
    await page.locator("li:has([href='#many']) template").evaluate(({ content }: HTMLTemplateElement) => {
      const [first, ...rest] = content.querySelectorAll<HTMLElement>("[data-spot]");
      first.dataset.places = JSON.stringify([first, rest[0]].flatMap(({ dataset }) => JSON.parse(dataset.places!)));
      for (const line of rest) line.remove();
    });
    await page.getByRole("link", { name: "many" }).click();
    assert.deepEqual(await page.locator(".second .mark").allTextContents(), ["1", "1"]);
    const active = () =>
      page.locator(".second .mark").evaluateAll((marks) => marks.findIndex((mark) => mark.matches(".active")));
    const visited = [];
    for (const act of ["click", "click", "click", "n", "n", "n", "p"]) {
      await (act === "click" ? page.locator("[data-spot]").click() : type(page, act));
      visited.push(await active());
    }
    assert.deepEqual(visited, [0, 1, -1, 0, 1, 0, 1]);
  });

  await step("a list that is cut says how many more there are", "many", async (page) => {
    const dom = page.locator(".evidence section", { hasText: "DOM: 45 text edits" });
    assert.equal(await dom.locator("h3 small").textContent(), "30 of 45");
    assert.equal(await dom.locator("li").last().textContent(), "and 15 more");
  });
});
