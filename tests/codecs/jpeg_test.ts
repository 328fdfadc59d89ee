import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { decodeImage, imageSize } from "../../codecs/decode.ts";
import { jpegOf } from "../support/metadata.ts";
import { assertClose, assertSamePixels, box, drawn, pixelAt } from "../support/pictures.ts";
import { u32 } from "../support/plain_png.ts";

const IMAGE = drawn(24, 16, "#c83232", [box(8, 0, 8, 16), "#3264c8"]);
const FRAME = Buffer.of(0xff, 0xc0);

// These files were written by ImageMagick, at quality 95.
const read = (name) => decodeImage(readFileSync(new URL(`data/${name}`, import.meta.url)), name);

Deno.test("baseline and progressive JPEG give their colours, and are known to be lossy", async () => {
  for (const picture of [await decodeImage(jpegOf(IMAGE, 95), "a.jpg"), await read("progressive.jpg")]) {
    assertClose(picture.data, IMAGE.data, 3);
    assert.ok(picture.opaque && picture.loss > 0);
    assert.match(picture.notes.join(), /lossy/);
  }
});

Deno.test("subsampled and grey JPEG of odd sizes are read", async () => {
  assertClose((await read("subsampled.jpg")).data, drawn(21, 13, "#c83232").data, 3);
  assertClose((await read("grey.jpg")).data, drawn(9, 7, "#646464").data, 1);
});

Deno.test("loss rises as quality falls", async () => {
  const [fine, coarse] = await Promise.all([90, 50].map((quality) => decodeImage(jpegOf(IMAGE, quality), "a.jpg")));
  assert.ok(coarse.loss > 3 * fine.loss);
});

Deno.test("an Adobe segment says whether the components are RGB or luma and chroma", async () => {
  const under = async (transform) => {
    const file = jpegOf(IMAGE, 100, [0xee, "Adobe", [0, 100, 0, 0, 0, 0, transform]]);
    return pixelAt(await decodeImage(file, "a.jpg"), 2, 2);
  };
  assertClose(await under(1), [200, 50, 50, 255], 2);
  // The Y, Cb and Cr of that red, taken as they are.
  assertClose(await under(0), [95, 103, 203, 255], 2);
});

Deno.test("a JPEG cut anywhere is refused, but bytes after its end are fine", async () => {
  const file = jpegOf(IMAGE, 90);
  for (let length = 1; length < file.length; length++) {
    await assert.rejects(decodeImage(file.subarray(0, length), "a.jpg"), /a\.jpg: the file is cut short/, `${length}`);
  }
  assert.equal((await decodeImage(Buffer.concat([file, Buffer.from("more")]), "a.jpg")).width, 24);
});

Deno.test("a JPEG past the limit, or of a kind that is not read, is refused from its header", async () => {
  const patched = (offset, bytes) => {
    const file = jpegOf(IMAGE, 90);
    file.set(bytes, file.indexOf(FRAME) + offset);
    return file;
  };
  assert.throws(() => imageSize(patched(5, [0x27, 0x11, 0x27, 0x10]), "a.jpg"), /10000×10001, past the limit of 100/);
  await assert.rejects(decodeImage(patched(1, [0xc9]), "a.jpg"), /arithmetic/);
  await assert.rejects(decodeImage(patched(4, [12]), "a.jpg"), /12-bit/);
});

Deno.test("stray bytes before any marker change nothing", async () => {
  const file = readFileSync(new URL("data/progressive.jpg", import.meta.url)), clean = await decodeImage(file, "a.jpg");
  const markers = [...file.keys()].filter((at) => at > 2 && file[at] === 0xff && file[at + 1] >= 0xc0);
  assert.ok(markers.length > 10);
  for (const stray of [[0], [1, 2, 3], [0xff, 0xff], [0xff, 0, 7]]) {
    const parts = [0, ...markers].flatMap((at, i) => [file.subarray(at, markers[i]), Buffer.from(stray)]);
    assertSamePixels(await decodeImage(Buffer.concat(parts), "a.jpg"), clean, `${stray}`);
    assert.deepEqual(imageSize(Buffer.concat(parts), "a.jpg"), { width: 24, height: 16 });
  }
});

