/** Pages whose content is pushed about, and a way to put real captures of them in a project. */
import type { Browser } from "playwright-core";
import { snapshot } from "../../src/capture/playwright.ts";
import { approve } from "../../src/approval/approve.ts";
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

const FILLS = ["#fecaca", "#bbf7d0", "#bfdbfe", "#fde68a", "#ddd6fe", "#fbcfe8", "#a5f3fc"];

/** Cards with these numbers, each of its own colour, in a row or a column. */
export function tilesPage(numbers: number[], { row = false, hidden = 0 } = {}) {
  const tile = (at: number) =>
    `<section id="tile-${at}" style="width:140px;height:70px;padding:12px;background:${FILLS[at - 1]}${
      at === hidden ? ";display:none" : ""
    }"><b>${WORDS[at - 1]}</b><br>${at * 37} left</section>`;
  return `${STYLE}<div style="display:${row ? "flex" : "grid"};gap:20px;margin:24px">${
    numbers.map(tile).join("")
  }</div><p>That is all.</p>`;
}

/** A sidebar beside a main column, above a footer as wide as the page. */
export function shellPage(
  { banner = 0, lower = 0, nudge = 0, clock = "09:41", total = "#1f2937", heading = "Your orders", more = "" } = {},
) {
  const label = (at: number) => `<p style="padding-block:3px">${at}. ${WORDS[at % 7]}</p>`;
  const line = (at: number) =>
    `<p>Order ${at * 131}: ${WORDS[at * at % 11 % 7]}, ${WORDS[at % 7].toLowerCase()} and delivery</p>`;
  return `${STYLE}<div style="display:flex"><nav style="width:202px;flex:none;background:#e2e8f0">${
    times(12, label)
  }</nav>
    <main style="flex:1"><h2 style="text-align:center">${heading}</h2>${band(banner)}
    <p>Orders ship within two working days, unless one of their parts has to be made${more}.</p>
    <p>Updated at <span id="clock">${clock}</span></p>${times(3, line)}${band(lower)}
    <p><button style="position:relative;top:${nudge}px">Pay now</button></p>${times(6, (at) => line(at + 3))}
    <p id="total" style="text-align:right;color:${total}">Total $1,250</p></main></div>
    <footer style="padding:20px 24px;background:#334155;color:#fff">Ledger Limited, 4 Mill Lane. Prices include tax. Write to us for a printed copy of our terms.</footer>`;
}
