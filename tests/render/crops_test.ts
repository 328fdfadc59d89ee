import assert from "node:assert/strict";
import { contains, fullBox } from "../../src/image/box.ts";
import { planCrops } from "../../src/render/crops.ts";
import { box } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const PAGE = { width: 1280, height: 9000 };
const mark = (kind, ...place) => ({ kind, box: box(...place) });
const boxesOf = (...marks) => planCrops(marks, PAGE).map((crop) => crop.box);

Deno.test("a crop has the page's width and 32 px above and below its change", () => {
  assert.deepEqual(boxesOf(mark("changed", 500, 1000, 40, 20)), [box(0, 968, 1280, 84)]);
});

Deno.test("nearby changes share a crop, and changes come before moves", () => {
  const marks = [mark("moved", 0, 100, 90, 20), mark("added", 0, 5000, 40, 20), mark("changed", 700, 5060, 40, 20)];
  assert.deepEqual(boxesOf(...marks), [box(0, 4968, 1280, 144), box(0, 68, 1280, 84)]);
});

Deno.test("crops keep to their limits, wherever the changes are", () => {
  const random = new Random("crops");
  for (let round = 0; round < 500; round++) {
    const page = { width: random.pick([40, 390, 1280, 1281, 5000]), height: random.pick([30, 900, 20_000]) };
    const marks = Array.from({ length: random.int(1, 30) }, () => {
      const [x, y] = [random.int(0, page.width - 1), random.int(0, page.height - 1)];
      return mark("changed", x, y, random.int(1, page.width - x), random.int(1, Math.min(page.height - y, 2000)));
    });
    const crops = planCrops(marks, page);
    const sizes = crops.map(({ box, step }) => [Math.ceil(box.width / step), Math.ceil(box.height / step)]);
    assert.ok(crops.length >= 1 && crops.length <= 3 && crops.every((crop) => contains(fullBox(page), crop.box)));
    assert.ok(sizes.every(([width, height]) => width <= 1280 && height >= 1 && height <= 1024), String(sizes));
    assert.ok(3 * sizes.reduce((sum, [width, height]) => sum + width * height, 0) <= 2_000_000, String(sizes));
  }
});

Deno.test("a tall first crop leaves a small later one whole", () => {
  const marks = [{ x: 0, y: 0, width: 600, height: 900 }, { x: 40, y: 2000, width: 115, height: 36 }].map((box) => ({
    kind: "changed",
    box,
  }));
  const crops = planCrops(marks, { width: 1280, height: 3000 });
  assert.deepEqual(crops.map(({ topOnly }) => topOnly), [true, false]);
  assert.equal(crops[1].box.height, 100);
});
