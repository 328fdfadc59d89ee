// Whether two lossless pictures of text on a photograph are from one rasteriser.
import assert from "node:assert/strict";
import { isRedrawn } from "../../src/changes/noise/rasterisers.ts";
import { packedPixels } from "../../src/image/image.ts";
import { box, drawn } from "../support/pictures.ts";

const image = drawn(400, 200, "#334455"), raster = { image, packed: packedPixels(image) };

function line(row, width, how) {
  const place = box(10, 20 * row, width, 12);
  return { objects: [{ kind: "text", box: place, spread: 8 }], source: place, target: place, ...how };
}

const fitted = (misfit, leftover) => ({
  fit: { glyphs: [0, 8, 16].map((from) => ({ from, to: from + 7, dx: 0, misfit, leftover })) },
});
const areRedrawn = (...pairs) => isRedrawn({ source: raster, target: raster, pairs });

Deno.test("copies on a photograph say that one rasteriser drew both, if they are most of the text", () => {
  assert.equal(areRedrawn(line(1, 300, { isCopy: true }), line(2, 40, fitted(0.2, 0.2))), false);
  assert.equal(areRedrawn(line(1, 100, { isCopy: true }), line(2, 300, fitted(0.2, 0.2))), true);
});

Deno.test("a busy ground excuses no other shapes of a line that stayed on it", () => {
  assert.equal(areRedrawn(line(1, 300, fitted(0, 0.2))), true);
  assert.equal(areRedrawn({ ...line(1, 300, fitted(0, 0.2)), target: box(10, 90, 300, 12) }), false);
});
