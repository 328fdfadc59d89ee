import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";

export const fixture = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));

export const box = (x, y, width, height) => ({ x, y, width, height });

/** `#rrggbb` or `#rrggbbaa` as four bytes. */
export const rgba = (hex) => hex.padEnd(9, "f").slice(1).match(/../g).map((pair) => parseInt(pair, 16));

export function imageOf(width, height, colorAt) {
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(colorAt(x, y), (y * width + x) * 4);
  return { width, height, data };
}

/** A background with boxes on it, each as `[box, colour]`. */
export function drawn(width, height, background, ...boxes) {
  const data = new Uint8Array(width * height * 4), words = new Uint32Array(data.buffer);
  for (const [part, color] of [[box(0, 0, width, height), background], ...boxes]) {
    const [word] = new Uint32Array(Uint8Array.from(rgba(color)).buffer);
    for (let y = part.y; y < part.y + part.height; y++) {
      words.fill(word, y * width + part.x, y * width + part.x + part.width);
    }
  }
  return { width, height, data };
}

export function noise(width, height, random) {
  const data = new Uint8Array(width * height * 4).map((_, i) => i % 4 === 3 ? 255 : random.int(0, 255));
  return { width, height, data };
}

export const pixelAt = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

export function assertClose(actual, expected, slack, label = "") {
  const isClose = actual.length === expected.length &&
    expected.every((value, i) => Math.abs(actual[i] - value) <= slack);
  assert.ok(isClose, `${label} [${actual}] is not within ${slack} of [${expected}]`);
}

/** Names the first pixel that differs, where `deepEqual` would print them all. */
export function assertSamePixels(actual, expected, label = "") {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height], label);
  const bytesOf = ({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (bytesOf(actual).equals(bytesOf(expected))) return;
  const at = expected.data.findIndex((byte, i) => byte !== actual.data[i]) >> 2;
  if (at < 0) return;
  const [x, y] = [at % actual.width, Math.floor(at / actual.width)];
  assert.fail(`${label} (${x}, ${y}) is ${pixelAt(actual, x, y)}, not ${pixelAt(expected, x, y)}`);
}
