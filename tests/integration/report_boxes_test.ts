import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { browserTest } from "../support/browser.ts";
import { TestProject } from "../support/project.ts";
import { countHot, onPage, pixelsIn, type } from "../support/report_page.ts";
import { reviewPages, shellPage, textPage, tilesPage } from "../support/review_pages.ts";
import { runCli } from "../support/server.ts";

const GREEN = "bbf7d0", CYAN = "a5f3fc";
const boxesOf = (page: Page, selector: string) =>
  page.locator(selector).evaluateAll((all) =>
    all.map((one) => one.getBoundingClientRect().toJSON()).filter(({ width, height }) => width + height)
  );

/** The commonest colour under each box of a pane. */
async function colorsUnder(page: Page, pane: string) {
  const colors = [];
  for (const box of await boxesOf(page, `${pane} .mark`)) {
    const pixels = await pixelsIn(page, box);
    const all = Array.from(
      { length: pixels.length / 4 },
      (_, at) => [...pixels.subarray(4 * at, 4 * at + 3)].map((v) => v.toString(16)).join(""),
    );
    colors.push([...Map.groupBy(all, String).values()].sort((a, b) => b.length - a.length)[0][0]);
  }
  return colors;
}

/** How many pixels the lined-up heatmap lights in a box of the sheet. */
async function hotIn(page: Page, [x, y, width, height]: number[]) {
  await page.waitForFunction(() => [...document.querySelectorAll("canvas")].some(({ width }) => width > 0));
  const [sheet] = await boxesOf(page, ".second .sheet");
  return countHot(await pixelsIn(page, { x: sheet.x + x, y: sheet.y + y, width, height }));
}

