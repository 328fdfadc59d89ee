// The plain path: PNG rows of every colour type, depth and interlace to pixels.
import { createImage, type Image, OPAQUE, packedPixels } from "../src/image/image.ts";
import { damaged, dataView } from "./format.ts";
import { GREY, GREY_ALPHA, PALETTE, type PngChunks, type PngHeader, RGB } from "./png_chunks.ts";
import { unfilterRow } from "./png_filters.ts";

/** A sub-image of every `dx`-th column and `dy`-th row. */
interface Pass {
  x: number;
  y: number;
  dx: number;
  dy: number;
  columns: number;
  rows: number;
  rowBytes: number;
}

const ADAM7 = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

function interlacePasses({ width, height, depth, channels, interlaced }: PngHeader): Pass[] {
  return (interlaced ? ADAM7 : [[0, 0, 1, 1]]).map(([x, y, dx, dy]): Pass => {
    const columns = Math.ceil((width - x) / dx);
    const rowBytes = Math.ceil(columns * channels * depth / 8);
    return { x, y, dx, dy, columns, rows: Math.ceil((height - y) / dy), rowBytes };
  }).filter((pass) => pass.columns > 0 && pass.rows > 0);
}

/** How many bytes the pixel data inflates to. */
export function inflatedSize(header: PngHeader): number {
  return interlacePasses(header).reduce((sum, pass) => sum + pass.rows * (pass.rowBytes + 1), 0);
}

/** Reads the pixel in one column of an unfiltered row. */
type PixelReader = (row: Uint8Array, column: number) => number;

function sampleReader(depth: number): PixelReader {
  if (depth === 16) return (row, index) => (row[2 * index] << 8) | row[2 * index + 1];
  if (depth === 8) return (row, index) => row[index];
  const mask = (1 << depth) - 1;
  return (row, index) => (row[(index * depth) >>> 3] >> (8 - depth - ((index * depth) & 7))) & mask;
}

function paletteReader(sample: PixelReader, colors?: Uint8Array, alphas?: Uint8Array): PixelReader {
  if (!colors || colors.length % 3 !== 0) throw damaged("its palette is missing or incomplete");
  const palette = Int32Array.from(
    { length: Math.min(256, colors.length / 3) },
    (_, i) => ((alphas?.[i] ?? 255) << 24) | (colors[3 * i + 2] << 16) | (colors[3 * i + 1] << 8) | colors[3 * i],
  );
  return (row, column) => {
    const index = sample(row, column);
    if (index >= palette.length) throw damaged("a pixel lies outside its palette");
    return palette[index];
  };
}

function pixelReader({ header: { depth, colorType, channels }, others }: PngChunks): PixelReader {
  const sample = sampleReader(depth);
  const transparency = others.get("tRNS");
  if (colorType === PALETTE) return paletteReader(sample, others.get("PLTE"), transparency);
  const scale = 255 / (2 ** depth - 1);
  const byte = (value: number): number => (value * scale + 0.5) | 0;
  // For grey and RGB, tRNS names one colour, at full depth, that stands for transparent.
  const key = (channel: number): number =>
    transparency?.length === 2 * channels ? dataView(transparency).getUint16(2 * channel) : -1;
  if (colorType === GREY) {
    const clear = key(0);
    return (row, x) => sample(row, x) === clear ? 0 : OPAQUE | (byte(sample(row, x)) * 0x010101);
  }
  if (colorType === GREY_ALPHA) {
    return (row, x) => (byte(sample(row, 2 * x + 1)) << 24) | (byte(sample(row, 2 * x)) * 0x010101);
  }
  const clear = colorType === RGB ? [key(0), key(1), key(2)] : [-1, -1, -1];
  return (row, x) => {
    const at = x * channels;
    const red = sample(row, at), green = sample(row, at + 1), blue = sample(row, at + 2);
    if (red === clear[0] && green === clear[1] && blue === clear[2]) return 0;
    const alpha = channels === 4 ? byte(sample(row, at + 3)) : 255;
    return (alpha << 24) | (byte(blue) << 16) | (byte(green) << 8) | byte(red);
  };
}

/** Reads Apple's pixels, whose blue comes first and whose colours are multiplied by their alpha. */
function cgbiReader(read: PixelReader): PixelReader {
  return (row, column) => {
    const rgba = read(row, column), alpha = rgba >>> 24;
    const straight = (shift: number): number => Math.min(255, Math.round(((rgba >> shift) & 255) * 255 / alpha));
    return alpha === 0 ? 0 : (rgba & OPAQUE) | (straight(0) << 16) | (straight(8) << 8) | straight(16);
  };
}

/** Turns inflated rows into pixels. The rows are unfiltered in place. */
export function expandSamples(chunks: PngChunks, inflated: Uint8Array): Image {
  const { width, height, depth, channels, cgbi } = chunks.header;
  const read = cgbi && channels >= 3 ? cgbiReader(pixelReader(chunks)) : pixelReader(chunks);
  const image = createImage(width, height);
  const packed = packedPixels(image);
  const step = Math.ceil(depth * channels / 8);
  let at = 0;
  for (const pass of interlacePasses(chunks.header)) {
    let above: Uint8Array = new Uint8Array(pass.rowBytes);
    for (let j = 0; j < pass.rows; j++, at += pass.rowBytes + 1) {
      const row = inflated.subarray(at + 1, at + 1 + pass.rowBytes);
      unfilterRow(inflated[at], row, above, step);
      const start = (pass.y + j * pass.dy) * width + pass.x;
      for (let i = 0; i < pass.columns; i++) packed[start + i * pass.dx] = read(row, i);
      above = row;
    }
  }
  return image;
}
