import assert from "node:assert/strict";
import { edges } from "../../src/align/plane.ts";
import { box, imageOf, pixelAt } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

function plainStrength(p, q) {
  const gap = Math.max(...[0, 1, 2].map((channel) => Math.abs(p[channel] - q[channel])));
  return Math.floor(45 * Math.sqrt(Math.max(0, Math.min(gap, 128) - 3)));
}

Deno.test("edges equal their definition, at full size and at half", () => {
  const random = new Random("edges");
  for (let round = 0; round < 100; round++) {
    const [middle, spread, level] = [random.pick([5, 128, 250]), random.pick([1, 2, 5]), random.int(0, 1)];
    const sample = () => random.next() < 0.03 ? random.int(0, 255) : middle + random.int(-spread, spread);
    const image = imageOf(30, 14, () => [sample(), sample(), sample(), 255]);
    const part = box(random.int(0, 5), random.int(0, 3), random.int(3, 25), random.int(3, 11));
    const { width, height, values } = edges(image, part, level), plain = new Uint16Array(width * height);
    for (let y = 0; y < height << level; y++) {
      for (let x = 0; x < width << level; x++) {
        const at = (dx, dy) => pixelAt(image, part.x + x + dx, part.y + y + dy);
        plain[(y >> level) * width + (x >> level)] += plainStrength(at(0, 0), at(1, 0)) +
          plainStrength(at(0, 0), at(0, 1));
      }
    }
    assert.deepEqual(values, plain, `round ${round}`);
  }
});
