// `capture` of fifty pages against Playwright's full-page screenshots of them, one after another. Both start the same
// Chromium within their time, and take turns.
//
//     deno task bench:capture [--pages N] [--rounds N] [FOLDER]
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { capturePages } from "../../src/browser/capture_pages.ts";
import { ServedFolders } from "../../src/browser/served_folders.ts";
import { openProject } from "../../src/store/project.ts";
import { chromiumPath, launch } from "../../tests/support/browser.ts";
import { ROOT } from "../run.ts";
import { elapsedMs, median, printTable, spread } from "./stats.ts";

const MAX_RATIO = 1.5;

const { values, positionals: [folder = join(ROOT, "fixtures", "pages")] } = parseArgs({
  options: { pages: { type: "string", default: "50" }, rounds: { type: "string", default: "5" } },
  allowPositionals: true,
});

const files = new ServedFolders(), home = files.serve(folder);
const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen(): void {} }, (request) => {
  const { body, ...answer } = files.respond(new URL(new URL(request.url).pathname, home));
  return new Response(body?.slice(), answer);
});
const documents = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"));
const urls = Array.from(
  { length: Number(values.pages) },
  (_, at) => `http://127.0.0.1:${server.addr.port}/${documents[at % documents.length]}?n=${at}`,
);
const root = mkdtempSync(join(tmpdir(), "onionskin-bench-"));

async function withPlaywright(): Promise<void> {
  const browser = await launch();
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  for (const [at, url] of urls.entries()) {
    await page.goto(url);
    await page.screenshot({ fullPage: true, path: join(root, `${at}.png`) });
  }
  await browser.close();
}

async function withOnionskin(): Promise<void> {
  const options = { base: root, isWhole: true, seconds: 30, browserPath: chromiumPath };
  const { captured } = await capturePages(openProject({ root }), urls.map((url) => ({ url })), options);
  assert.equal(captured.length, urls.length);
}

try {
  const theirs: number[] = [], ours: number[] = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    theirs.push(await elapsedMs(withPlaywright));
    ours.push(await elapsedMs(withOnionskin));
  }
  const seconds = (times: number[]): string =>
    `${(median(times) / 1000).toFixed(1)} ± ${(spread(times) / 1000).toFixed(1)} s`;
  const ratio = median(ours) / median(theirs);
  printTable([
    ["Pages", "Playwright", "onionskin", `Ratio (target: at most ${MAX_RATIO})`],
    [String(urls.length), seconds(theirs), seconds(ours), ratio.toFixed(2) + (ratio > MAX_RATIO ? ", missed" : "")],
  ]);
} finally {
  await server.shutdown();
  rmSync(root, { recursive: true, force: true });
}