/** The patches of ycck.jpg, which was written at quality 100. */
const INKS = [[153, 0, 0, 0], [0, 153, 0, 0], [0, 0, 153, 0], [0, 0, 0, 153], [40, 200, 90, 30]];
const YCCK = readFileSync(new URL("data/ycck.jpg", import.meta.url));

Deno.test("CMYK without a profile is read by the browsers' formula, with a note", async () => {
  const picture = await decodeImage(YCCK, "a.jpg");
  INKS.forEach(([c, m, y, k], i) => {
    assertClose(pixelAt(picture, 8 * i, 0), [...[c, m, y].map((ink) => (255 - ink) * (255 - k) / 255), 255], 2);
  });
  assert.match(picture.notes[0], /is CMYK/);
  const unmarked = Buffer.from(YCCK.toString("latin1").replace("Adobe", "other"), "latin1");
  // With no Adobe segment the components are inks, so the patch of black alone is 255, 128, 128 and 102 inverted.
  assertClose(pixelAt(await decodeImage(unmarked, "a.jpg"), 24, 0), [0, 51, 51, 255], 2);
});

/** A press on which each ink takes its own share of the lightness, and no ink has a hue. */
const SHARES = [0.1, 0.2, 0.05, 0.6];
const lightness = (inks) => 1 - inks.reduce((sum, ink, i) => sum + ink * SHARES[i], 0);

function withPress(wide) {
  const number = (value) => wide ? [...u32(Math.round(value * 256)).subarray(2)] : [Math.round(value)];
  const ramp = wide ? [0, 0, 255, 255] : [...Array(256).keys()];
  const grid = [...Array(16).keys()].map((corner) => [3, 2, 1, 0].map((bit) => (corner >> bit) & 1))
    .flatMap((inks) => [255 * lightness(inks), 128, 128].flatMap(number));
  const table = [...Buffer.from(wide ? "mft2" : "mft1"), 0, 0, 0, 0, 4, 3, 2, ...Array(37).fill(0)]
    .concat(wide ? [0, 2, 0, 2] : [], ramp, ramp, ramp, ramp, grid, ramp, ramp, ramp);
  const header = Buffer.alloc(128);
  header.write("CMYKLab ", 16);
  const profile = Buffer.concat([header, u32(1), Buffer.from("A2B0"), u32(144), u32(table.length), Buffer.from(table)]);
  const segment = [Buffer.of(0xff, 0xe2), u32(profile.length + 16).subarray(2), Buffer.from("ICC_PROFILE\0\x01\x01")];
  return Buffer.concat([YCCK.subarray(0, 2), ...segment, profile, YCCK.subarray(2)]);
}

Deno.test("CMYK with a profile goes through its table, of either width", async () => {
  for (const wide of [false, true]) {
    const picture = await decodeImage(withPress(wide), "a.jpg");
    INKS.forEach((inks, i) => {
      const light = ((100 * lightness(inks.map((ink) => ink / 255)) + 16) / 116) ** 3;
      const grey = 255 * (1.055 * light ** (1 / 2.4) - 0.055);
      assertClose(pixelAt(picture, 8 * i, 0), [grey, grey, grey, 255], 2, `${inks}`);
    });
    assert.ok(picture.converted);
  }
});

Deno.test("a CMYK profile that is cut short leaves the formula, with a note", async () => {
  const file = withPress(true);
  file.writeUInt32BE(100, file.indexOf("A2B0") + 8);
  const picture = await decodeImage(file, "a.jpg");
  assertSamePixels(picture, await decodeImage(YCCK, "a.jpg"));
  assert.match(picture.notes.join(), /profile that is damaged/);
});
