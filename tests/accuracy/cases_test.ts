import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { FAULT_KINDS } from "../../scripts/accuracy/faults.ts";
import { FaultyPage } from "../../scripts/accuracy/faulty_page.ts";
import { listPages } from "../../scripts/accuracy/pages.ts";
import { findUnlike } from "../../scripts/accuracy/pixels.ts";
import { createImage } from "../../src/image/image.ts";
import { browserTest } from "../support/browser.ts";
import { Random } from "../support/random.ts";

async function withFiles(files: Record<string, string>, body: (folder: string) => unknown) {
  const root = mkdtempSync(join(tmpdir(), "onionskin-test-")), folder = join(root, "site");
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  try {
    await body(folder);
  } finally {
    rmSync(root, { recursive: true });
  }
}

Deno.test("accuracy: a folder's pages are found at any depth, in the family of their first folder", () => {
  const names = ["shop/a/index.html", "shop/index.html", "home.html", "css/a.css", "shop/node_modules/x/demo.html"];
  return withFiles(Object.fromEntries(names.map((name) => [name, ""])), (folder) => {
    const listed = (path: string) => listPages(path).map(({ family, name }) => `${family}: ${name}`);
    assert.deepEqual(listed(folder), ["site: site/home", "shop: shop/index", "shop: shop/a/index"]);
    assert.deepEqual(listed(join(folder, "shop/index.html")), ["shop: shop/index"]);
    for (const bad of ["css", "absent.html"]) {
      assert.throws(() => listPages(join(folder, bad)), new RegExp(`${bad} is no`));
    }
  });
});

Deno.test("accuracy: a mock may draw an edge a pixel off, but not lack a small mark or a hairline", () => {
  const draw = (left: number, size: number) => {
    const image = createImage(64, 64);
    image.data.fill(255);
    for (let y = 36; y < 36 + size; y++) image.data.fill(90, (y * 64 + left) * 4, (y * 64 + left + size) * 4);
    return image;
  };
  assert.equal(findUnlike(draw(20, 6), draw(21, 6)), undefined);
  assert.deepEqual(findUnlike(draw(20, 6), draw(20, 0)), { x: 16, y: 32, width: 16, height: 16 });
  const ruled = draw(20, 0);
  ruled.data.fill(90, 8 * 64 * 4, 9 * 64 * 4);
  assert.deepEqual(findUnlike(ruled, draw(20, 0)), { x: 0, y: 0, width: 16, height: 16 });
});

const LAYERED = `<style>
  @layer parts { @media (min-width: 600px) {
    .banner { background-image: linear-gradient(#004488, #008844) }
    .button { background-color: oklch(0.4 0.1 260) !important; color: #fb0 }
  } }
  .plain { background-color: #048; color: #fff }
  .unseen { background-color: #048; color: #fb0; visibility: hidden }
</style><p class="banner">Banner<p class="button">Two colours<p class="plain">One colour<p class="unseen">Unseen`;

browserTest(
  "accuracy: faults go into nested rules, and only where they have one right answer",
  (browser) =>
    withFiles({ "page.html": LAYERED }, async (folder) => {
      const page = await FaultyPage.open(browser, join(folder, "page.html"), 2000);
      const rules = await page.rules(), before = await page.measure([]), found: string[] = [];
      for (const kind of ["gradient", "opacity", "fill"]) {
        for (const fault of FAULT_KINDS[kind].propose(rules, before, new Random(1))) {
          const after = await page.measure([fault]);
          const expected = FAULT_KINDS[kind].confirm(fault, before.map((element, i) => [element, after[i]]));
          if (expected && "selector" in fault) found.push(`${fault.selector} ${expected.what}`);
        }
      }
      assert.deepEqual(found, [".banner gradient", ".button opacity", ".button color", ".plain color"]);
      assert.deepEqual(await page.measure([]), before);
    }),
);
