// What is taken for a corner with another radius, and what is not.
import assert from "node:assert/strict";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { radiusChange } from "../../src/changes/rest/corners.ts";
import { Difference } from "../../src/changes/rest/difference.ts";
import { packedPixels } from "../../src/image/image.ts";
import { box, imageOf } from "../support/pictures.ts";

const SIZE = 120, [START, END] = [20, 100];

/** How far a point is inside a square with round corners. */
function depthIn(x, y, radius) {
  const [u, v] = [x, y].map((at) => Math.abs(at - (START + END) / 2) - (END - START) / 2 + radius);
  return radius - Math.hypot(Math.max(u, 0), Math.max(v, 0)) - Math.min(0, Math.max(u, v));
}

/** A grey square on a pale ground. Its border is 1 px wide, and its shadow 8. */
function square(radius, { fill = 40, border = fill, shadow = 0 } = {}) {
  const image = imageOf(SIZE, SIZE, (x, y) => {
    const depth = depthIn(x + 0.5, y + 0.5, radius), cover = (from) => Math.max(0, Math.min(1, depth - from + 0.5));
    const ground = 240 - shadow * Math.max(0, Math.min(1, 1 + depth / 8));
    const level = Math.round(ground + cover(0) * (border - ground) + cover(1) * (fill - border));
    return [level, level, level, 255];
  });
  return { image, packed: packedPixels(image) };
}

function change(source, target, place = box(10, 10, 40, 40), isRedrawn = false) {
  const noise = estimateNoise({ loss: { source: 0, target: 0 }, converted: false }, isRedrawn);
  return radiusChange(new Difference({ source, target }, { source: place, target: place }, noise));
}

Deno.test("both radii are measured to a pixel, of a fill and of an outline, at one corner or at all", () => {
  for (const style of [{}, { fill: 240, border: 40 }, { shadow: 24 }]) {
    for (const [from, to] of [[0, 8], [4, 12], [20, 6], [12, 24]]) {
      for (const place of [box(10, 10, 40, 40), box(10, 10, 100, 100)]) {
        const found = change(square(from, style), square(to, style), place),
          told = JSON.stringify([style, from, found]);
        assert.ok(found && Math.abs(found.from - from) <= 1 && Math.abs(found.to - to) <= 1, told);
      }
    }
  }
});

Deno.test("a border in another colour is no corner, though its inner edge is an arc", () => {
  const bordered = (border) => square(12, { fill: 40, border });
  assert.equal(change(bordered(60), bordered(220), box(20, 20, 12, 12)), undefined);
});

Deno.test("a radius 4 px off is told within one rasteriser, and not by this measure between two", () => {
  assert.deepEqual(change(square(8), square(12)), { from: 8, to: 12 });
  assert.equal(change(square(8), square(12), undefined, true), undefined);
});
