// The tuned loops of segmenting and of measuring text, against plain versions of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decodeImage } from "../../codecs/decode.ts";
import { Mask } from "../../src/changes/rest/mask.ts";
import { PARAMETERS } from "../../src/changes/parameters.ts";
import { fitLine } from "../../src/changes/text/glyphs.ts";
import { leftAfterHinting } from "../../src/changes/text/hinting.ts";
import { inkOf, momentsOf } from "../../src/changes/text/ink.ts";
import { blurred, PHASES, reconcile } from "../../src/changes/text/ink_plane.ts";
import { COLUMNS_PER_SIGMA, createStrip, ROWS, wholeSpan } from "../../src/changes/text/strip.ts";
import { warp } from "../../src/changes/text/warp.ts";
import { Ringing } from "../../src/changes/noise/ringing.ts";
import { findFlatRuns } from "../../src/changes/segment/flat_runs.ts";
import { segment } from "../../src/changes/segment/scene.ts";
import { lossyGap } from "../../src/image/color.ts";
import { packedPixels } from "../../src/image/image.ts";
import { Scratch } from "../../src/image/scratch.ts";
import { dilate, erode } from "../../src/pixels/morphology.ts";
import { box, drawn, fixture, imageOf } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const scene = segment(await decodeImage(readFileSync(fixture("before.png")), "before.png"), 0);
const INKS = scene.objects.filter(({ kind }) => kind === "text").map((line) => inkOf(scene, line));
assert.ok(INKS.length >= 10);

const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const total = (items, value) => items.reduce((sum, item) => sum + value(item), 0);
const assertNear = (actual, expected, label) =>
  assert.ok(Math.abs(actual - expected) <= 1e-3 * (1 + Math.abs(expected)), `${label}: ${actual}, not ${expected}`);

Deno.test("flat runs end at each edge, and dithering ends none", () => {
  const random = new Random(5), pick = (count) => random.int(0, count - 1);
  for (let round = 0; round < 40; round++) {
    const width = 4 + pick(150), levels = [], expected = [];
    while (levels.length < width) {
      const start = levels.length, end = Math.min(width, start + 1 + pick(pick(2) ? 6 : 50));
      const level = (levels.at(-1) ?? 7) + 20 + pick(200);
      while (levels.length < end) levels.push(level % 250);
      if (end - start >= 4) expected.push([start, end]);
    }
    const dither = round % 2 === 0 ? () => 0 : () => pick(2);
    const image = imageOf(width, 6, (x) => [levels[x] + dither(), 127 + dither(), 40, 255]);
    const { start, end, rows } = findFlatRuns(image, new Ringing(image, 0));
    for (let y = 0; y < 6; y++) assert.deepEqual(range(rows[y], rows[y + 1]).map((i) => [start[i], end[i]]), expected);
  }
});

Deno.test("ink and its moments are those of the pixels", () => {
  const packed = packedPixels(scene.image);
  for (const ink of INKS.filter(({ object }) => object.spread === 0)) {
    const { box, values, backgrounds } = ink, [from, to] = [box.width >> 2, box.width - 1];
    const pixels = range(0, box.height).flatMap((y) =>
      range(from, to).map((x) => ({
        x,
        y,
        value: lossyGap(packed[(box.y + y) * scene.image.width + box.x + x], backgrounds[x]),
      }))
    );
    assert.ok(pixels.every(({ x, y, value }) => values[y * box.width + x] === value));
    const mass = total(pixels, ({ value }) => value), mean = (of) => total(pixels, (p) => p.value * of(p)) / mass;
    const [x, y] = [mean((p) => p.x), mean((p) => p.y)];
    const plain = {
      mass,
      energy: total(pixels, ({ value }) => value ** 2),
      x: box.x + x + 0.5,
      y: box.y + y + 0.5,
      sigmaX: Math.sqrt(mean((p) => (p.x - x) ** 2) + 1 / 12),
      sigmaY: Math.sqrt(mean((p) => (p.y - y) ** 2) + 1 / 12),
    };
    for (const key in plain) assertNear(momentsOf(ink, from, to)[key], plain[key], key);
  }
});

