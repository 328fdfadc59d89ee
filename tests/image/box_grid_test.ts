import assert from "node:assert/strict";
import { BoxGrid } from "../../src/image/box_grid.ts";
import { box } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const share = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

Deno.test("a grid finds each box that a plain scan finds, once, also for boxes that hang over its edge", () => {
  for (let seed = 0; seed < 100; seed++) {
    const random = new Random(seed), size = { width: random.pick([1, 64, 128, 333]), height: random.int(1, 400) };
    const anyBox = () => {
      const [width, height] = [0, 1].map(() => random.pick([1, 2, 63, 64, 65, random.int(1, 300)]));
      return box(random.int(1 - width, size.width - 1), random.int(1 - height, size.height - 1), width, height);
    };
    const items = Array.from({ length: random.int(0, 40) }, (_, id) => ({ id, box: anyBox() }));
    const grid = BoxGrid.of(size, items);
    for (const wanted of Array.from({ length: 20 }, anyBox)) {
      assert.deepEqual(
        grid.overlapping(wanted).sort((a, b) => a.id - b.id),
        items.filter((item) => share(item.box, wanted)),
        `seed ${seed}`,
      );
    }
  }
});
