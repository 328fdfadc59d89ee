// A frame that starts half a pixel off the grid, as a design tool exports it.
import assert from "node:assert/strict";
import jpeg from "jpeg-js";
import { compare } from "../../mod.ts";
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

Deno.test("a hue at an edge is told that no blend of its two sides has", async () => {
  const shades = Array.from({ length: 40 }, (_, i) => [box(0, 9 * i, WIDTH, 9), i % 2 ? "#6d28d9" : "#4c1d95"]);
  const page = (color) => [...shades, [box(62, 100, 2, 120), color], [box(64, 100, 120, 120), "#ffffff"]];
  assert.equal((await compare(asJpeg(offGrid(page("#fde68a"))), onGrid(page("#8cd142")))).verdict, "changed");
});
