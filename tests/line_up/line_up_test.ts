import assert from "node:assert/strict";
import * as fc from "fast-check";
import { createImage, type Image } from "../../src/image/image.ts";
import { compose } from "../../src/line_up/compose.ts";
import { findLineUp } from "../../src/line_up/find.ts";
import type { Piece } from "../../src/line_up/layout.ts";
import { Random } from "../support/random.ts";

/** A block of speckles that stands for words, which `fill` names; or with a number, a flat grey. */
type Block = [x: number, y: number, width: number, height: number, fill: string | number];

function draw(height: number, blocks: Block[]): Image {
  const image = createImage(400, height);
  image.data.fill(255);
  for (const [left, top, w, h, fill] of blocks) {
    const random = new Random(fill);
    for (let y = top; y < top + h; y++) {
      for (let x = left; x < left + w; x++) {
        const at = (y * 400 + x) * 4;
        image.data.fill(typeof fill === "number" ? fill : random.pick([0, 120, 255]), at, at + 3);
      }
    }
  }
  return image;
}

const moved = ([x, y, width, height]: (number | string)[], dx: number, dy: number) => ({
  kind: "moved",
  dx,
  dy,
  box: { x, y, width, height },
});
const down = (dy: number, blocks: Block[]) => blocks.map(([x, y, ...rest]): Block => [x, y + dy, ...rest]);

function sceneOf(source: Image, target: Image, changes: object[], masks: object[] = []) {
  const [before, after] = [source, target].map((size) => ({ url: "", size }));
  const lineUp = findLineUp(source, target, changes as never);
  return { lineUp, ...compose({ changes, lineUp, before, after, masks } as never) };
}

/** The point of the picture that shows at a point of the sheet. */
function shownAt(pieces: Piece[], x: number, y: number) {
  const piece = pieces.findLast(([left, top, w, h]) => x >= left && x < left + w && y >= top && y < top + h);
  return piece && [x - piece[0] + piece[4], y - piece[1] + piece[5]];
}

/** The point of the earlier picture that lies beneath a point of the later. */
function beneath({ layouts }: ReturnType<typeof sceneOf>, x: number, y: number) {
  const layout = layouts.at(-1)!;
  const [, top, , , , fromY] = layout.after.find(([left, , w, h, , fromY]) =>
    x >= left && x < left + w && y >= fromY && y < fromY + h
  )!;
  return shownAt(layout.beneath, x, top + y - fromY);
}

const covered = (pieces: Piece[]) => pieces.reduce((sum, [, , w, h]) => sum + w * h, 0);

Deno.test("whatever bands come and go, kept rows are level and no pixel is lost", () => {
  const bands = fc.array(fc.tuple(fc.nat(1), fc.integer({ min: 9, max: 60 }), fc.nat(40)), { maxLength: 5 });
  fc.assert(
    fc.property(bands, (bands) => {
      const blocks: Block[][] = [[[20, 0, 360, 30, "head"]], [[20, 0, 360, 30, "head"]]],
        heights = [30, 30],
        changes = [],
        kept = [[0, 0]];
      for (const [at, [side, height, rest]] of bands.entries()) {
        blocks[side].push([20, heights[side], 360, height, `band ${at}`]);
        heights[side] += height;
        const [from, to] = heights, rows = rest + 30;
        for (const i of [0, 1]) blocks[i].push([20, heights[i] + 6, 360, rows - 12, `kept ${at}`]);
        if (from !== to) changes.push(moved([20, to + 6, 360, rows - 12], 0, to - from));
        kept.push([from + 6, to + 6], [from + rows - 7, to + rows - 7]);
        [heights[0], heights[1]] = [from + rows, to + rows];
      }
      const scene = sceneOf(draw(heights[0], blocks[0]), draw(heights[1], blocks[1]), changes),
        { before, after } = scene.layouts.at(-1)!;
      for (const [from, to] of kept) {
        assert.deepEqual(beneath(scene, 200, to), [200, from]);
        const [first, second] = scene.place({ target: { x: 200, y: to, width: 1, height: 1 } }).at(-1)!;
        assert.deepEqual([shownAt(before, 200, first[1]), shownAt(after, 200, second[1])], [[200, from], [200, to]]);
      }
      assert.deepEqual([before, after].map(covered), heights.map((height) => 400 * height));
    }),
    { seed: 19, numRuns: 60 },
  );
});

const lines = (x: number, width: number, tops: number[]) => tops.map((y): Block => [x, y, width, 12, `line ${x} ${y}`]);
const LABELS = lines(10, 60, [30, 48, 66, 84, 102, 120, 138]), MAIN = lines(130, 250, [60, 90, 120, 150, 180]);
const FOOTER: Block[] = [[10, 260, 380, 12, "footer"]];
const shell = (dy: number, main: Block[]) =>
  draw(290 + dy, [[0, 0, 100, 250 + dy, 225], ...LABELS, ...main, ...down(dy, FOOTER)]);