browserTest("the page boxes the thing that changed", async (browser, t) => {
  using project = new TestProject();
  project.config({ mask: ["#clock"] });
  const tags = (color: string) =>
    textPage(
      [0, 1, 2, 3].map((row) =>
        [0, 1, 2, 3, 4].map((at) => `<b style="color:${color};margin:9px">Tag ${row}${at}</b>`).join("")
      ),
    );
  const four = [1, 2, 3, 4], row = true;
  await reviewPages(browser, project.root, {
    row: [tilesPage(four, { row }), tilesPage([1, 3, 4], { row })],
    column: [tilesPage(four), tilesPage([1, 3, 4])],
    hidden: [tilesPage(four, { row }), tilesPage(four, { row, hidden: 2 })],
    far: [tilesPage([...four, 5]), tilesPage([1, 3, 4, 5, 7])],
    replaced: [tilesPage(four), tilesPage([1, 7, 3, 4]).replace(/section( id="tile-7".*?)section/, "article$1article")],
    banner: [shellPage(), shellPage({ banner: 70, nudge: 3, clock: "10:52" })],
    ink: [shellPage(), shellPage({ total: "#dc2626", heading: "Your parcels" })],
    tags: [tags("#222"), tags("#c00")],
  });
  for (const [folder, side] of [["a", "baseline"], ["b", "current"]]) {
    mkdirSync(project.path(folder));
    for (const name of ["row", "column"]) {
      copyFileSync(project.path(`visual-report/images/${name}/${side}.png`), project.path(folder, `${name}.png`));
    }
  }
  const [old, now] = ["baseline", "current"].map((side) => `visual-report/images/banner/${side}.png`);
  for (
    const args of [["a", "b"], ["a/row.png", "b/row.png", "--html", "row.html"], [old, now, "--html", "banner.html"]]
  ) {
    assert.equal((await runCli(["diff", ...args], { cwd: project.root })).code, 1);
  }
  const REVIEW = "visual-report/index.html", FOLDERS = "visual-diff/index.html";
  const on = (file: string, hash: string | undefined, use: (page: Page) => Promise<void>) =>
    onPage(browser, project.path(file), use, { hash, viewport: { width: 1280, height: 1200 } });

  await t.step("a card that went is boxed where it was, and its neighbour never", async () => {
    const cases = [[REVIEW, "row"], [REVIEW, "column"], [REVIEW, "hidden"], [FOLDERS, "row"], [FOLDERS, "column"], [
      "row.html",
    ]];
    for (const [file, hash] of cases) {
      await on(file, hash, async (page) => {
        assert.deepEqual(
          [await colorsUnder(page, ".first"), await colorsUnder(page, ".second")],
          [[GREEN], []],
          `${file}#${hash}`,
        );
        await type(page, "l", "n");
        const [{ width, height }] = await boxesOf(page, ".second .mark");
        assert.equal(Math.min(width, height), 0, "where it would be is a line");
      });
    }
  });

  await t.step("a card that went and one that came are two causes, unless one has the other's place", async () => {
    for (const [hash, kinds] of [["far", ["added", "removed"]], ["replaced", undefined]] as const) {
      await on(REVIEW, hash, async (page) => {
        const listed = await page.locator("[data-spot] .number").evaluateAll((all) =>
          all.map(({ dataset }) => dataset.kind)
        );
        assert.deepEqual(kinds ? listed.sort() : listed.length, kinds ?? 1);
        assert.deepEqual([await colorsUnder(page, ".first"), await colorsUnder(page, ".second")], [[GREEN], [CYAN]]);
      });
    }
  });

  await t.step(
    "under a banner, the sidebar and the footer are calm, a nudge is lit, and a mask is drawn once",
    async () => {
      for (const [file, hash] of [[REVIEW, "banner"], ["banner.html"]]) {
        await on(file, hash, async (page) => {
          await type(page, "4", "b");
          const [sidebar, footer, button] = [[0, 56, 200, 370], [0, 750, 800, 56], [226, 415, 120, 50]];
          assert.deepEqual([await hotIn(page, sidebar), await hotIn(page, footer)], [0, 0]);
          assert.ok(await hotIn(page, button) >= 2 * 3 * 120);
          assert.equal((await boxesOf(page, ".second .mask")).length, file === REVIEW ? 1 : 0);
        });
      }
    },
  );

  await t.step("one pair has one percentage", async () => {
    const figures = [];
    project.write("a/banner.png", Deno.readFileSync(project.path(old)));
    project.write("b/banner.png", Deno.readFileSync(project.path(now)));
    await runCli(["diff", "a", "b"], { cwd: project.root });
    for (const [file, hash] of [[FOLDERS, "banner"], ["banner.html"]]) {
      await on(file, hash, async (page) => void figures.push(await page.locator(".heading small").textContent()));
    }
    assert.match(figures[0], /^[\d.]+% of the pixels that both have$/);
    assert.equal(figures[1], figures[0]);
  });

  await t.step(
    "a step goes to the words that changed, not to the empty end of their block",
    () =>
      on(REVIEW, "ink", async (page) => {
        const lines = await page.locator(".evidence div button[data-places]", { hasText: /color:|parcels/ }).all();
        assert.equal(lines.length, 5);
        for (const line of lines) {
          await line.click();
          const [[box], [view]] = [
            await boxesOf(page, ".second .mark.active"),
            await boxesOf(page, ".second .scroller"),
          ];
          assert.ok(box.left >= view.left && box.right <= view.right, (await line.textContent())!);
          assert.ok(new Set(await pixelsIn(page, box)).size > 20, "there are letters in it");
        }
      }),
  );

  await t.step(
    "every place is boxed, and no number covers a box or another number",
    () =>
      on(REVIEW, "tags", async (page) => {
        const [marks, numbers] = [await boxesOf(page, ".second .mark"), await boxesOf(page, ".second .mark .number")];
        assert.equal(marks.length, 20);
        assert.ok(numbers.length >= 4);
        const meet = (a, b) =>
          a !== b && a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
        assert.deepEqual(numbers.filter((number) => [...marks, ...numbers].some((other) => meet(number, other))), []);
      }),
  );
});
