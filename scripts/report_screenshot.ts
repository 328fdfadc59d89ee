// Makes docs/images/report.png from a review of the pages in fixtures/pages. Given a folder, it keeps the project there.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import UPNG from "upng-js";
import { decodeImage } from "../codecs/decode.ts";
import { approve, report } from "../mod.ts";
import { clearCaptures, snapshot } from "../src/capture/playwright.ts";
import { launch } from "../tests/support/browser.ts";

interface Shot {
  name: string;
  file: string;
  size: [width: number, height: number];
  /** A script that edits the page for the second run. */
  edit?: string;
  /** The one run that has it, if both do not. */
  only?: "second";
  mask?: string[];
}

const REBRAND = 'document.head.appendChild(document.createElement("style")).append(":root { --brand: #0d9488 }")';
const SHOTS: Shot[] = [
  { name: "dashboard", file: "dashboard", size: [1100, 700], edit: REBRAND },
  { name: "pricing/desktop", file: "pricing", size: [1100, 700], edit: REBRAND },
  { name: "pricing/tablet", file: "pricing", size: [768, 700], edit: REBRAND },
  {
    name: "invoices/trial",
    file: "invoices",
    size: [600, 480],
    edit: `document.querySelector("#notice").hidden = false;
      ${REBRAND};
      document.querySelector("#outstanding .figure").textContent = "$9,310"`,
    mask: [".bar nav"],
  },
  { name: "invoices/desktop", file: "invoices", size: [1100, 480] },
  { name: "invoices/tablet", file: "invoices", size: [768, 480] },
  { name: "invoices/phone", file: "invoices", size: [480, 640], only: "second" },
];

const [kept] = Deno.args;
const root = kept ?? mkdtempSync(join(tmpdir(), "onionskin-"));
mkdirSync(root, { recursive: true });
const browser = await launch(["--disable-lcd-text", "--disable-partial-raster"]);
try {
  const page = await browser.newPage();
  for (const run of ["first", "second"]) {
    clearCaptures({ root });
    for (const { name, file, size: [width, height], edit, only = run, mask } of SHOTS) {
      if (only !== run) continue;
      await page.setViewportSize({ width, height });
      await page.goto(new URL(`../fixtures/pages/${file}.html`, import.meta.url).href);
      if (edit && run === "second") await page.evaluate(edit);
      await snapshot(page, name, { root, mask });
    }
    await report({ root });
    if (run === "first") await approve("all", { root });
  }
  await page.setViewportSize({ width: 1400, height: 880 });
  await page.goto(`${pathToFileURL(join(root, "visual-report/index.html"))}#pricing/desktop`);
  await page.keyboard.press("Shift+A");
  await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())));
  const { data, width, height } = await decodeImage(await page.screenshot(), "the screenshot");
  const paletted = UPNG.encode([new Uint8Array(data).buffer], width, height, 256);
  writeFileSync(new URL("../docs/images/report.png", import.meta.url), new Uint8Array(paletted));
} finally {
  await browser.close();
  if (!kept) rmSync(root, { recursive: true });
}
