// Stand-ins for a design tool's exports: Chromium's layout, drawn from its PDF by Cairo with no hinting.
import { execFileSync } from "node:child_process";
import type { Page } from "playwright-core";
import type { Box, Size } from "../../mod.ts";
import { findUnlike } from "./pixels.ts";
import { toShot } from "./studio.ts";
import { findRules } from "./stylesheet.ts";

export interface MockStyle {
  name: string;
  scale: number;
  /** How far the frame sits from the pixel grid. */
  offset: number;
  /** What is added between letters, in em. Another text engine's lines are never quite as long. */
  drift: number;
  extension: "png" | "jpg";
}

export const MOCK_STYLES: MockStyle[] = [
  { name: "1x", scale: 1, offset: 0, drift: 0, extension: "png" },
  { name: "2x", scale: 2, offset: 0, drift: -0.004, extension: "png" },
  { name: "jpeg", scale: 1, offset: 0.5, drift: 0.006, extension: "jpg" },
];

/** Runs in the page. Spaces the letters wherever that moves no box and wraps no line anew, and returns its undoing. */
function spaceLetters(em: number): () => void {
  const elements = [...document.querySelectorAll<HTMLElement>("body *")];
  const layout = (): string => JSON.stringify(elements.map((element) => element.getBoundingClientRect()));
  const widths = (element: Element): number[] => {
    const range = new Range();
    range.selectNodeContents(element);
    return [...range.getClientRects()].map(({ width }) => width);
  };
  const boxes = layout();
  const undos = elements.filter((element) => !element.firstElementChild && element.innerText).map((element) => {
    const { letterSpacing, fontSize } = getComputedStyle(element),
      old = element.style.cssText,
      before = widths(element);
    const undo = (): string => element.style.cssText = old;
    element.style.letterSpacing = `${(parseFloat(letterSpacing) || 0) + em * parseFloat(fontSize)}px`;
    // Spacing would otherwise turn ligatures off.
    element.style.fontFeatureSettings = '"liga"';
    if (layout() !== boxes || widths(element).some((width, i) => Math.abs(width / before[i] - 1) > 0.02)) undo();
    return undo;
  });
  return () => undos.forEach((undo) => undo());
}

/** Runs in the page. Turns what follows the window into pixels, for good: in print it would follow the paper. */
function pinToWindow(rules: CSSRule[]): void {
  for (const { media } of [...document.styleSheets, ...rules.filter((rule) => rule instanceof CSSMediaRule)]) {
    media.mediaText = matchMedia(media.mediaText).matches ? "all" : "not all";
  }
  const elements = [...document.querySelectorAll<HTMLElement>("body, body *")];
  for (const { style } of [...rules.filter((rule) => rule instanceof CSSStyleRule), ...elements]) {
    for (const name of [...style]) {
      const old = style.getPropertyValue(name);
      const value = old.includes("url(") ? old : old.replace(
        /([\d.]+)[sdl]?v([wh])\b/g,
        (_, percent, axis) => `${percent * (axis === "w" ? innerWidth : innerHeight) / 100}px`,
      );
      if (value !== old) style.setProperty(name, value, style.getPropertyPriority(name));
    }
  }
  for (const element of elements) {
    const { position, top, height } = getComputedStyle(element);
    const isOnWindow = position === "fixed" || position === "absolute" && element.offsetParent === document.body;
    if (!isOnWindow || !element.checkVisibility()) continue;
    for (const [name, value] of Object.entries({ top, height, bottom: "auto" })) {
      element.style.setProperty(name, value, "important");
    }
  }
}

export async function drawMock(page: Page, { width, height }: Size, style: MockStyle): Promise<Uint8Array> {
  const { scale, offset, drift, extension } = style;
  await (await page.evaluateHandle(findRules)).evaluate(pinToWindow);
  const undo = await page.evaluateHandle(spaceLetters, drift);
  const root = await page.evaluate(() => document.documentElement.getBoundingClientRect().toJSON());
  // The paper is larger than the frame, because its size is rounded and an overflow would shrink the page.
  const frame = await page.addStyleTag({
    content:
      `* { caret-color: transparent !important } html { margin-right: auto; width: ${root.width}px; height: ${root.height}px; translate: ${offset}px ${offset}px }`,
  });
  await page.emulateMedia({ media: "screen" });
  const input = await page.pdf({ width: width + 8, height: height + 8, printBackground: true, pageRanges: "1" });
  await frame.evaluate((element) => element.parentNode!.removeChild(element));
  await undo.evaluate((restore) => restore());
  const format = extension === "png" ? ["-png"] : ["-jpeg", "-jpegopt", "quality=88"];
  const area = ["-r", 96 * scale, "-W", width * scale, "-H", height * scale].map(String);
  try {
    return execFileSync("pdftocairo", [...format, ...area, "-singlefile", "-", "-"], { input, maxBuffer: 2 ** 28 });
  } catch (cause) {
    throw new Error("pdftocairo could not draw a mock. It is in Debian's poppler-utils.", { cause });
  }
}

/**
 * Where Cairo's drawing of the page is not Chromium's, if anywhere: it ignores a mask, for one, and print can set a
 * table otherwise. The letters are meant to differ, so a bar stands for each line of them.
 */
export async function findMisdrawn(page: Page, size: Size): Promise<Box | undefined> {
  const content =
    `*, ::before, ::after, ::placeholder { -webkit-text-fill-color: transparent !important; text-decoration: none !important }
     p, td, th, li, div { text-decoration: line-through 4px gray !important }`;
  const blank = await page.addStyleTag({ content });
  const shot = await toShot(await page.screenshot({ fullPage: true }));
  const mock = await toShot(await drawMock(page, size, MOCK_STYLES[0]));
  await blank.evaluate((element) => element.parentNode!.removeChild(element));
  return findUnlike(shot, mock) ?? findUnlike(mock, shot);
}
