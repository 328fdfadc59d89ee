import assert from "node:assert/strict";
import { findCopies } from "../../src/align/exact.ts";
import { crop, packedPixels } from "../../src/image/image.ts";
import { imageOf } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

function plainCopies(scene, template) {
  const [s, t] = [scene, template].map(packedPixels), copies = [];
  for (let y = 0; y + template.height <= scene.height; y++) {
    for (let x = 0; x + template.width <= scene.width; x++) {
      const at = (i) => (y + Math.floor(i / template.width)) * scene.width + x + i % template.width;
      if (t.every((rgba, i) => rgba === s[at(i)])) copies.push({ x, y });
    }
  }
  return copies;
}

Deno.test("reading one row in several finds the copies that trying every place does", () => {
  const random = new Random("copies");
  for (let round = 0; round < 60; round++) {
    // A tile that repeats, some of whose rows are of one colour.
    const [across, down] = [random.int(25, 40), random.int(30, 60)], flatShare = random.pick([0, 0.3, 0.8]);
    const tile = Array.from({ length: down }, () => {
      const level = random.next() < flatShare ? random.int(0, 255) : undefined;
      return Array.from({ length: across }, () => level ?? random.int(0, 255));
    });
    const scene = imageOf(71, 133, (x, y) => [tile[y % down][x % across], 9, 9, 255]);
    const size = { width: random.int(2, 20), height: random.int(2, 45) };
    const template = crop(scene, { x: random.int(0, 71 - size.width), y: random.int(0, 133 - size.height), ...size });
    assert.deepEqual(findCopies(scene, template), plainCopies(scene, template).slice(0, 64), `round ${round}`);
  }
});
