import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import type { Page } from "playwright-core";
import { parseApproveComment } from "../../../src/present/approve_comment.ts";
import { approve } from "../../../src/approval/approve.ts";
import { report, undoApproval } from "../../../src/workers/report.ts";
import { browserTest } from "../../support/browser.ts";
import { BLUE_BUTTON, buttonPage, png, RED_BUTTON, TestProject } from "../../support/project.ts";
import { colorAt, listed, loadedSizes, onPage, press, title, type, unbound } from "../../support/report_page.ts";
import { runCli } from "../../support/server.ts";

const ODD = `-it's "new" 100%`;

/** Listed as: a group of three, blog/page-101, blog/page-102, the new one, same. */
async function reported() {
  const project = new TestProject();
  for (const name of ["cart", "home", "shop"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  for (const name of ["blog/page-101", "blog/page-102"]) {
    project.pair(name, { png: BLUE_BUTTON.png }, { png: RED_BUTTON.png });
  }
  project.capture(ODD, RED_BUTTON);
  project.pair("same", BLUE_BUTTON, BLUE_BUTTON);
  await report({ root: project.root });
  return project;
}

const showing = (page: Page, name: string) => page.locator("main h2").getByText(name, { exact: true }).waitFor();
const tally = (page: Page) => page.getByRole("status").and(page.locator("footer *")).textContent();
const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const offered = async (page: Page) => (await page.locator("nav .command:visible code").allTextContents()).map(unbound);
const marksOf = (page: Page) =>
  page.locator(".group li").evaluateAll((items) => items.map(({ dataset }) => dataset.mark));
const hashOf = (page: Page) => page.evaluate(() => location.hash);

/** Runs a command as a shell reads it. */
function paste(command: string, { root }: TestProject) {
  const words = spawnSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).stdout.trimEnd().split("\n");
  return runCli([words[1], "--root", root, ...words.slice(2)]);
}

function steps(browser: Parameters<typeof onPage>[0], t: Deno.TestContext) {
  return (name: string, use: (page: Page, project: TestProject) => Promise<void>, options = {}) =>
    t.step(name, async () => {
      using project = await reported();
      await onPage(browser, project.path("visual-report/index.html"), (page) => use(page, project), options);
    });
}

browserTest("the reviewer's place is never lost", async (browser, t) => {
  const step = steps(browser, t);

  await step("every snapshot has its place in the history, the first too", async (page) => {
    await type(page, "j", "j", "j");
    await page.getByRole("link", { name: "same" }).click();
    for (const name of ["blog/page-101", "shop", "home", "cart"]) {
      await page.goBack();
      await showing(page, name);
      assert.equal(new URL(page.url()).hash, `#${name}`);
    }
    await page.goForward();
    await showing(page, "home");
  });

  await step("an address may be plain or encoded, and one that names nothing says so", async (page) => {
    assert.equal(await title(page), "blog/page-101");
    const visit = (hash: string) => page.goto(page.url().replace(/#.*/, `#${hash}`));
    for (const [hash, name] of [["blog%2Fpage-102", "blog/page-102"], [encodeURIComponent(ODD), ODD]]) {
      await visit(hash);
      await showing(page, name);
    }
    for (const hash of ["nosuch", "100%"]) {
      await visit(hash);
      await page.getByText(`no snapshot named ${hash}`).waitFor();
    }
    await page.reload();
    assert.equal(await page.locator("main .command, [aria-current], footer [data-decision]:enabled").count(), 0);
    await type(page, "j");
    assert.equal(await title(page), "cart");
  }, { hash: "blog/page-101" });

  await step(
    "a reload keeps the theme, view, filter and search, and j goes on from an approval",
    async (page, { root }) => {
      await press(page, "5 changed");
      await page.getByLabel("Search").fill("o");
      await type(page, "Enter", "t", "3", "j");
      assert.equal(await title(page), "home");
      await approve(["home"], { root });
      await page.reload();
      await page.reload();
      assert.equal(await title(page), "home");
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(23, 24, 28)");
      assert.equal(await page.getByLabel("Search").inputValue(), "o");
      for (const name of ["Onion skin", "4 changed"]) {
        assert.ok(await page.getByRole("button", { name, pressed: true }).count());
      }
      await type(page, "j");
      assert.equal(await title(page), "shop");
    },
  );

  await step("a typo in the search costs nothing, and Escape leaves the box", async (page) => {
    await type(page, "n", "/", ..."blox");
    assert.deepEqual([await listed(page), await title(page)], [[], "blog/page-102"]);
    await type(page, "Backspace");
    assert.equal(await page.locator("output").textContent(), "400%");
    await page.getByLabel("Search").fill("shop");
    assert.equal(await title(page), "shop");
    await type(page, "Escape");
    assert.deepEqual([(await listed(page)).length, await title(page)], [7, "blog/page-102"]);
    await type(page, "k", "/", ..."home", "Enter");
    assert.equal(await title(page), "home");
    await page.goBack();
    await showing(page, "blog/page-101");
  }, { hash: "blog/page-102" });

  await step("Back never goes to a match of a search that was not chosen", async (page) => {
    await page.getByLabel("Search").fill("page-10");
    assert.equal(await title(page), "blog/page-101");
    await page.getByRole("link", { name: "blog/page-102" }).click();
    await page.goBack();
    await showing(page, "cart");
    await page.getByLabel("Search").fill("shop");
    await type(page, "x", "Enter");
    assert.equal(await hashOf(page), "#cart");
  });

  await step("the address keeps up with a held key", async (page) => {
    await page.evaluate(() => {
      // Chromium ignores changes of address past 200 in ten seconds.
      const keys = [...Array(110).fill(["j", "k"]).flat(), "j", "j"];
      for (const key of keys) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, repeat: true, bubbles: true }));
      }
    });
    await page.waitForFunction(() => location.hash === "#shop");
  });

  await step("a snapshot that is not listed says so, and takes no mark", async (page) => {
    const notice = page.getByText("leaves this one out of the list");
    assert.ok(!await notice.isVisible());
    await type(page, "/", ..."zzz", "Enter", "a", "Shift+A");
    assert.deepEqual([await tally(page), await notice.isVisible()], ["6 left, 0 accepted, 0 rejected", true]);
    await press(page, "Show all");
    await press(page, "1 new");
    await page.goBack();
    await showing(page, "cart");
    assert.ok(await notice.isVisible() && await page.getByRole("button", { name: "Accept", exact: true }).isDisabled());
  });

  await step("approvals leave the groups in their order, and names are sorted as numbers", async (page, project) => {
    const green = { ...RED_BUTTON, ...buttonPage({ "background-color": "rgb(0, 128, 0)" }) };
    for (const at of [1, 2, 10, 11]) project.pair(`page-${at}`, BLUE_BUTTON, green);
    await report({ root: project.root });
    await approve(["page-1", "page-2"], { root: project.root });
    await page.reload();
    assert.deepEqual((await listed(page)).slice(0, 5), ["page-10", "page-11", "cart", "home", "shop"]);
    await approve(["page-10"], { root: project.root });
    await page.reload();
    const names = await listed(page);
    assert.deepEqual([names[0], names[1], ...names.slice(-4)], [
      "page-11",
      "cart",
      "page-1",
      "page-2",
      "page-10",
      "same",
    ]);
  });

  await step("counts follow the search, and no command covers a hidden row", async (page) => {
    assert.deepEqual(await offered(page), ["onionskin approve cart home shop", "onionskin approve --all"]);
    await page.getByLabel("Search").fill("cart");
    assert.deepEqual(await page.locator(".list h2:visible").allTextContents(), ["Same style edit 1 of 3"]);
    assert.deepEqual(await page.locator("[data-filter]").allTextContents(), [
      "1 all",
      "1 changed",
      "0 new",
      "0 passed",
      "1 left",
      "0 accepted",
      "0 rejected",
    ]);
    assert.deepEqual(await offered(page), []);
    await type(page, "Escape");
    await press(page, "5 changed");
    assert.deepEqual(await offered(page), ["onionskin approve cart home shop"]);
  });

  await step("a new snapshot, once approved, no longer lacks a baseline", async (page, { root }) => {
    assert.match(await page.locator("main").innerText(), /no baseline/);
    await approve([ODD], { root });
    await page.reload();
    assert.equal(await page.locator(".reason").textContent(), "this is its first baseline");
  }, { hash: encodeURIComponent(ODD) });

  await step("an undo brings back the change that a later report had passed", async (page, { root }) => {
    await type(page, "a");
    await page.goBack();
    await showing(page, "cart");
    await approve(["cart"], { root });
    await report({ root });
    await page.reload();
    assert.match(await page.locator("main").innerText(), /the same, byte for byte/);
    await undoApproval({ root });
    await page.reload();
    assert.match((await page.locator(".reason").textContent())!, /#4e73df.*#dc2626/);
    assert.equal(unbound(await page.locator("main .command code").textContent()), "onionskin approve cart");
    assert.equal(await tally(page), "6 left, 0 accepted, 0 rejected");
    await type(page, "2");
    assert.deepEqual(await colorAt(page, 30, 35), [0x4e, 0x73, 0xdf]);
  });

  await step("beside a file that cannot be read, the other is shown", async (page, project) => {
    project.pair("cart", { png: png([], 120, 90) }, { png: "not a picture" });
    project.pair("home", { png: "not a picture" }, { png: png([], 130, 90) });
    await report({ root: project.root });
    await page.reload();
    assert.deepEqual([await title(page), await loadedSizes(page)], ["cart", ["120×90"]]);
    await type(page, "j");
    assert.deepEqual([await title(page), await loadedSizes(page)], ["home", ["130×90"]]);
  });
});

