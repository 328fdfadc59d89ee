import assert from "node:assert/strict";
import { cloneImage, crop, fillBox } from "../../src/image/image.ts";
import { resample, resampleAll } from "../../src/image/resample.ts";
import { assertClose, box, drawn, imageOf, noise, pixelAt } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

Deno.test("resampling gives the mean of the area that each pixel covers", () => {
  const image = noise(36, 18, new Random("resample"));
  for (const step of [1.5, 2, 3, 4.5]) {
    // In half pixels every footprint is whole.
    const side = 2 * step;
    const expected = imageOf(36 / step, 18 / step, (x, y) => {
      const halves = Array.from(
        { length: side * side },
        (_, i) => pixelAt(image, (x * side + i % side) >> 1, (y * side + Math.floor(i / side)) >> 1),
      );
      return [0, 1, 2, 3].map((channel) =>
        Math.round(halves.reduce((sum, half) => sum + half[channel], 0) / side ** 2)
      );
    });
    assertClose(resample(image, step).data, expected.data, 1, `step ${step}:`);
  }
});

Deno.test("a transparent pixel lends no colour to its neighbours", () => {
  const half = drawn(2, 2, "#00000000", [box(0, 0, 1, 2), "#ff8000"]);
  assert.deepEqual([...resample(half, 2).data], [255, 128, 0, 128]);
});

/** Noise under flat patches, one of them translucent. */
function patchy(width, height, random) {
  const image = noise(width, height, random);
  fillBox(image, box(3, 0, width - 3, 7), 0xff336699 | 0);
  fillBox(image, box(0, 9, 27, 6), -1);
  fillBox(image, box(width - 9, 16, 5, 3), 0x80102030 | 0);
  return image;
}

/** The plain version: each pixel's share of each footprint, weighted by alpha. */
function plainResample(image, step, { width, height }) {
  const share = (at, out) => Math.max(0, Math.min(at + 1, (out + 1) * step) - Math.max(at, out * step));
  return imageOf(width, height, (x, y) => {
    const sums = [0, 0, 0];
    let alpha = 0, covered = 0;
    for (let j = 0; j < image.height; j++) {
      for (let i = 0; i < image.width; i++) {
        const part = share(i, x) * share(j, y), pixel = pixelAt(image, i, j);
        covered += part, alpha += part * pixel[3];
        for (const channel of [0, 1, 2]) sums[channel] += part * pixel[3] * pixel[channel];
      }
    }
    return [...sums.map((sum) => sum / alpha), alpha / covered].map(Math.round);
  });
}

Deno.test("flat stretches, halving and odd sizes give what the plain version does", () => {
  for (const [width, height] of [[44, 22], [45, 21]]) {
    const image = patchy(width, height, new Random(`patchy ${width}`));
    for (const step of [1.3, 2, 2.1, 3]) {
      const found = resample(image, step);
      assertClose(found.data, plainResample(image, step, found).data, step === 2 ? 0 : 1, `step ${step}:`);
    }
  }
});

Deno.test("images resampled together are as if each were alone", () => {
  const first = patchy(45, 21, new Random("together")), edited = cloneImage(first);
  fillBox(edited, box(44, 10, 1, 1), 0xff000000 | 0);
  const images = [first, edited, crop(first, box(0, 0, 45, 20))];
  for (const step of [1, 2, 2.1]) {
    assert.deepEqual(
      resampleAll(images, step),
      images.map((image) => resample(image, step)),
    );
  }
});
