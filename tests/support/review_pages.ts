/** Pages whose content is pushed about, and a way to put real captures of them in a project. */
import type { Browser } from "playwright-core";
import { snapshot } from "../../src/capture/playwright.ts";
import { approve } from "../../src/review/approve.ts";
import { report } from "../../src/workers/report.ts";

const STYLE = `<style>
  body { margin: 0; font: 16px/24px "Liberation Sans", sans-serif; color: #1f2937; background: #f8fafc }
  h1 { margin: 0; padding: 16px 24px; font-size: 20px; color: #fff; background: #1e293b }
  .band { background: #fde68a; padding: 0 24px } p { margin: 0; padding: 8px 24px }
  table { width: calc(100% - 48px); margin: 16px 24px; border-spacing: 0; background: #fff }
  td { height: 40px; box-sizing: border-box; padding: 0 12px; border-bottom: 1px solid #cbd5e1 }
  .card { height: 160px; box-sizing: border-box; margin: 20px 24px; padding: 16px; background: #fff; border: 1px solid #cbd5e1 }
  button { display: block; width: 120px; height: 36px; border: 0; background: #2563eb; color: #fff }
  aside { position: absolute; top: 56px; width: 180px } aside ~ * { margin-left: 200px !important; width: 570px; box-sizing: border-box }
</style><h1>Ledger</h1>`;

const times = (count: number, make: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => make(at + 1)).join("");
const band = (height: number) =>
  height ? `<div class="band" style="height:${height}px">Your trial ends soon</div>` : "";
const WORDS = ["Hosting", "Design review", "Support", "Travel and lodging", "Licences", "Training day", "Print"];

/** Rows of 40 px. The figure of row `edited` is another. */
export function tablePage({ rows = 60, banner = 0, edited = 0, sidebar = false } = {}) {
  const figure = (at: number) => at === edited ? "$8,888" : `$${(at * 7919 % 9000 + 1000).toLocaleString("en")}`;
  const row = (at: number) => `<tr><td>Row ${at}</td><td>${WORDS[at * at % 11 % 7]}</td><td>${figure(at)}</td></tr>`;
  const aside = sidebar ? `<aside>${times(14, (at) => `<p>${at}. ${WORDS[at % 7]}</p>`)}</aside>` : "";
  return `${STYLE}${aside}${band(banner)}<table>${times(rows, row)}</table>`;
}

export function cardsPage({ banner = 0, withoutButton = 0 } = {}) {
  const card = (at: number) =>
    `<div class="card"><h2>Card ${at}: ${WORDS[at % 7]}</h2>${
      at === withoutButton ? "" : "<button>Choose</button>"
    }</div>`;
  return `${STYLE}${band(banner)}${times(9, card)}`;
}

export const textPage = (lines: string[]) => STYLE + lines.map((line) => `<p>${line}</p>`).join("");

/** Approves the first page of each pair, captures the second, and reports. */
export async function reviewPages(browser: Browser, root: string, pairs: Record<string, string[]>, width = 800) {
  const page = await browser.newPage({ viewport: { width, height: 600 } });
  for (const side of [0, 1]) {
    for (const [name, pages] of Object.entries(pairs)) {
      await page.setContent(`<!doctype html>${pages[side]}`);
      await snapshot(page, name, { root });
    }
    await report({ root });
    if (side === 0) await approve("all", { root });
  }
  await page.close();
}