Deno.test("a strip is its word under a tent filter, at one strength", () => {
  for (const ink of INKS.filter(({ box }) => box.width < 90)) {
    const { length, samples, glyphs } = createStrip([wholeSpan(ink)], { isWord: true }), { box, values } = ink;
    const sigma = Math.max(1.5, ink.moments.sigmaY), step = sigma / COLUMNS_PER_SIGMA, pitch = 5 * sigma / (ROWS - 1);
    const [from, to] = [Math.max(0, glyphs[0].from - 1), Math.min(box.width, glyphs.at(-1).to + 1)];
    const anchor = momentsOf(ink, from, to).x - box.x,
      first = Math.min(0, Math.ceil((glyphs[0].from - anchor) / step)) - 2;
    const tent = (distance, radius) => Math.max(0, 1 - Math.abs(distance) / radius);
    const plain = range(0, length * ROWS).map((i) => {
      const atX = anchor - 0.5 + (first + Math.floor(i / ROWS)) * step;
      const atY = ink.moments.y - box.y - 0.5 + (i % ROWS - (ROWS - 1) / 2) * pitch;
      return total(range(0, box.height), (y) =>
        tent(y - atY, Math.max(1.4, 1.1 * pitch)) *
        total(range(from, to), (x) => tent(x - atX, Math.max(1.7, 1.7 * step)) * values[y * box.width + x]));
    });
    const scale = total(plain, (value) => value) / total(plain, (value) => value ** 2);
    plain.forEach((value, i) => assertNear(samples[i], scale * value, `sample ${i}`));
  }
});

/** Warping over the whole table, with no band and no beam. */
function plainWarp(a, b) {
  const distance = (i, j) => total(range(0, ROWS), (k) => (a.samples[i * ROWS + k] - b.samples[j * ROWS + k]) ** 2);
  const paths = [];
  for (let i = 0; i < a.length; i++) {
    paths.push([]);
    for (let j = 0; j < b.length; j++) {
      const ways = [[i - 1, j - 1, 0], [i - 1, j, 0.25], [i, j - 1, 0.25]].filter(([p, q]) => p >= 0 && q >= 0)
        .map(([p, q, extra]) => ({ before: paths[p][q], cost: paths[p][q].cost + extra }));
      const { before, cost = 0 } = ways.toSorted((p, q) => p.cost - q.cost)[0] ?? {};
      paths[i].push({ i, j, before, cost: cost + Math.min(2.5, distance(i, j)) });
    }
  }
  const map = [], costs = Array(a.length).fill(0);
  for (let at = paths.at(-1).at(-1); at; at = at.before) map[at.i] ??= at.j, costs[at.i] += distance(at.i, at.j);
  return { map, costs };
}

Deno.test("warping gives up on strips that cost more than they may", () => {
  const strip = (level) => ({ length: 200, samples: new Float32Array(2000).fill(level), glyphs: [] });
  assert.equal(warp(strip(0), strip(0.4), 0.8), undefined);
  assert.deepEqual(warp(strip(0), strip(0.2), 0.8), warp(strip(0), strip(0.2)));
});

Deno.test("warping finds the cheapest path between two settings of a line", () => {
  for (const ink of INKS.filter(({ box }) => box.width < 120)) {
    const [a, b] = [{}, { stretch: 1.1, phase: 0.3 }].map((sampling) => createStrip([wholeSpan(ink)], sampling));
    const [quick, plain] = [warp(a, b), plainWarp(a, b)];
    assertNear(total([...quick.costs], (cost) => cost), total(plain.costs, (cost) => cost), "cost");
    // In the blank columns between words, many paths cost the same.
    const inked = range(0, a.length).filter((i) => a.samples.subarray(i * ROWS, (i + 1) * ROWS).some((v) => v > 0.5));
    assert.deepEqual(inked.map((i) => quick.map[i]), inked.map((i) => plain.map[i]));
  }
});

Deno.test("the rows of a mask are those of one painted whole", () => {
  const random = new Random("mask");
  for (let run = 0; run < 30; run++) {
    const size = { width: random.int(1, 40), height: random.int(1, 150) };
    const boxes = () =>
      Array.from({ length: 4 }, () => ({
        ...{ x: random.int(-5, 40), y: random.int(-5, 150) },
        ...{ width: random.int(1, 20), height: random.int(1, 70) },
      }));
    const [judged, excused] = [boxes(), boxes()], mask = new Mask(size, () => judged, excused, 2);
    const top = random.int(0, size.height - 1), bottom = random.int(top + 1, size.height);
    for (let at = top * size.width; at < bottom * size.width; at++) {
      const [x, y] = [at % size.width, Math.floor(at / size.width)];
      const isIn = (all, reach) =>
        all.some((box) =>
          x >= box.x - reach && x < box.x + box.width + reach && y >= box.y - reach && y < box.y + box.height + reach
        );
      const bits = mask.row(y)[x >> 3] >> x % 8;
      assert.deepEqual([bits & 1, bits >> 8 & 1], [+(isIn(judged, 2) || isIn(excused, 0)), +isIn(judged, 0)]);
    }
  }
});

