import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page, PageScreenshotOptions } from "playwright-core";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import type { Image } from "../../src/image/image.ts";
import { Random } from "../../tests/support/random.ts";
import { applyEdit, type Edit, listParts, type Part, prepare } from "./in_page.ts";

export interface Shot extends Image {
  bytes: Uint8Array;
}

export async function toShot(bytes: Uint8Array): Promise<Shot> {
  const { width, height, data } = await decodeImage(bytes, "a screenshot");
  return { width, height, data, bytes };
}

/** Opens a page with no network, as wide as its viewport tag says or else at 1280 px, stilled and cut at `height`. */
export async function openPage(
  browser: Browser,
  path: string,
  height: number,
  deviceScaleFactor: number = 1,
): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor });
  await page.route((url) => url.protocol !== "file:", (route) => route.abort());
  await page.goto(pathToFileURL(path).href);
  const tag = await page.evaluate(() => document.querySelector<HTMLMetaElement>("meta[name=viewport]")?.content);
  await page.setViewportSize({ width: Number(tag?.match(/\bwidth=(\d+)/)?.[1] ?? 1280), height: 800 });
  await page.evaluate(() => document.fonts.ready);
  await page.evaluate(prepare, height);
  return page;
}

/** One page, open in a browser, to edit and to photograph. */
export class Stage {
  constructor(private page: Page) {}

  parts(): Promise<Part[]> {
    return this.page.evaluate(listParts);
  }

  capture(options: PageScreenshotOptions = {}): Promise<Uint8Array> {
    return this.page.screenshot({ fullPage: true, ...options });
  }

  async shoot(options: PageScreenshotOptions = {}): Promise<Shot> {
    return toShot(await this.capture(options));
  }

  /** Runs `body` while the edit is in place. */
  async edited<T>(edit: Edit, body: () => Promise<T>): Promise<T> {
    const undo = await this.page.evaluateHandle(applyEdit, edit);
    try {
      return await body();
    } finally {
      await undo.evaluate((restore) => restore());
    }
  }

  close(): Promise<void> {
    return this.page.close();
  }
}

/** What the makers of one page's cases share. */
export interface Studio {
  name: string;
  seed: string;
  folder: string;
  stage: Stage;
  parts: Part[];
  base: Shot;
  /** The file of `base`. */
  baseFile: string;
  /** Runs `body` on the same page under another rendering. */
  elsewhere<T>(rendering: { scale?: number; lcdText?: boolean }, body: (stage: Stage) => Promise<T>): Promise<T>;
}

/** Each group draws from a sequence of its own, so that adding a group changes no other. */
export function randomFor({ seed, name }: Studio, group: string): Random {
  return new Random(`${seed}/${name}/${group}`);
}

/** Writes a picture among the cases, and returns its name there. */
export function save(studio: Pick<Studio, "name" | "folder">, label: string, picture: Uint8Array | Image): string {
  const file = `pages/${studio.name}.${label}`;
  writeFileSync(join(studio.folder, file), picture instanceof Uint8Array ? picture : encodePng(picture, 6));
  return file;
}

/** The first answer that `attempt` gives on a few of the parts. */
export async function firstOf<T>(
  parts: Part[],
  random: Random,
  attempt: (part: Part) => Promise<T | undefined> | T | undefined,
): Promise<T | undefined> {
  for (const part of random.shuffled(parts).slice(0, 8)) {
    const answer = await attempt(part);
    if (answer) return answer;
  }
}
