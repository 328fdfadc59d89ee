import assert from "node:assert/strict";
import * as fc from "fast-check";
import { composeScene } from "../../src/present/line_up.ts";
import type { Piece } from "../../src/present/viewer/scene.ts";

const change = (kind: string, [x, y, width, height]: number[], dx?: number, dy?: number) => ({
  ...{ kind, dx, dy, description: "" },
  box: { x, y, width, height },
});

function sceneOf(changes: unknown[], heights = [1000, 1000], pageShift?: object) {
  const [before, after] = heights.map((height) => ({ url: "", size: { width: 800, height } }));
  return composeScene({ changes, pageShift, before, after, masks: [] } as never);
}

/** The point of the picture that shows at a point of the sheet. */
function shownAt(pieces: Piece[], x: number, y: number) {
  const piece = pieces.findLast(([left, top, w, h]) => x >= left && x < left + w && y >= top && y < top + h);
  return piece && [x - piece[0] + piece[4], y - piece[1] + piece[5]];
}

/** The point of the earlier picture that lies beneath a point of the later. */
function beneath({ layouts }: ReturnType<typeof sceneOf>, x: number, y: number) {
  const layout = layouts.at(-1)!;
  const [, top, , , , fromY] = layout.after.findLast((piece) => piece[5] <= y)!;
  return shownAt(layout.beneath, x, top + y - fromY);
}

Deno.test("whatever bands come and go, kept rows are level and no row is lost", async () => {
  const bands = fc.array(fc.tuple(fc.constantFrom("added", "removed"), fc.integer({ min: 1, max: 90 }), fc.nat(200)));
  await fc.assert(
    fc.property(bands, (bands) => {
      const changes = [], kept = [[0, 0]], heights = [50, 50];
      for (const [kind, height, rest] of bands) {
        const side = Number(kind === "added"), rows = rest + 20;
        changes.push(change(kind, [0, heights[side], 800, height]));
        heights[side] += height;
        const [from, to] = heights;
        if (from !== to) changes.push(change("moved", [20, to, 760, rows], 0, to - from));
        kept.push([from, to], [from + rows - 1, to + rows - 1]);
        [heights[0], heights[1]] = [from + rows, to + rows];
      }
      const scene = sceneOf(changes, heights), { before, after } = scene.layouts.at(-1)!;
      for (const [from, to] of kept) {
        assert.deepEqual(beneath(scene, 400, to), [400, from]);
        const [first, second] = scene.place({ x: 400, y: to, width: 1, height: 1 }).at(-1)!;
        assert.deepEqual([shownAt(before, 400, first[1]), shownAt(after, 400, second[1])], [[400, from], [400, to]]);
        assert.equal(first[1], second[1]);
      }
      assert.deepEqual([before, after].map((pieces) => pieces.reduce((sum, piece) => sum + piece[3], 0)), heights);
    }),
    { seed: 19, numRuns: 300 },
  );
});

Deno.test("a sidebar stays put beside content that was pushed down, and an edit below that goes with it", () => {
  const scene = sceneOf([
    change("added", [200, 50, 600, 100]),
    change("changed", [700, 1040, 40, 12]),
    change("changed", [20, 500, 40, 12]),
    change("moved", [200, 160, 580, 860], 0, 100),
  ], [1000, 1100]);
  assert.deepEqual(
    [[100, 100], [30, 505], [400, 505], [710, 1045], [400, 100]].map(([x, y]) => beneath(scene, x, y)),
    [[100, 100], [30, 505], [400, 405], [710, 945], undefined],
  );
});

Deno.test("things that swapped places are overlaid on themselves, and stay as they were in their own pane", () => {
  const scene = sceneOf([change("moved", [400, 50, 300, 200], 350, 0), change("moved", [50, 50, 300, 200], -350, 0)]);
  assert.deepEqual([beneath(scene, 410, 60), beneath(scene, 60, 60)], [[60, 60], [410, 60]]);
  assert.deepEqual(scene.layouts[1].before, scene.layouts[0].before);
  const [first, second] = scene.place({ x: 60, y: 60, width: 10, height: 10, inSource: true })[1];
  assert.deepEqual([first[0], second[0]], [60, 410]);
});

Deno.test("what moved alone leaves no copy behind, and a nudge is left to be seen", () => {
  const far = sceneOf([change("moved", [100, 400, 80, 30], 0, 300)]);
  assert.deepEqual([beneath(far, 110, 410), beneath(far, 110, 110)], [[110, 110], undefined]);
  assert.deepEqual(far.layouts[1].before, far.layouts[0].before);
  assert.equal(sceneOf([change("moved", [100, 400, 80, 30], 2, 1)]).layouts.length, 1);
  assert.equal(sceneOf([change("moved", [20, 400, 760, 500], 0, 1)]).layouts.length, 2);
});

Deno.test("a shift that only the page's elements show is lined up too", () => {
  const scene = sceneOf([change("moved", [20, 300, 760, 40], 0, 80)], [1000, 1400], { dy: 400, belowY: 70 });
  assert.deepEqual([30, 300, 1300].map((y) => beneath(scene, 400, y)), [[400, 30], undefined, [400, 900]]);
});
