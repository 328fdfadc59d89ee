import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { deflateSync, inflateSync } from "node:zlib";
import * as fc from "fast-check";
import { decodeImage } from "../../codecs/decode.ts";
import { OnionskinError } from "../../mod.ts";
import { exifOf, iccpChunk, jpegOf, PRIMARIES, profileOf, sampled, SRGB_CURVE } from "../support/metadata.ts";
import { noise } from "../support/pictures.ts";
import { CHANNELS, chunksOf, fileOf, plainPng } from "../support/plain_png.ts";
import { Random } from "../support/random.ts";

const SEEDED = { seed: 20_240, numRuns: 600 };

const SPECS = [[6, 8, false], [2, 8, false], [2, 16, true], [3, 4, true], [0, 2, false], [4, 8, false]]
  .map(([colorType, depth, interlaced]) => ({
    width: 9,
    height: 7,
    colorType,
    depth,
    interlaced,
    samplesAt: (x, y) => Array(CHANNELS[colorType]).fill((x * y) % 4),
    filterAt: (y) => y % 5,
    extra: colorType === 3 ? [["PLTE", Array(12).fill(80)], ["tRNS", [0, 99]]] : [],
  }));

/** A way to damage bytes: some are overwritten, and the end may be cut off. */
const damage = fc.record({
  writes: fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { maxLength: 4 }),
  cut: fc.option(fc.noBias(fc.nat()), { freq: 2 }),
});

function damaged(original, { writes, cut }) {
  const bytes = Buffer.from(original);
  for (const [at, value] of writes) bytes[at % bytes.length] = value;
  return cut === null ? bytes : bytes.subarray(0, cut % (bytes.length + 1));
}

async function assertPictureOrNamedError(file) {
  const outcome = await decodeImage(file, "shot.png").catch((error) => error);
  if (outcome instanceof OnionskinError) assert.match(outcome.message, /^Cannot read shot\.png: .+\. .+\.$/s);
  else if (outcome instanceof Error) throw outcome;
  else assert.equal(outcome.data.length, outcome.width * outcome.height * 4);
}

Deno.test("a PNG cut anywhere is refused", async () => {
  const file = plainPng(SPECS[3]);
  for (let length = 1; length < file.length; length++) {
    await assert.rejects(decodeImage(file.subarray(0, length), "a.png"), /a\.png: the file is cut short/, `${length}`);
  }
});

Deno.test("a PNG with any one bit flipped is refused, or loses an ancillary chunk and says so", async () => {
  const file = plainPng(SPECS[3]), type = file.indexOf("tRNS"), dataAndCrc = [type + 4, type + 10];
  for (let bit = 0; bit < file.length * 8; bit++) {
    const flipped = Buffer.from(file);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    const outcome = await decodeImage(flipped, "a.png").catch((error) => error);
    const inside = (from, to) => bit >> 3 >= from && bit >> 3 < to;
    if (inside(...dataAndCrc)) assert.deepEqual(outcome.notes, ["has a damaged tRNS chunk, which was ignored"]);
    else if (!(outcome instanceof OnionskinError)) {
      assert.ok(inside(type - 4, type + 4), `bit ${bit}`);
      assert.match(outcome.notes[0], /damaged/);
    }
  }
});

Deno.test("a damaged PNG chunk with a valid CRC ends in a picture or a named error", async () => {
  const property = fc.asyncProperty(fc.constantFrom(...SPECS), fc.nat(), damage, (spec, which, how) => {
    const chunks = chunksOf(spec), chunk = chunks[which % (chunks.length - 1)];
    chunk[1] = damaged(chunk[1], how);
    return assertPictureOrNamedError(fileOf(chunks));
  });
  await fc.assert(property, SEEDED);
});

Deno.test("damaged PNG rows in a valid zlib stream end in a picture or a named error", async () => {
  const property = fc.asyncProperty(fc.constantFrom(...SPECS), damage, (spec, how) => {
    const chunks = chunksOf(spec), data = chunks.at(-2);
    data[1] = deflateSync(damaged(inflateSync(data[1]), how));
    return assertPictureOrNamedError(fileOf(chunks));
  });
  await fc.assert(property, SEEDED);
});

Deno.test("a damaged JPEG ends in a picture or a named error", async () => {
  const file = jpegOf(noise(16, 16, new Random(1)), 60, [0xe1, "Exif\0\0", exifOf(6)]);
  await fc.assert(fc.asyncProperty(damage, (how) => assertPictureOrNamedError(damaged(file, how))), SEEDED);
});

Deno.test("a damaged profile never costs the picture", async () => {
  const profiles = [profileOf(SRGB_CURVE, PRIMARIES.p3), profileOf(sampled([0, 9000, 65535]))];
  const property = fc.asyncProperty(fc.constantFrom(...profiles), damage, async (profile, how) => {
    const picture = await decodeImage(plainPng({ ...SPECS[1], extra: [iccpChunk(damaged(profile, how))] }), "a.png");
    assert.ok(picture.width === 9 && picture.data.every((byte, i) => i % 4 < 3 || byte === 255));
  });
  await fc.assert(property, SEEDED);
});

Deno.test("a damaged EXIF block never costs the picture", async () => {
  const property = fc.asyncProperty(fc.boolean(), damage, async (little, how) => {
    const extra = [["eXIf", damaged(exifOf(6, little), how)]];
    const { width, height } = await decodeImage(plainPng({ ...SPECS[1], extra }), "a.png");
    assert.deepEqual([width, height].sort(), [7, 9]);
  });
  await fc.assert(property, SEEDED);
});

Deno.test("what is often passed by mistake is named for what it is", async () => {
  const mistakes = [
    ["", /empty/],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:0", /git lfs pull/],
    ["<<<<<<< HEAD\n", /merge-conflict/],
    [plainPng(SPECS[0]).toString("latin1").replaceAll("\r\n", "\n"), /line-ending/],
    ['<?xml version="1.0"?><svg/>', /SVG/],
    ["<!DOCTYPE html><title>404</title>", /HTML page/],
    ["GIF89a", /Convert it to PNG/],
    ["hello", /not a PNG/],
    ["RIFF\x04\0\0\0WEBP", /sharp/],
  ];
  for (const [text, message] of mistakes) {
    await assert.rejects(decodeImage(Buffer.from(text, "latin1"), "a.png"), { name: "OnionskinError", message });
  }
});
