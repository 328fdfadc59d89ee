// A frame that starts half a pixel off the grid, as a design tool exports it.
import assert from "node:assert/strict";
import jpeg from "jpeg-js";
import { compare } from "../../mod.ts";
import { mendSeams } from "../../src/changes/noise/seams.ts";
import { HEAP } from "../../src/image/allocator.ts";
import { box, drawn, imageOf, pixelAt, rgba } from "../support/pictures.ts";

const [WIDTH, HEIGHT] = [320, 360];

/** Each box is painted over white by how much of a pixel it covers. */
function offGrid(boxes) {
  const cover = (at, start, size) => Math.max(0, Math.min(at + 1, start + size + 0.5) - Math.max(at, start + 0.5));
  return imageOf(WIDTH, HEIGHT, (x, y) =>
    boxes.reduce((under, [part, color]) => {
      const share = cover(x, part.x, part.width) * cover(y, part.y, part.height);
      return rgba(color).map((value, c) => Math.round(share * value + (1 - share) * under[c]));
    }, rgba("#ffffff")));
}

/** With one hue for each four pixels, which jpeg-js would not do by itself. */
function asJpeg(image) {
  const luma = ([red, green, blue]) => 0.299 * red + 0.587 * green + 0.114 * blue;
  const smeared = imageOf(WIDTH, HEIGHT, (x, y) => {
    const four = [0, 1, 2, 3].map((i) => pixelAt(image, x & ~1 | i & 1, y & ~1 | i >> 1));
    const mean = [0, 1, 2].map((c) => four.reduce((total, pixel) => total + pixel[c] / 4, 0));
    const lighter = luma(pixelAt(image, x, y)) - luma(mean);
    return [...mean.map((value) => Math.max(0, Math.min(255, Math.round(value + lighter)))), 255];
  });
  return new Uint8Array(jpeg.encode(smeared, 88).data);
}

const onGrid = (boxes) => drawn(WIDTH, HEIGHT, "#ffffff", ...boxes);

const SECTIONS = [0, 1, 2, 3].flatMap((i) => [
  [box(0, 90 * i, WIDTH, 90), i % 2 ? "#15161d" : "#1e1f29"],
  [box(40 + 9 * i, 90 * i + 25, 180, 40), "#0e7490"],
]);

Deno.test("the seams between an export's fills are noise, and a line that the page adds there is not", async () => {
  const design = asJpeg(offGrid(SECTIONS));
  assert.deepEqual((await compare(design, onGrid(SECTIONS))).causes, []);
  const { causes } = await compare(design, onGrid([...SECTIONS, [box(0, 180, WIDTH, 2), "#64748b"]]));
  assert.equal(causes.length, 1);
  assert.ok(Math.abs(causes[0].places[0].y - 180) <= 2, causes[0].description);
});

Deno.test("a border of another hue is told, though JPEG hides it on two sides", async () => {
  const button = (border) => [[box(40, 40, 226, 38), border], [box(41, 41, 224, 36), "#5eba00"]];
  const design = asJpeg(offGrid([button("#5eba00")[0]]));
  const { causes } = await compare(design, onGrid(button("#968238")));
  assert.deepEqual(causes.map(({ of, to }) => [of, to]), [["border", "#968238"]]);
  assert.deepEqual((await compare(design, onGrid(button("#5eba00")))).causes, []);
});

Deno.test("a dotted line that an export blurs into a solid one is the same line", async () => {
  const ground = [box(0, 0, WIDTH, HEIGHT), "#1e252d"];
  const page = (color) => [ground, ...Array.from({ length: 100 }, (_, i) => [box(40 + 2 * i, 118, 1, 1), color])];
  const design = asJpeg(offGrid(page("#8f9296")));
  assert.deepEqual((await compare(design, onGrid(page("#8f9296")))).causes, []);
  assert.equal((await compare(design, onGrid(page("#ffffff")))).verdict, "changed");
});