browserTest("a reviewer marks snapshots, and copies what approves the accepted", async (browser, t) => {
  const step = steps(browser, t);

  await step("one key marks a snapshot or its group, and goes to the next that is left", async (page, project) => {
    const files = project.baselineFiles();
    assert.equal(await tally(page), "6 left, 0 accepted, 0 rejected");
    await type(page, "r", "Shift+A");
    assert.deepEqual([await tally(page), await title(page)], ["3 left, 2 accepted, 1 rejected", "blog/page-101"]);
    assert.deepEqual(await offered(page), [], "a rejected snapshot is in no command");
    await type(page, "j", "r", "a");
    assert.equal(await title(page), "blog/page-101");
    await press(page, "Accept");
    await type(page, "u");
    assert.equal(await tally(page), "1 left, 3 accepted, 2 rejected");
    await type(page, "Shift+C");
    await page.locator(".for-shell").getByText("Copied").waitFor();
    const { stdout } = await paste(
      `${(await clipboard(page)).replace("approve", "approve --dry-run --json")}`,
      project,
    );
    assert.deepEqual(JSON.parse(stdout), { approved: ["home", "shop", ODD], failed: [] });
    await type(page, "Shift+P");
    await page.locator(".for-comment").getByText("Copied").waitFor();
    assert.deepEqual(parseApproveComment(await clipboard(page)), { names: ["home", "shop", ODD] });
    assert.deepEqual(project.baselineFiles(), files);
  }, { permissions: ["clipboard-read", "clipboard-write"] });

  await step("a group's mark spares hidden rows, and a held key marks once", async (page) => {
    await page.getByLabel("Search").fill("home");
    await press(page, "Reject group");
    assert.equal(await tally(page), "5 left, 0 accepted, 1 rejected");
    await type(page, "/", "Escape", "j");
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("a");
    await page.keyboard.up("a");
    assert.equal(await tally(page), "4 left, 1 accepted, 1 rejected");
  });

  await step("a group's mark never overrides a single one, and u takes it back", async (page) => {
    await type(page, "r");
    await page.getByRole("button", { name: "Accept group" }).dblclick();
    await press(page, "Accept group");
    assert.deepEqual([await marksOf(page), await title(page)], [["rejected", "accepted", "accepted"], "blog/page-101"]);
    await type(page, "u");
    assert.deepEqual([await marksOf(page), await title(page)], [["rejected", "", ""], "home"]);
    await type(page, "a", "Shift+A");
    await press(page, "Reject group");
    assert.deepEqual(await marksOf(page), ["rejected", "accepted", "rejected"]);
    await page.reload();
    await page.getByRole("link", { name: "shop" }).click();
    await type(page, "u");
    assert.deepEqual(await marksOf(page), ["rejected", "accepted", ""]);
  });

  await step("a double click accepts one snapshot, and u returns to it", async (page) => {
    await page.getByRole("button", { name: "Accept", exact: true }).dblclick();
    assert.deepEqual(await marksOf(page), ["accepted", "", ""]);
    await type(page, "u");
    assert.deepEqual([await marksOf(page), await title(page)], [["", "", ""], "cart"]);
  });

  await step("the list can be narrowed to what is left, accepted or rejected", async (page) => {
    await press(page, "6 left");
    await type(page, "a", "r", "a");
    assert.deepEqual(await listed(page), ["blog/page-101", "blog/page-102", ODD]);
    await press(page, "2 accepted");
    assert.deepEqual([await listed(page), await title(page)], [["cart", "shop"], "cart"]);
    await type(page, "r");
    assert.deepEqual([await listed(page), await title(page)], [["shop"], "shop"]);
    await press(page, "2 rejected");
    await page.reload();
    assert.deepEqual(await listed(page), ["cart", "home"]);
  });

  await step("with nothing accepted, no earlier command stays on the clipboard", async (page) => {
    for (const [key, box] of [["Shift+C", ".for-shell"], ["Shift+P", ".for-comment"]]) {
      await type(page, "a", key);
      await page.locator(box).getByText("Copied").waitFor();
      await type(page, "u", key);
      await page.locator(box).getByText("None accepted").waitFor();
      assert.equal(await clipboard(page), "");
    }
  }, { permissions: ["clipboard-read", "clipboard-write"] });

  await step("no command approves a capture that the page did not show", async (page, project) => {
    await type(page, "a", "a");
    const commands = await page.locator(":is(.for-shell, nav) code").allTextContents();
    project.capture("home", { ...RED_BUTTON, png: png([[20, 20, 60, 30, 0x00ff00]]) });
    project.capture("later", RED_BUTTON);
    await report({ root: project.root });
    const outcomes = [];
    for (const command of commands) {
      const { code, stdout } = await paste(command.replace("approve", "approve --json"), project);
      const { approved, failed } = JSON.parse(stdout);
      outcomes.push([code !== 0, approved, failed.map(({ name }) => name)]);
      assert.match(failed[0].error, /did not show it as it is now/);
    }
    assert.deepEqual(outcomes, [
      [true, ["cart", "shop"], ["home"]],
      [true, [ODD, "blog/page-101", "blog/page-102"], ["home", "later"]],
      [true, ["cart"], ["home"]],
    ]);
    assert.match((await paste("onionskin approve home --seen later", project)).stderr, /--seen .* takes the digests/);
  });

  await step("marks outlast a reload and a new report, and lapse with their capture", async (page, project) => {
    const command = async () => unbound(await page.locator(".for-shell code").textContent());
    const recapture = async (shot: typeof RED_BUTTON) => {
      project.capture("home", shot);
      await report({ root: project.root });
      await page.reload();
    };
    await press(page, "Accept group");
    await recapture(RED_BUTTON);
    assert.equal(await command(), "onionskin approve cart home shop");
    await recapture({ ...RED_BUTTON, png: png([[20, 20, 60, 30, 0xdc2627]]) });
    assert.equal(await command(), "onionskin approve cart shop");
    await recapture(RED_BUTTON);
    await approve(["cart"], { root: project.root });
    await page.reload();
    assert.deepEqual([await command(), await tally(page)], [
      "onionskin approve shop",
      "4 left, 1 accepted, 0 rejected",
    ]);
  });

  await step("where the browser gives no storage, marks last while the page is open", async (page) => {
    await page.addInitScript(() => {
      for (const area of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(globalThis, area, { get: () => JSON.parse("denied") });
      }
    });
    await page.reload();
    await type(page, "a", "a");
    assert.equal(await tally(page), "4 left, 2 accepted, 0 rejected");
  }, { ownPage: true });
});

