import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";
import UPNG from "upng-js";
import { decodeImage, imageSize } from "../../codecs/decode.ts";
import { expandSamples } from "../../codecs/png_samples.ts";
import { decodeTruecolor } from "../../codecs/png_truecolor.ts";
import { exifOf } from "../support/metadata.ts";
import { assertSamePixels, imageOf, pixelAt } from "../support/pictures.ts";
import { CHANNELS, chunksOf, fileOf, headerOf, plainPng } from "../support/plain_png.ts";
import { Random } from "../support/random.ts";

const DEPTHS = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
const SIZES = [[1, 1], [2, 3], [5, 1], [1, 9], [13, 11], [33, 4]];

/** Random samples, the chunks that go with them, and the pixels that the standard says they mean. */
function sampleImage(colorType, depth, width, height, withTrns, random) {
  const most = 2 ** depth - 1;
  const values = (length, top) => Array.from({ length }, () => random.int(0, top));
  const samples = Array.from({ length: width * height }, () => values(CHANNELS[colorType], most));
  const palette = colorType === 3 ? Array.from({ length: most + 1 }, () => values(3, 255)) : [];
  const alphas = withTrns ? values(palette.length >> 1, 255) : [];
  const key = withTrns && colorType < 3 ? random.pick(samples) : undefined;
  const extra = colorType === 3 ? [["PLTE", palette.flat()]] : [];
  if (withTrns) extra.push(["tRNS", key?.flatMap((value) => [value >> 8, value & 255]) ?? alphas]);
  const meaning = (pixel) => {
    if (colorType === 3) return [...palette[pixel[0]], alphas[pixel[0]] ?? 255];
    const [a, b, c, d] = pixel.map((value) => Math.round(value * 255 / most));
    const alpha = String(pixel) === String(key) ? 0 : 255;
    return { 0: [a, a, a, alpha], 2: [a, b, c, alpha], 4: [a, a, a, b], 6: [a, b, c, d] }[colorType];
  };
  const samplesAt = (x, y) => samples[y * width + x];
  const expected = imageOf(width, height, (x, y) => {
    const color = meaning(samplesAt(x, y));
    return color[3] === 0 ? [0, 0, 0, 0] : color;
  });
  return { spec: { width, height, colorType, depth, samplesAt, extra }, expected };
}

for (const [type, depths] of Object.entries(DEPTHS)) {
  for (const depth of depths) {
    Deno.test(`PNG colour type ${type} at depth ${depth} is read under every filter, interlaced or not`, async () => {
      const random = new Random(`${type}/${depth}`);
      for (const [width, height] of SIZES) {
        for (const withTrns of type < 4 ? [false, true] : [false]) {
          const { spec, expected } = sampleImage(Number(type), depth, width, height, withTrns, random);
          for (const interlaced of [false, true]) {
            for (const filter of [0, 1, 2, 3, 4, "mixed"]) {
              const filterAt = () => filter === "mixed" ? random.int(0, 4) : filter;
              const picture = await decodeImage(plainPng({ ...spec, interlaced, filterAt }), "a.png");
              assertSamePixels(picture, expected, JSON.stringify({ width, height, withTrns, interlaced, filter }));
              assert.equal(picture.opaque, expected.data.every((byte, i) => i % 4 < 3 || byte === 255));
            }
          }
        }
      }
    });
  }
}

Deno.test("upng-js reads the same pixels from the tests' own encoder", async () => {
  const random = new Random("upng");
  for (const [colorType, depth] of [[0, 1], [0, 4], [0, 8], [2, 8], [3, 2], [3, 8], [4, 8], [6, 8]]) {
    // upng-js misreads interlaced files of one bit a pixel.
    for (const interlaced of depth === 1 ? [false] : [false, true]) {
      const { spec } = sampleImage(colorType, depth, 24, 16, false, random);
      const file = plainPng({ ...spec, interlaced, filterAt: (y) => y % 5 });
      const theirs = { width: 24, height: 16, data: new Uint8Array(UPNG.toRGBA8(UPNG.decode(file))[0]) };
      const shown = imageOf(24, 16, (x, y) => pixelAt(theirs, x, y)[3] ? pixelAt(theirs, x, y) : [0, 0, 0, 0]);
      assertSamePixels(await decodeImage(file, "a.png"), shown, `type ${colorType}, depth ${depth}:`);
    }
  }
});

Deno.test("the tuned RGB and RGBA path equals the plain one, on rows that are mostly zero", () => {
  const random = new Random("tuned");
  for (let round = 0; round < 400; round++) {
    const [width, height, channels] = [random.int(1, 90), random.int(1, 9), random.pick([3, 4])];
    const density = random.pick([0.003, 0.03, 0.3, 1]), stride = width * channels + 1;
    const bytes = new Uint8Array(stride * height).map((_, i) =>
      i % stride === 0 ? random.pick([0, 1, 2, 2, 3, 4, 4, 4]) : random.next() < density ? random.int(1, 255) : 0
    );
    const header = { width, height, channels, depth: 8, colorType: channels === 3 ? 2 : 6, interlaced: false };
    const original = bytes.slice();
    const plain = expandSamples({ header, others: new Map() }, bytes.slice());
    assertSamePixels(decodeTruecolor({ bytes, channels }, header), plain, `round ${round}:`);
    assert.deepEqual(bytes, original, "the filtered rows are kept for the composite");
  }
});

