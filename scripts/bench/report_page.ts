// Times the report's page in Chromium, for 500 changed snapshots of the pictures in fixtures/.
import { cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { report } from "../../mod.ts";
import { launch } from "../../tests/support/browser.ts";
import { elapsedMs, median, printTable } from "./stats.ts";

const SNAPSHOTS = 500, ROUNDS = 9;

const root = mkdtempSync(join(tmpdir(), "onionskin-"));
const browser = await launch();
try {
  for (let at = 0; at < SNAPSHOTS; at++) {
    for (const [side, file] of [["baselines", "before"], ["temp", "after"]]) {
      cpSync(
        new URL(`../../fixtures/${file}.png`, import.meta.url),
        join(root, `.onionskin/${side}/page-${at}/screenshot.png`),
      );
    }
  }
  await report({ root });
  const file = join(root, "visual-report/index.html"), page = await browser.newPage();
  const drawn = (): Promise<unknown> =>
    page.evaluate(() =>
      Promise.all([...document.images].map((image) => image.decode())).then(() => new Promise(requestAnimationFrame))
    );
  const actions: Record<string, () => Promise<unknown>> = {
    "open": () => page.goto(pathToFileURL(file).href),
    "next snapshot": () => page.keyboard.press("j"),
    "search": () => page.locator("nav input").fill("page-4"),
  };
  const times = Object.fromEntries(Object.keys(actions).map((name): [string, number[]] => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    for (const [name, act] of Object.entries(actions)) times[name].push(await elapsedMs(() => act().then(drawn)));
  }
  console.log(`index.html: ${(statSync(file).size / 1e6).toFixed(1)} MB`);
  printTable([
    ["Until drawn", "Median ms"],
    ...Object.entries(times).map(([name, all]) => [name, median(all).toFixed(0)]),
  ]);
} finally {
  await browser.close();
  rmSync(root, { recursive: true });
}