/** The texts whose contrast with what is behind them is under WCAG's 4.5 to 1. */
function faintTexts(page: Page) {
  return page.evaluate(() => {
    const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true })!;
    const luminance = (colors: string[]) => {
      for (const color of colors) {
        context.fillStyle = color;
        context.fillRect(0, 0, 1, 1);
      }
      const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
        .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (element: Element | null): string[] =>
      element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
    const hasText = ({ childNodes }: Element) => [...childNodes].some((node) => node.nodeValue?.trim());
    return [...document.querySelectorAll("body *:not(:disabled)")].filter((one) =>
      one.checkVisibility() && hasText(one)
    )
      .filter((element) => {
        const ratio = luminance(behind(element)) / luminance([...behind(element), getComputedStyle(element).color]);
        return Math.max(ratio, 1 / ratio) < 4.5;
      }).map((element) => element.outerHTML);
  });
}

browserTest("the page can be read and touched", async (browser, t) => {
  const step = steps(browser, t);

  await step("all text has a contrast of 4.5 to 1, light and dark", async (page) => {
    await type(page, "a", "r", "k", "n", "2");
    await page.locator("main .heading").evaluate((heading) => {
      const kinds = ["changed", "added", "removed", "recolored", "moved"];
      const statuses = ["changed", "new", "missing", "approved", "passed"];
      heading.innerHTML += kinds.map((kind) => `<b class="number" data-kind="${kind}">1</b>`).join("") +
        statuses.map((status) => `<span class="badge" data-status="${status}">${status}</span>`).join("");
    });
    assert.deepEqual(await faintTexts(page), []);
    await type(page, "t");
    assert.deepEqual(await faintTexts(page), []);
  });

  await step("on a phone the pictures start high, and a thumb can do the review", async (page) => {
    assert.ok((await page.locator(".stage").boundingBox())!.y < 667 / 3);
    const heights = await page.locator(":is(.top, .toolbar, footer .segments) button:visible, .list a")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().height));
    assert.ok(heights.length > 20 && heights.every((height) => height >= 44), String(heights));
    await page.getByRole("button", { name: "List" }).tap();
    await page.getByRole("link", { name: "shop" }).tap();
    assert.deepEqual([await title(page), await page.evaluate(() => scrollY)], ["shop", 0]);
    await page.getByRole("button", { name: "Accept", exact: true }).tap();
    await page.getByRole("button", { name: "Next snapshot" }).tap();
    assert.deepEqual([await title(page), await tally(page)], ["blog/page-102", "5 left, 1 accepted, 0 rejected"]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  }, { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  for (const [width, height] of [[320, 568], [375, 667], [568, 320], [844, 390]]) {
    await step(
      `at ${width}×${height} the pictures have room, and no button is cut off or moved by a mark`,
      async (page) => {
        const buttons = () =>
          page.locator("footer button, .modes button").evaluateAll((all) =>
            all.map((button) => {
              const { x, y, right, bottom } = button.getBoundingClientRect();
              const isWhole = button.scrollWidth <= button.clientWidth &&
                [x + 4, right - 4].every((at) => button.contains(document.elementFromPoint(at, bottom - 8)));
              if (!isWhole) throw new Error(`${button.textContent} is cut off`);
              return [x, y];
            })
          );
        const before = await buttons();
        await page.getByRole("button", { name: "Accept", exact: true }).tap();
        assert.deepEqual(await buttons(), before);
        const [stage, bar] = [
          (await page.locator(".stage").boundingBox())!,
          (await page.locator("footer").boundingBox())!,
        ];
        assert.ok(Math.min(stage.height, bar.y - stage.y) >= 0.4 * height, `${stage.y} to ${bar.y}`);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      },
      { viewport: { width, height }, hasTouch: true, isMobile: true },
    );
  }
});
