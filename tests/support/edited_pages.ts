/** Small pages, served from loopback, each captured before and after an edit and then reviewed. */
import { createServer } from "node:http";
import { snapshot } from "../../src/capture/playwright.ts";
import { approve } from "../../src/approval/approve.ts";
import { writeReport } from "../../src/report/report.ts";
import { reviewSnapshot } from "../../src/review/review_snapshot.ts";
import { withPage } from "./browser.ts";
import { png, TestProject } from "./project.ts";

const HEAD =
  '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">' +
  "<style>body { margin: 0; font: 16px/24px sans-serif }</style>";

export const lines = (count, text = (at) => `Line ${at}`) =>
  Array.from({ length: count }, (_, at) => `<p class="line" style="margin:0">${text(at)}</p>`).join("");

/** Each worker would load and compile the engine anew, which takes longer than these small pages do. */
async function reviewHere(jobs) {
  const results = [];
  for (const job of jobs) results.push(await reviewSnapshot(job));
  return results;
}

/**
 * A case has `html(edited)`, and may have `files(edited)` by path, `context` for the browser, `options` for the
 * capture, `act(page, edited)` before it and `after(page)`. `tamper(project)` runs before the last report.
 */
export async function reviewEdits(browser, cases, { config, tamper } = {}) {
  using project = new TestProject();
  const { root } = project;
  if (config) project.config(config);
  let files = {};
  const server = createServer((request, response) => {
    const url = request.url.replace(/^\/\?.*/, "/");
    const type = /^\/$|\.html$/.test(url)
      ? "text/html"
      : url.endsWith(".css")
      ? "text/css"
      : "application/octet-stream";
    const send = () =>
      response.writeHead(files[url] ? 200 : 404, { "content-type": files[url] ? type : "text/plain" }).end(files[url]);
    setTimeout(send, url.startsWith("/slow") ? 300 : 0);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const viewport = { width: 400, height: 300 };
  const origin = `http://127.0.0.1:${server.address().port}`;
  let visits = 0;
  // Writing a document costs half as much as visiting it, but keeps the window, so it is for those that only draw.
  const load = async (page, isPlain) => {
    if (isPlain && page.url() === `${origin}/?plain`) await page.setContent(files["/"]);
    // A second visit to one address would be a reload, which keeps the scroll position.
    else await page.goto(`${origin}/?${isPlain ? "plain" : visits++}`);
  };
  try {
    const captured = new Map();
    for (const edited of [false, true]) {
      for (const [name, { html, context, options, act, after, ...rest }] of Object.entries(cases)) {
        files = {
          "/": HEAD + html(edited),
          "/dot.png": png([[0, 0, 40, 40, 0x2266aa]], 40, 40),
          ...rest.files?.(edited),
        };
        // Many cases start from one page.
        const same = !edited && !act && !after && !rest.files && JSON.stringify([files["/"], context, options]);
        if (captured.has(same)) {
          project.copyCapture(captured.get(same), [name]);
          continue;
        }
        if (same) captured.set(same, name);
        const capture = async (page) => {
          await load(page, !rest.files && !/<script|src=|href=|url\(/.test(files["/"]));
          await act?.(page, edited);
          await snapshot(page, name, { root, ...options });
          await after?.(page, edited);
        };
        if (act) {
          await using page = await browser.newPage({ viewport, ...context });
          await capture(page);
        } else await withPage(browser, { viewport, ...context }, capture);
      }
      if (edited) tamper?.(project);
      const results = await writeReport(reviewHere, { root });
      if (edited) return { results, named: Object.fromEntries(results.snapshots.map((one) => [one.name, one])) };
      await approve("all", { root });
    }
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** Runs each case's `check(result)` as a step. */
export async function checkEdits(browser, t, cases, settings) {
  const reviewed = await reviewEdits(browser, cases, settings);
  for (const [name, { check }] of Object.entries(cases)) await t.step(name, () => check?.(reviewed.named[name]));
  return reviewed;
}