const SPEC = { width: 3, height: 2, colorType: 2, samplesAt: (x, y) => [x * 90, y * 200, 7] };
const PIXELS = imageOf(3, 2, (x, y) => [...SPEC.samplesAt(x, y), 255]);
const [HEADER, DATA, END] = chunksOf(SPEC);

Deno.test("split data, unknown optional chunks, gAMA and trailing bytes change no pixel", async () => {
  const parts = [[], ...[...DATA[1]].map((byte) => [byte])].map((part) => ["IDAT", part]);
  const file = fileOf([HEADER, ["gAMA", [0, 1, 134, 160]], ["vpAg", [1, 2, 3]], ...parts, END]);
  const picture = await decodeImage(Buffer.concat([file, Buffer.from("trailing")]), "a.png");
  assertSamePixels(picture, PIXELS);
  assert.deepEqual(picture.notes, []);
});

Deno.test("an ancillary chunk that fails its CRC is left out, with a note", async () => {
  for (const extra of [["tEXt", Buffer.from("Comment\0hello")], ["eXIf", exifOf(6)]]) {
    const file = fileOf([HEADER, extra, DATA, END]);
    file[file.indexOf(extra[0]) + 4 + extra[1].length] ^= 1;
    const picture = await decodeImage(file, "a.png");
    assertSamePixels(picture, PIXELS);
    assert.deepEqual(picture.notes, [`has a damaged ${extra[0]} chunk, which was ignored`]);
    assert.deepEqual(imageSize(file, "a.png"), { width: 3, height: 2 });
  }
});

Deno.test("Apple's CgBI variant gives the pixels of the PNG that it was made from", async () => {
  const colors = [[200, 100, 50, 255], [255, 0, 85, 51], [0, 0, 0, 0]];
  for (const [colorType, interlaced] of [[6, false], [6, true], [2, false]]) {
    const shown = (x) => colorType === 6 ? colors[x] : [...colors[x].slice(0, 3), 255];
    const samplesAt = (x) => {
      const [red, green, blue, alpha] = shown(x);
      return [...[blue, green, red].map((value) => value * alpha / 255), alpha].slice(0, colorType === 6 ? 4 : 3);
    };
    const [header, [, zlib], end] = chunksOf({
      width: 3,
      height: 2,
      colorType,
      interlaced,
      samplesAt,
      filterAt: () => 4,
    });
    const file = fileOf([["CgBI", [0x50, 0, 0x20, 6]], header, ["IDAT", zlib.subarray(2, -4)], end]);
    assertSamePixels(await decodeImage(file, "a.png"), imageOf(3, 2, shown));
    assert.deepEqual(imageSize(file, "a.png"), { width: 3, height: 2 });
  }
});

Deno.test("an animated PNG gives its first frame, and says so", async () => {
  const picture = await decodeImage(fileOf([HEADER, ["acTL", [0, 0, 0, 2, 0, 0, 0, 0]], DATA, END]), "a.png");
  assertSamePixels(picture, PIXELS);
  assert.match(picture.notes[0], /animated/);
});

const rows = (...bytes) => ["IDAT", deflateSync(Uint8Array.from(bytes))];
const onePixel = (colorType, depth = 8) => headerOf({ width: 1, height: 1, colorType, depth });

const BROKEN = {
  "no pixel data": [[HEADER, END], /no pixel data/],
  "no end": [[HEADER, DATA], /cut short/],
  "no header first": [[["tEXt", Array(13).fill(65)], HEADER, DATA, END], /IHDR/],
  "a width of zero": [[headerOf({ width: 0, height: 2 }), DATA, END], /size of 0×2/],
  "a depth that its type lacks": [[onePixel(2, 4), DATA, END], /no colour type 2 at depth 4/],
  "an unknown critical chunk": [[HEADER, ["ABCD", []], DATA, END], /ABCD/],
  "an unknown filter in RGB": [[onePixel(2), rows(5, 0, 0, 0), END], /unknown filter 5/],
  "an unknown filter in grey": [[onePixel(0), rows(9, 0), END], /unknown filter 9/],
  "too few pixels": [[HEADER, rows(0, 1, 2, 3), END], /fewer pixels/],
  "far more pixels than its header says": [[HEADER, ["IDAT", deflateSync(new Uint8Array(1e7))], END], /more pixels/],
  "a huge size and little data": [[headerOf({ width: 12_000, height: 12_000 }), DATA, END], /fewer pixels/],
  "a size past the limit": [[headerOf({ width: 15_000, height: 10_001 }), DATA, END], /limit of 150 megapixels/],
  "data that is not zlib": [[HEADER, ["IDAT", [1, 2, 3, 4]], END], /damaged/],
  "no palette": [[onePixel(3), rows(0, 0), END], /palette/],
  "an index past its palette": [[onePixel(3), ["PLTE", [1, 2, 3]], rows(0, 1), END], /outside its palette/],
};
for (const [fault, [chunks, message]] of Object.entries(BROKEN)) {
  Deno.test(`a PNG with ${fault} is refused`, async () => {
    await assert.rejects(decodeImage(fileOf(chunks), "a.png"), { name: "OnionskinError", message });
  });
}