Deno.test("a gap goes round a sidebar, along its edge, though one move spans the main column and the footer", () => {
  const [old, now] = [shell(0, MAIN), shell(25, [[100, 20, 300, 25, 180], ...down(25, MAIN)])];
  const added = sceneOf(old, now, [moved([10, 85, 380, 212], 0, 25)]),
    removed = sceneOf(now, old, [moved([10, 60, 380, 212], 0, -25)]);
  for (const [{ lineUp }, side] of [[added, "source"], [removed, "target"]] as const) {
    const [{ steps: [[, beside], step, ...more], ...gap }] = lineUp!.gaps;
    assert.deepEqual([gap, step, more, lineUp!.moves], [{ side, height: 25 }, [100, 20], [], []]);
    assert.ok(beside >= 150 && beside <= 250, `${beside} is under the labels`);
  }
  assert.deepEqual([[20, 70], [200, 90], [20, 290], [200, 30]].map(([x, y]) => beneath(added, x, y)), [
    [20, 70],
    [200, 65],
    [20, 265],
    undefined,
  ]);
});

Deno.test("a gap cuts no word that was rewritten, so all of the old words are still shown", () => {
  const page = (words: Block[], dy: number) =>
    draw(200 + dy, [[20, 10, 360, 12, "above"], ...words, [20, 66 + dy, 360, 12, "below"]]);
  const old = page([[20, 26, 300, 36, "old"]], 0), now = page([[20, 26, 100, 56, "new"]], 20);
  const { lineUp, layouts: [, { beneath }] } = sceneOf(old, now, []);
  for (const [, y] of lineUp!.gaps[0].steps) assert.ok(y <= 26 || y >= 62, `row ${y} is in the old words`);
  assert.equal(covered(beneath), 400 * 200);
});

Deno.test("a nudge is left to be seen, also under a banner, but not what pushes the rest", () => {
  const [top, line, rest] = [lines(20, 360, [10]), lines(20, 360, [100]), lines(20, 360, [150, 180])];
  const old = draw(220, [...top, ...lines(20, 360, [50]), ...line, ...rest]);
  const page = (nudge: number, after: number) =>
    draw(220 + after, [...top, ...down(40, lines(20, 360, [50])), ...down(40 + nudge, line), ...down(after, rest)]);
  const changes = [moved([20, 90, 360, 12], 0, 40), moved([20, 143, 360, 12], 0, 43)];
  assert.deepEqual(beneath(sceneOf(old, page(3, 40), changes), 200, 145), [200, 105]);
  assert.deepEqual(beneath(sceneOf(old, page(3, 43), changes), 200, 145), [200, 102]);
  const all = sceneOf(shell(0, MAIN), draw(290, down(1, MAIN)), [moved([130, 61, 250, 132], 0, 1)]);
  assert.deepEqual(beneath(all, 200, 125), [200, 124]);
});

Deno.test("things that swapped places are overlaid on themselves, and stay as they were in their own pane", () => {
  const [a, b]: Block[] = [[20, 20, 100, 50, "a"], [220, 20, 100, 50, "b"]];
  const changes = [moved(b, 200, 0), moved(a, -200, 0)];
  const scene = sceneOf(draw(100, [a, b]), draw(100, [[20, 20, 100, 50, "b"], [220, 20, 100, 50, "a"]]), changes);
  assert.deepEqual([beneath(scene, 230, 30), beneath(scene, 30, 30)], [[30, 30], [230, 30]]);
  assert.deepEqual(scene.layouts[1].before, scene.layouts[0].before);
  const [first, second] = scene.place({ source: { x: 30, y: 30, width: 10, height: 10 } })[1];
  assert.deepEqual([first[0], second[0]], [30, 230]);
});

Deno.test("a move is not laid over what was removed, nor where the pixels deny it", () => {
  const card = (at: number, name: string): Block => [20 + 120 * at, 20, 100, 50, name];
  const old = draw(100, [card(0, "a"), card(1, "b"), card(2, "c")]),
    changes = [moved(card(0, ""), -120, 0), moved(card(1, ""), -120, 0)];
  const scene = sceneOf(old, draw(100, [card(0, "b"), card(1, "c")]), changes);
  assert.equal(scene.layouts.length, 1);
  const [[first, second, , lacking]] = scene.place({ source: { x: 20, y: 20, width: 100, height: 50 }, isAlone: true });
  assert.deepEqual([first, second, lacking], [[20, 20, 100, 50], [20, 20, 0, 50], "second"]);
  const alone = (name: string) =>
    sceneOf(draw(100, [card(0, "a")]), draw(100, [card(2, name)]), [moved(card(2, ""), 240, 0)]);
  assert.deepEqual([beneath(alone("a"), 270, 30), beneath(alone("a"), 30, 30)], [[30, 30], undefined]);
  assert.equal(alone("other").lineUp, undefined);
});
