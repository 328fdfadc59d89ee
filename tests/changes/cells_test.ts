import assert from "node:assert/strict";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { differingCells } from "../../src/changes/rest/cells.ts";
import { Mask } from "../../src/changes/rest/mask.ts";
import { packedPixels } from "../../src/image/image.ts";
import { box, drawn } from "../support/pictures.ts";

const rasterOf = (image) => ({
  image,
  packed: packedPixels(image),
  loss: 0,
  pairLoss: 0,
  mask: new Mask(image, () => [], [], 1),
});

/** How far off a grey cell is, where the target is white and has a black banner 16 px further down. */
function strengthsUnder(...downs) {
  const source = rasterOf(drawn(8, 32, "#ffffff", [box(0, 0, 8, 8), "#f0f0f0"]));
  const target = rasterOf(drawn(8, 32, "#ffffff", [box(0, 16, 8, 8), "#000000"]));
  return differingCells(source, target, {
    noise: estimateNoise({ loss: { source: 0, target: 0 } }, false),
    unlike: { inBand: () => Uint8Array.of(1) },
    spanOf: (top) => [0, top === 0 ? 8 : 0],
    around: () => ({ shifts: downs.map((y) => ({ x: 0, y })), fills: [], tint: 0, isPhotograph: false }),
    isRough: false,
  }).map(({ strength }) => strength);
}

Deno.test("a shadow that a banner pushed away is as faint as it was, and not as strong as the banner", () => {
  assert.deepEqual(strengthsUnder(16), [240]);
  assert.deepEqual(strengthsUnder(16, 0), [15]);
});

Deno.test("a cell is rated by its likeliest shift where its neighbours went much the same way", () => {
  assert.deepEqual(strengthsUnder(16, 8), [240]);
});