Deno.test("what hinting leaves is that of the cheapest way to move the rows", () => {
  const random = new Random(9), steps = [-1, -0.5, 0, 0.5, 1];
  for (let round = 0; round < 20; round++) {
    const rows = random.int(2, 5), columns = random.int(1, 7), reach = 0.2 + 0.6 * random.next();
    const [own, other] = [0, 1].map(() => Float32Array.from({ length: rows * columns }, () => 200 * random.next()));
    const leftOf = (row, step) => {
      const toward = Math.max(0, Math.min(rows - 1, row + Math.sign(step))), share = Math.abs(step) * reach;
      const moved = range(0, columns).map((x) =>
        (1 - share) * other[x * rows + row] + share * other[x * rows + toward]
      );
      const best = total(range(0, columns), (x) => moved[x] * own[x * rows + row]) /
        total(moved, (value) => value ** 2);
      const fade = PARAMETERS.hintingFade * reach, gain = Math.max(1 - fade, Math.min(1 + fade, best));
      return moved.map((value, x) => Math.abs(own[x * rows + row] - gain * value));
    };
    let paths = steps.map((_, i) => [i]);
    while (paths[0].length < rows) {
      paths = paths.flatMap((path) => [-1, 0, 1].map((by) => [...path, path.at(-1) + by]))
        .filter((path) => path.at(-1) in steps);
    }
    const lefts = paths.map((path) => path.flatMap((i, row) => leftOf(row, steps[i])));
    const [cheapest] = lefts.sort((a, b) => total(a, (left) => left ** 2) - total(b, (left) => left ** 2));
    assertNear(leftAfterHinting({ own, other, rows }, reach), Math.max(...cheapest), `round ${round}`);
  }
});

Deno.test("a tall glyph still fits when hinting has put its dot a whole pixel lower", () => {
  const line = (lower) => {
    const stems = range(0, 8).map((i) => i === 4 ? box(20 + 8 * i, 25, 2, 11) : box(20 + 8 * i, 20, 2, 16));
    const parts = [...stems, box(52, 20 + lower, 2, 2)].map((part) => [part, "#000000"]);
    const image = drawn(120, 60, "#ffffff", ...parts);
    return { image, packed: packedPixels(image) };
  };
  const { glyphs } = fitLine(line(0), box(20, 20, 58, 16), line(1), { x: 0, y: 0 }, { isHinted: true });
  assert.ok(glyphs[4].misfit < 0.18, String(glyphs[4].misfit));
});

Deno.test("a blurred plane is its pixels under a Gaussian, at each phase", () => {
  const random = new Random(4), [width, height] = [11, 7], rows = [0, 2.3, 3.75, 6];
  const values = Float32Array.from({ length: width * height }, () => random.int(0, 255));
  const smooth = (place, read) => {
    const taps = range(-1, 3).map((by) => Math.floor(place) + by),
      weight = (at) => Math.exp(-((at - place) ** 2) / 0.845);
    return total(taps, (at) => weight(at) * read(at)) / total(taps, weight);
  };
  const pixel = (x, y) => x < 0 || x >= width ? 0 : values[Math.max(0, Math.min(height - 1, y)) * width + x];
  blurred({ box: { width, height }, values }, rows, PHASES, new Scratch()).forEach((value, i) => {
    const [across, down] = [Math.floor(i / rows.length) / PHASES, rows[i % rows.length]];
    assertNear(value, smooth(across, (x) => smooth(down, (y) => pixel(x, y))), `${across}, ${down}`);
  });
});

Deno.test("dilation and erosion give the greatest and the least of a window", () => {
  const random = new Random(11);
  for (let round = 0; round < 40; round++) {
    const values = Uint8Array.from({ length: random.int(1, 90) }, () => random.int(0, 255));
    const step = random.int(1, 7), length = random.int(1, 13);
    for (const [pass, pick, way] of [[dilate, Math.max, 1], [erode, Math.min, -1]]) {
      const actual = values.slice();
      pass(actual, step, length);
      assert.deepEqual(
        actual,
        values.map((_, at) => pick(...range(0, length).flatMap((i) => values[at + way * i * step] ?? []))),
      );
    }
  }
});

Deno.test("letters that touch are not cut so as to leave a sliver", () => {
  for (let width = 9; width < 40; width++) {
    const image = drawn(120, 60, "#ffffff", [box(20, 20, width, 2), "#000000"], [box(20, 20, 2, 12), "#000000"]);
    const line = { image, packed: packedPixels(image), pairLoss: 0 };
    const { glyphs } = fitLine(line, box(20, 20, width, 12), line, { x: 0, y: 0 }, { isHinted: true });
    assert.ok(glyphs.every(({ from, to }) => to - from >= 2), `${width} px`);
  }
});

Deno.test("two mattes differ at a pixel only as far as the images do", () => {
  const [source, target] = ["#808080", "#ffffff"].map((color) => drawn(4, 1, "#808080", [box(3, 0, 1, 1), color]))
    .map((image) => ({ image, packed: packedPixels(image) }));
  const [own, other] = [[90, 0, 50, 0], [0, 70, 50, 100]]
    .map((values) => ({ box: box(0, 0, 4, 1), values: Float32Array.from(values), full: 100 }));
  reconcile([own, other], [source, target]);
  assert.deepEqual([[...own.values], [...other.values]], [[0, 0, 50, 0], [0, 0, 50, 100]]);
});
