// Renders the pictures in fixtures/ from the pages there. Run it with `deno task fixtures`.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { launch } from "../tests/support/browser.ts";
import { figmaReply } from "./figma_reply.ts";

const FIXTURES = new URL("../fixtures/", import.meta.url);
const browser = await launch(["--disable-lcd-text", "--disable-partial-raster"]);

async function open(deviceScaleFactor: number): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 720, height: 480 }, deviceScaleFactor });
  await page.goto(new URL("pages/invoices.html", FIXTURES).href);
  return page;
}

function into(name: string): { path: string } {
  return { path: fileURLToPath(new URL(name, FIXTURES)) };
}

try {
  const page = await open(1);
  await page.screenshot(into("before.png"));
  await page.addStyleTag({ content: "#notice { display: block } #new { background: #3b82f6 }" });
  await page.screenshot(into("after.png"));
  await (await open(2)).locator("#outstanding").screenshot(into("card@2x.png"));

  const plans = await browser.newPage({ viewport: { width: 1024, height: 520 }, deviceScaleFactor: 2 });
  await plans.goto(new URL("plans/index.html", FIXTURES).href);
  await plans.addStyleTag({
    content: `:root { --brand: #5b4fe0 } h1 { font-size: 2.25rem } .plan { padding: 2rem }
      * { text-rendering: geometricPrecision }`,
  });
  await plans.screenshot(into("plans/design.png"));
  writeFileSync(into("plans/nodes.json").path, JSON.stringify(await figmaReply(plans, "Plans"), null, 2) + "\n");
} finally {
  await browser.close();
}
