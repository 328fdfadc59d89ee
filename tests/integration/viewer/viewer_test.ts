import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { approve } from "../../../src/approval/approve.ts";
import { assembleResults } from "../../../src/report/report.ts";
import { saveResults } from "../../../src/report/report_folder.ts";
import { report } from "../../../src/workers/report.ts";
import { browserTest } from "../../support/browser.ts";
import { BLUE_BUTTON, buttonPage, png, RED_BUTTON, TestProject } from "../../support/project.ts";
import { colorAt, listed, loadedSizes, onPage, press, title, type, unbound } from "../../support/report_page.ts";
import { MAIN, runCli } from "../../support/server.ts";

const INDEX = "visual-report/index.html";

function mixedProject() {
  const project = new TestProject();
  project.config({ mask: [{ x: 150, y: 100, width: 40, height: 30 }] });
  for (const name of ["cart", "home"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  const tall = (color: number) => ({ png: png([[900, 2600, 60, 30, color]], 1200, 3000) });
  project.pair("long page", tall(0x4e73df), tall(0xdc2626));
  project.pair("same", BLUE_BUTTON, BLUE_BUTTON);
  project.capture("fresh", RED_BUTTON);
  project.baseline("gone", { png: png([], 120, 90) });
  project.pair("broken", BLUE_BUTTON, { png: "not a picture" });
  return project;
}

const BLUE = [0x4e, 0x73, 0xdf], RED = [0xdc, 0x26, 0x26];

browserTest("the report can be clicked through", async (browser, t) => {
  using project = mixedProject();
  await report({ root: project.root });
  const step = (name: string, use: Parameters<typeof onPage>[2], options = {}) =>
    t.step(name, () => onPage(browser, project.path(INDEX), use, options));

  await step("groups come first, then verdicts, and every snapshot opens", async (page) => {
    assert.deepEqual(await page.locator(".list h2").allTextContents(), [
      "Same style edit 2",
      "Unreadable 1",
      "Pixels only 1",
      "New 1",
      "Missing baselines 1",
      "Passed 1",
    ]);
    const seen: Record<string, unknown> = {};
    for (const link of await page.locator(".list a").all()) {
      await link.click();
      await page.locator("main h2", { hasText: (await link.locator("span").textContent())! }).waitFor();
      seen[(await title(page))!] = [
        [...new Set(await loadedSizes(page))],
        ...(await page.locator("main .command code").allTextContents()).map(unbound),
      ];
    }
    assert.deepEqual(seen, {
      "cart": [["200×150"], "onionskin approve cart"],
      "home": [["200×150"], "onionskin approve home"],
      "broken": [["200×150"]],
      "long page": [["1200×3000"], "onionskin approve 'long page'"],
      "fresh": [["200×150"], "onionskin approve fresh"],
      "gone": [["120×90"]],
      "same": [["200×150"]],
    });
    await page.goBack();
    await page.locator("main h2", { hasText: "gone" }).waitFor();
    await page.reload();
    assert.equal(await title(page), "gone");
  });

  await step("each view shows what it says, with swatches and hatched masks", async (page) => {
    const swatches = await page.locator(".evidence .swatch").evaluateAll((all) =>
      all.map((swatch) => getComputedStyle(swatch).backgroundImage.match(/rgb\(.*?\)/)![0])
    );
    assert.deepEqual(swatches.slice(0, 2), ["rgb(78, 115, 223)", "rgb(220, 38, 38)"]);
    assert.equal(await page.locator(".pane:visible").count(), 2);
    assert.deepEqual(await colorAt(page, 30, 35), RED);
    const stripes = new Set<string>();
    for (let x = 160; x < 168; x++) stripes.add(String(await colorAt(page, x, 115)));
    assert.ok(stripes.size > 1, "the mask is hatched");

    await press(page, "Swipe");
    assert.equal(await page.locator(".pane:visible").count(), 1);
    const sheet = (await page.locator(".second .sheet").boundingBox())!;
    await page.mouse.move(sheet.x + 100, sheet.y + 140);
    await page.mouse.down();
    await page.mouse.move(sheet.x + 50, sheet.y + 140);
    await page.mouse.up();
    assert.deepEqual([await colorAt(page, 30, 35), await colorAt(page, 70, 35)], [BLUE, RED]);

    await press(page, "Onion skin");
    await page.getByLabel("Blend").fill("0");
    assert.deepEqual(await colorAt(page, 70, 35), BLUE);
    await page.getByLabel("Blend").fill("50");
    (await colorAt(page, 70, 35)).forEach((value, at) => assert.ok(Math.abs(value - (BLUE[at] + RED[at]) / 2) <= 2));

    await press(page, "Heatmap");
    const [[red, , blue], calm] = [await colorAt(page, 70, 35), await colorAt(page, 120, 70)];
    assert.ok(red > 200 && blue < 80, "hot where it changed");
    assert.equal(new Set(calm).size, 1, "grey elsewhere");
  });

  await step("a click on a change zooms both sides to it", async (page) => {
    await page.getByRole("link", { name: "long page" }).click();
    await page.locator("main h2", { hasText: "long page" }).waitFor();
    const before = await page.locator("output").textContent();
    await page.locator(".line[data-spot]").click();
    assert.equal(await page.locator("output").textContent(), "400%");
    for (const side of [".first", ".second"]) {
      const view = (await page.locator(`${side} .scroller`).boundingBox())!;
      const mark = (await page.locator(`${side} .mark.active`).boundingBox())!;
      assert.deepEqual([mark.width, mark.height], [240, 120]);
      assert.ok(
        Math.abs(mark.x + 120 - view.x - view.width / 2) < 12 && Math.abs(mark.y + 60 - view.y - view.height / 2) < 12,
      );
    }
    await page.locator(".first .scroller").evaluate((scroller) => scroller.scrollTo(100, 500));
    await page.waitForFunction(() => document.querySelector(".second .scroller")!.scrollTop === 500);
    await press(page, "Fit");
    assert.equal(await page.locator("output").textContent(), before);
  });

  await step("the filter and the search narrow the list", async (page) => {
    await press(page, "4 changed");
    assert.deepEqual(await listed(page), ["cart", "home", "broken", "long page"]);
    await page.getByLabel("Search").fill("BACKGROUND-color .buy");
    assert.deepEqual(await listed(page), ["cart", "home"]);
    await page.getByLabel("Search").fill("home");
    assert.equal(await title(page), "home");
    assert.equal(await page.locator(".group .command:visible").count(), 0);
    await page.getByLabel("Search").fill("nothing like it");
    assert.equal(await page.locator(".list .empty:visible").textContent(), "No snapshot matches.");
  });

  await step("it works by keyboard", async (page) => {
    await type(page, "j", "j", "j", "k", "k");
    assert.equal(await title(page), "home");
    await type(page, "3", "[", "n");
    assert.equal(await page.getByRole("button", { pressed: true, name: "Onion skin" }).count(), 1);
    assert.equal(await page.getByLabel("Blend").inputValue(), "40");
    assert.equal(await page.locator("output").textContent(), "400%");
    await type(page, "b");
    assert.equal(await page.locator(".mark:visible").count(), 0);
    await type(page, "/", "c", "a", "r", "t", "Enter", "c");
    await page.getByText("Copied").waitFor();
    assert.equal(unbound(await page.evaluate(() => navigator.clipboard.readText())), "onionskin approve cart");
    await page.getByLabel("Search").fill("");
    await type(page, "Enter", "ArrowDown");
    assert.equal(await page.locator("a:focus span").textContent(), "home");
    await type(page, "?");
    assert.ok(await page.getByRole("dialog").isVisible());
  }, { permissions: ["clipboard-read", "clipboard-write"] });

  await step("it follows a dark theme, and fits a phone", async (page) => {
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await paper(), "rgb(23, 24, 28)");
    await press(page, "Theme");
    assert.equal(await paper(), "rgb(255, 255, 255)");
    for (let row = 0; row < 7; row++) {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      await page.keyboard.press("j");
    }
  }, { colorScheme: "dark", viewport: { width: 360, height: 700 } });

  await step("the browser accepts every declaration of the styles", async (page) => {
    const css = (await page.locator("style").textContent())!.replace(/\/\*.*?\*\//gs, "");
    const checks = [...css.matchAll(/([^{}]+)\{([^{}]*)\}/g)].flatMap(([, selector, body]) => [
      `selector(:is(*) ${selector.trim().split(/,\n/).join(") and selector(")})`,
      ...body.split(";").filter((part) => part.trim()).map((part) => `(${part.trim()})`),
    ]);
    assert.ok(checks.length > 300);
    assert.deepEqual(await page.evaluate((checks) => checks.filter((check) => !CSS.supports(check)), checks), []);
    const undefinedNames = [...css.matchAll(/var\((--[\w-]+)/g)].map(([, name]) => name).filter((name) =>
      !css.includes(`${name}:`)
    );
    assert.deepEqual([...new Set(undefinedNames)].sort(), [
      "--color",
      "--h",
      "--handle",
      "--mix",
      "--swipe",
      "--w",
      "--x",
      "--y",
      "--zoom",
    ]);
  });

  await approve(["home"], { root: project.root });
  await step("an approval shows on the page", async (page) => {
    await press(page, "1 approved");
    assert.equal(await title(page), "home");
    assert.equal(await page.locator("main .command").count(), 0);
    assert.equal((await loadedSizes(page))[0], "200×150");
  });
});

browserTest("names, selectors, page text and warnings stay text", async (browser) => {
  using project = new TestProject();
  const html = `<b id="x">'&amp;</b></template></script><!--`;
  const name = `-<img src=x> "it's" $(echo a) 100% #1? 页`;
  const shot = (base: typeof RED_BUTTON, font: string, text: string) => ({
    png: base.png,
    ...buttonPage({ "font-family": font }, text),
    metadata: {
      warnings: [html],
      maskSelectors: [html],
      maskRects: [{ selector: html, x: 150, y: 100, width: 9, height: 9 }],
    },
  });
  project.pair(name, shot(BLUE_BUTTON, "serif", "Buy"), shot(RED_BUTTON, "<u>x</u>", "&lt;u&gt;Pay&lt;/u&gt;"));
  project.baseline("<u>gone", BLUE_BUTTON);
  project.config({ "<u>key": 1 });
  await runCli(["report", "--share", "--root", project.root]);
  let command = "";
  for (const file of [INDEX, "visual-report/share.html"]) {
    await onPage(browser, project.path(file), async (page) => {
      assert.equal(await title(page), name);
      assert.equal((await loadedSizes(page)).length, 4);
      const text = (await page.locator("body").innerText())!;
      for (const part of [html, '"<u>Pay</u>"', "serif → <u>x</u>", "<u>gone", "<u>key"]) {
        assert.ok(text.includes(part), part);
      }
      assert.equal(await page.locator("u, #x, img:not(.piece > img)").count(), 0);
      command = (await page.locator("main .command code").textContent())!;
    });
  }
  const script = `onionskin() { "$0" run -A "$MAIN" "$@"; }; ${command}`;
  const run = spawnSync("sh", ["-c", script, Deno.execPath()], {
    cwd: project.root,
    env: { ...Deno.env.toObject(), MAIN },
  });
  assert.equal(run.status, 0, String(run.stderr));
  assert.equal(JSON.parse(readFileSync(project.path("visual-report/results.json"), "utf8")).summary.approved, 1);
});

browserTest("with 500 snapshots, only the chosen one is drawn and loaded", async (browser) => {
  using project = new TestProject();
  project.pair("one", BLUE_BUTTON, RED_BUTTON);
  const { snapshots: [one], timestamp } = await report({ root: project.root });
  const many = Array.from(
    { length: 500 },
    (_, at) => ({
      ...one,
      name: `page ${at}`,
      currentPath: at === 0 || at === 499 ? one.currentPath : `images/${at}/current.png`,
    }),
  );
  saveResults(
    { reportDir: project.path("visual-report"), kind: "review" },
    assembleResults(many, { timestamp, missingBaselines: [] }),
  );
  await onPage(browser, project.path(INDEX), async (page, requests) => {
    await page.getByLabel("Search").fill("499");
    assert.equal(await title(page), "page 499");
    await loadedSizes(page);
    assert.equal(new Set(requests.map((url) => url.split("#")[0])).size, 4);
    assert.ok(await page.locator("*").count() < 500 * 6);
  });
});

browserTest("share.html, a pair's page and a minified bundle's page each stand alone", async (browser) => {
  using project = mixedProject();
  const bundle = spawnSync(Deno.execPath(), ["bundle", "--minify", "-o", project.path("bundle.mjs"), MAIN]);
  assert.equal(bundle.status, 0, String(bundle.stderr));
  spawnSync(Deno.execPath(), ["run", "-A", "--no-config", "bundle.mjs", "report", "--share"], { cwd: project.root });
  cpSync(project.path("visual-report/share.html"), project.path("share.html"));
  rmSync(project.path("visual-report"), { recursive: true });
  await onPage(browser, project.path("share.html"), async (page, requests) => {
    await press(page, "Heatmap");
    assert.deepEqual(await loadedSizes(page), Array(4).fill("200×150"));
    assert.equal(requests.length, 1);
    await press(page, "1 passed");
    assert.match((await page.locator("main .notes").textContent())!, /leaves its pictures out/);
  });

  project.write("a.png", BLUE_BUTTON.png);
  project.write("b.png", RED_BUTTON.png);
  const pair = await runCli([
    "diff",
    "a.png",
    "b.png",
    "--html",
    "pair.html",
    "--out-dir",
    "out",
    "--ignore",
    "0,100,50,20",
  ], { cwd: project.root });
  assert.equal(pair.code, 1);
  await onPage(browser, project.path("pair.html"), async (page, requests) => {
    assert.equal(await title(page), "a.png → b.png");
    assert.match((await page.locator(".line[data-spot]").textContent())!, /#4e73df.*#dc2626/);
    assert.equal(await page.locator(".second .mask").count(), 1);
    await press(page, "Swipe");
    assert.deepEqual(await colorAt(page, 30, 35), BLUE);
    assert.equal(requests.length, 1);
  });
});
