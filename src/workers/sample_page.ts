// A made-up page for a worker to practise on: what a screenshot has, in as few pixels as will show it.
import { AVERAGE, PAETH, paeth, SUB, UP } from "../../codecs/png_filters.ts";
import { createScanlines, encodeScanlines } from "../../codecs/png_writer.ts";
import { type Box, fullBox, grow } from "../image/box.ts";
import { rgb, WHITE } from "../image/color.ts";
import { createImage, fillBox, type Image } from "../image/image.ts";

export interface PageVariant {
  /** Has a button in another colour, another word, and a badge. */
  edited?: boolean;
  /** Rows inserted under the heading. */
  gap?: number;
  /** Sets all text this far to the right, as another rasteriser would. */
  drift?: number;
}

const WIDTH = 1280, HEIGHT = 720;
const INK = rgb(50, 55, 70), BLUE = rgb(60, 100, 220), GREEN = rgb(30, 160, 100);

function grey(level: number): number {
  return rgb(level, level, level + 3);
}

function fillRounded(image: Image, box: Box, radius: number, color: number): void {
  for (let row = 0; row < box.height; row++) {
    const into = Math.max(0, radius - row, row + 1 + radius - box.height);
    const inset = Math.round(radius - Math.sqrt(radius ** 2 - into ** 2));
    fillBox(image, { x: box.x + inset, y: box.y + row, width: box.width - 2 * inset, height: 1 }, color);
  }
}

/** Each letter is a stem and up to four more strokes, which the bits of its code choose. */
function write(image: Image, text: string, left: number, top: number, size: number, color: number): void {
  const width = size >> 1, stroke = size >> 3;
  [...text].forEach((letter, i) => {
    if (letter === " ") return;
    const code = letter.charCodeAt(0), x = left + i * (width + 3), y = top + (code % 3 === 0 ? 0 : size >> 2);
    const height = top + size - y, bar = { x, width, height: stroke };
    fillBox(image, { x, y, width: stroke, height }, color);
    [{ ...bar, y }, { ...bar, y: y + (height >> 1) }, { ...bar, y: y + height - stroke }, {
      x: x + width - stroke,
      y,
      width: stroke,
      height,
    }].forEach((box, bit) => (code >> bit & 1) === 1 && fillBox(image, box, color));
  });
}

/** The page at twice its size. Scaling it down smooths its edges. */
export function drawSamplePage({ edited = false, gap = 0, drift = 0 }: PageVariant = {}): Image {
  const page = createImage(WIDTH, HEIGHT + gap);
  fillBox(page, fullBox(page), grey(246));
  for (let y = 0; y < page.height; y++) fillBox(page, { x: 0, y, width: 220, height: 1 }, rgb(70 - (y >> 4), 110, 220));
  write(page, "Orders this week", 260 + drift, 30, 37, INK);
  for (let i = 0; i < 6; i++) {
    write(page, "Reports and maps".slice(i, i + 9), 30 + drift, 50 + 70 * i, 23, WHITE);
    const x = 260 + 336 * (i % 3), y = 110 + gap + 300 * Math.floor(i / 3), card = { x, y, width: 300, height: 260 };
    for (let spread = 12; spread > 0; spread -= 2) {
      fillRounded(page, grow(card, spread), 12 + spread, grey(234 + spread));
    }
    fillRounded(page, card, 12, WHITE);
    const words = edited && i === 1 ? "Unpaid bills" : "Jumbled vowels fix quartz".slice(i, i + 14);
    write(page, words, x + 20 + drift, y + 20, 27, edited && i === 2 ? GREEN : INK);
    fillBox(page, { x, y: y + 64, width: 300, height: 2 }, grey(220));
    for (let line = 0; line < 3; line++) {
      const text = "we pack my box with five dozen jugs of ink".slice(i + 6 * line).slice(0, 19);
      write(page, text, x + 20 + drift, y + 84 + 32 * line, 21, grey(110));
    }
    fillRounded(page, { x: x + 20, y: y + 190, width: 130, height: 52 }, 8, edited && i === 0 ? GREEN : BLUE);
    write(page, "Open", x + 56 + drift, y + 204, 23, WHITE);
    if (edited && i === 4) fillRounded(page, { x: x + 220, y: y + 196, width: 40, height: 40 }, 20, GREEN);
  }
  return page;
}

/** A PNG file whose rows take turns with the filters that browsers use. Our own writer has only one. */
export function encodeLikeBrowser(image: Image, channels: 3 | 4): Uint8Array {
  const { width, height, data } = image, scanlines = createScanlines(image, channels), { bytes } = scanlines;
  for (let y = 0, out = 0; y < height; y++) {
    const filter = bytes[out++] = y === 0 ? SUB : [UP, PAETH, AVERAGE, PAETH, SUB][y % 5];
    for (let x = 0; x < width; x++) {
      for (let at = 4 * (y * width + x), end = at + channels; at < end; at++) {
        const left = x > 0 ? data[at - 4] : 0, up = y > 0 ? data[at - 4 * width] : 0;
        const corner = x > 0 && y > 0 ? data[at - 4 * width - 4] : 0;
        const simple = filter === SUB ? left : filter === UP ? up : left + up >> 1;
        bytes[out++] = data[at] - (filter === PAETH ? paeth(left, up, corner) : simple);
      }
    }
  }
  return encodeScanlines(scanlines, image);
}