Deno.test("a border that is as light as its button is told by its hue", async () => {
  const button = (border) => [[box(40, 43, 222, 61), border], [box(41, 44, 220, 59), "#71a894"]];
  const { causes } = await compare(asJpeg(onGrid(button("#71a894"))), onGrid(button("#c37141")));
  assert.deepEqual(causes.map(({ of, to }) => [of, to]), [["border", "#c37141"]]);
});

Deno.test("a rule is told that has another hue, or half its contrast", async () => {
  for (
    const [ground, height, from, to] of [["#ededed", 2, "#25a4d7", "#5c9e89"], ["#1b1b1b", 1, "#8e8e8e", "#3c4a64"]]
  ) {
    const page = (color) => [[box(0, 0, WIDTH, HEIGHT), ground], [box(40, 118, 230, height), color]];
    const design = asJpeg(offGrid(page(from)));
    assert.deepEqual((await compare(design, onGrid(page(to)))).causes.map(({ of, to }) => [of, to]), [["border", to]]);
    assert.deepEqual((await compare(design, onGrid(page(from)))).causes, []);
  }
});

Deno.test("a pale line across a card does not pass, though each of its pixels could be ringing", async () => {
  const card = [[box(0, 0, WIDTH, HEIGHT), "#f5f5f9"], [box(20, 30, 280, 300), "#ffffff"]];
  const design = asJpeg(offGrid([...card, [box(20, 187, 280, 1), "#d9dee3"]]));
  assert.equal((await compare(design, onGrid(card))).verdict, "changed");
});

Deno.test("a crisp line of an export is no seam, wherever others cross it", () => {
  const lines = [[box(275, 30, 1, 300), "#e4e7ed"], ...[105, 180, 255].map((y) => [box(250, y - 2, 50, 4), "#e4e7ed"])];
  const base = offGrid([0, 1, 2, 3].map((i) => [box(40, 90 * i + 25, 180, 40), "#0e7490"])), crisp = onGrid(lines);
  const design = imageOf(WIDTH, HEIGHT, (x, y) => pixelAt(x > 240 ? crisp : base, x, y));
  const [mended] = mendSeams(design, crisp, HEAP);
  assert.deepEqual(pixelAt(mended, 275, 70), rgba("#e4e7ed"));
});

Deno.test("a hue at an edge is told that no blend of its two sides has", async () => {
  const shades = Array.from({ length: 40 }, (_, i) => [box(0, 9 * i, WIDTH, 9), i % 2 ? "#6d28d9" : "#4c1d95"]);
  const page = (color) => [...shades, [box(62, 100, 2, 120), color], [box(64, 100, 120, 120), "#ffffff"]];
  assert.equal((await compare(asJpeg(offGrid(page("#fde68a"))), onGrid(page("#8cd142")))).verdict, "changed");
});

Deno.test("a line of another hue between two fills is a change, and is given no colour that it never had", async () => {
  const page = (
    line,
  ) => [[box(0, 91, WIDTH, 200), "#4a2f22"], [box(0, 90, WIDTH, 1), line], [box(40, 20, 90, 30), "#333333"]];
  const design = asJpeg(offGrid(page("#7f5a05"))), { causes } = await compare(design, onGrid(page("#5cb93f")));
  assert.ok(causes.length > 0);
  for (const { from, description } of causes) assert.match(from ?? "#7f", /^#[6-9]/, description);
  assert.deepEqual((await compare(design, onGrid(page("#7f5a05")))).causes, []);
});

Deno.test("a blurred border is not borne out by the text that it encloses", async () => {
  const lines = (width) =>
    Array.from({ length: 96 }, (_, i) => [box(60 + 11 * (i % 16), 70 + 30 * (i >> 4), width, 11), "#222222"]);
  const card = (width) => [[box(40, 40, 240, 260), "#4a6c94"], [box(41, 41, 238, 258), "#ffffff"], ...lines(width)];
  const { causes } = await compare(asJpeg(offGrid(card(2))), onGrid(card(3)));
  assert.deepEqual(causes.filter(({ places }) => places[0].height > 200 && places[0].x < 50), []);
});
