import { dataView, type Scanlines } from "../../codecs/format.ts";
import { createScanlines, encodeIndexed, encodeScanlines, filterRow } from "../../codecs/png_writer.ts";
import { allocateImage, type Allocator, HEAP } from "../image/allocator.ts";
import { areOpaque } from "../image/alpha.ts";
import { over, WHITE } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { DIFFERING, FAINT, type Heat, heatRow, SMOOTHED } from "../pixels/heat.ts";

function rgba(red: number, green: number, blue: number, alpha: number): number {
  return (alpha << 24) | (blue << 16) | (green << 8) | red;
}

/** The colour of each heat level: from yellow to red, and more opaque, as intensity rises. */
const PALETTE: Int32Array = Int32Array.from({ length: 256 }, (_, level) => {
  if (level === 0) return 0;
  if (level === SMOOTHED) return rgba(255, 235, 0, 70);
  if (level === FAINT) return rgba(255, 215, 0, 130);
  const strength = Math.min(1, (level - DIFFERING) / 176);
  return rgba(255, 200 * (1 - strength), 0, 150 + 90 * strength);
});

/** The heat as a PNG file that is transparent where pixels match. */
export function encodeHeatmap(heat: Heat): Uint8Array {
  return encodeIndexed(heat.rows, heat, PALETTE);
}

/** Writes row `y` of the base, over white and under its heat, into `row`. */
function paintRow(base: Int32Array, heat: Heat, y: number, row: Int32Array, opaque: boolean = false): void {
  const { width, rows } = heat, levels = heatRow(heat, y);
  row.set(base.subarray(y * width, (y + 1) * width));
  if (!opaque && !areOpaque(row)) { for (let x = 0; x < width; x++) row[x] = over(row[x], WHITE); }
  if (heat.drawn[y] === 0) return;
  const view = dataView(rows);
  let lastLevel = 0, lastWord = 0, painted = 0;
  for (let x = 0; x < width; x++) {
    const level = rows[levels + x];
    if (level === 0) {
      while (x + 8 < width && (view.getInt32(levels + x + 1) | view.getInt32(levels + x + 5)) === 0) x += 8;
      continue;
    }
    if (level !== lastLevel || row[x] !== lastWord) painted = over(PALETTE[lastLevel = level], lastWord = row[x]);
    row[x] = painted;
  }
}

/** The heat laid over an image of its size. */
export function compositeImage(base: Image, heat: Heat, allocator: Allocator = HEAP): Image {
  const composite = allocateImage(allocator, heat.width, heat.height);
  const [from, to] = [packedPixels(base), packedPixels(composite)];
  for (let y = 0; y < heat.height; y++) paintRow(from, heat, y, to.subarray(y * heat.width, (y + 1) * heat.width));
  return composite;
}

/**
 * Filters the composite's rows from `top` to just before `bottom` into `scanlines`. If those
 * are `reused` from an opaque base's own file, only the rows that are drawn on need filtering.
 */
export function drawRows(
  base: Image,
  heat: Heat,
  scanlines: Scanlines,
  reused: boolean,
  top: number,
  bottom: number,
): void {
  const packed = packedPixels(base), row = new Int32Array(heat.width);
  for (let y = top; y < bottom; y++) {
    // A kept row is filtered against the one above, so that one must be untouched too.
    if (reused && heat.drawn[y] === 0 && (y === 0 || heat.drawn[y - 1] === 0)) continue;
    paintRow(packed, heat, y, row, reused);
    filterRow(row, scanlines, y);
  }
}

/** The composite as a PNG file. It overwrites the `reusable` rows. */
export function encodeComposite(base: Image, heat: Heat, reusable?: Scanlines): Uint8Array {
  const scanlines = reusable ?? createScanlines(heat, 3);
  drawRows(base, heat, scanlines, reusable !== undefined, 0, heat.height);
  const bytes = scanlines.bytes.subarray(0, (heat.width * scanlines.channels + 1) * heat.height);
  return encodeScanlines({ ...scanlines, bytes }, heat);
}
