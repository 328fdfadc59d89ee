import assert from "node:assert/strict";
import { decodeImage } from "../../codecs/decode.ts";
import { iccpChunk, jpegOf, parametric, PRIMARIES, profileOf, sampled, SRGB_CURVE } from "../support/metadata.ts";
import { assertClose, drawn, pixelAt } from "../support/pictures.ts";
import { plainPng } from "../support/plain_png.ts";

const P3 = profileOf(SRGB_CURVE, PRIMARIES.p3);

function decode(chunk, color) {
  return decodeImage(plainPng({ width: 1, height: 1, samplesAt: () => color, extra: [chunk] }), "a.png");
}

async function assertBecomes(profile, stored, shown) {
  const picture = await decode(iccpChunk(profile), stored);
  assertClose(picture.data, shown, 2);
  assert.match(picture.notes.join(), /converted/);
}

Deno.test("Display P3 is converted to sRGB, and alpha is kept", async () => {
  await assertBecomes(P3, [234, 51, 35, 255], [255, 0, 0, 255]);
  await assertBecomes(P3, [0, 0, 245, 90], [0, 0, 255, 90]);
  await assertBecomes(P3, [128, 128, 128, 255], [128, 128, 128, 255]);
});

Deno.test("a colour that sRGB lacks is clipped", async () => {
  await assertBecomes(P3, [0, 255, 0, 255], [0, 255, 0, 255]);
});

Deno.test("Adobe RGB is converted to sRGB", async () => {
  await assertBecomes(profileOf(sampled([563]), PRIMARIES.adobe), [219, 0, 0, 255], [255, 0, 0, 255]);
});

Deno.test("every way to write a linear curve gives half the light as 188", async () => {
  const curves = [
    sampled([]),
    sampled([256]),
    sampled([0, 65535]),
    sampled([0, 21845, 43690, 65535]),
    parametric(0, 1),
    parametric(1, 1, 1, 0),
    parametric(2, 1, 1, -0.25, 0.25),
    parametric(3, 2, 1, 0, 1, 0.9),
    parametric(4, 1, 1, -0.1, 1, 0.2, 0.1, 0),
  ];
  for (const curve of curves) {
    for (const primaries of [PRIMARIES.srgb, undefined]) {
      await assertBecomes(profileOf(curve, primaries), [128, 128, 128, 255], [188, 188, 188, 255]);
    }
  }
});

Deno.test("an sRGB profile changes nothing", async () => {
  const picture = await decode(iccpChunk(profileOf(SRGB_CURVE, PRIMARIES.srgb)), [78, 115, 223, 255]);
  assert.deepEqual([[...picture.data], picture.notes, picture.converted], [[78, 115, 223, 255], [], false]);
});

Deno.test("a profile that cannot be used leaves the values, with a note", async () => {
  const flat = profileOf(sampled([9, 9]), PRIMARIES.p3);
  for (const chunk of [iccpChunk(P3.subarray(0, 200)), iccpChunk(flat), ["iCCP", [65, 0, 0, 1, 2, 3]]]) {
    const picture = await decode(chunk, [234, 51, 35, 255]);
    assert.deepEqual([...picture.data], [234, 51, 35, 255]);
    assert.match(picture.notes.join(), /taken as sRGB/);
  }
});

Deno.test("a JPEG's profile is put together from its numbered segments", async () => {
  const segment = (number, part) => [0xe2, "ICC_PROFILE\0", [number, 2], part];
  const file = jpegOf(drawn(8, 8, "#c86450"), 100, segment(2, P3.subarray(150)), segment(1, P3.subarray(0, 150)));
  const fromPng = await decode(iccpChunk(P3), [200, 100, 80, 255]);
  assert.ok(fromPng.data[0] > 210);
  assertClose(pixelAt(await decodeImage(file, "a.jpg"), 3, 3), fromPng.data, 3);
});

Deno.test("a cICP chunk gives the colours that Chromium shows", async () => {
  const shown = [
    [[12, 13], [218, 24, 40]],
    [[9, 13], [248, 0, 41]],
    [[1, 1], [197, 39, 39]],
    [[5, 4], [205, 46, 46]],
    [[6, 8], [224, 125, 122]],
  ];
  for (const [codes, color] of shown) {
    const picture = await decode(["cICP", [...codes, 0, 1]], [200, 50, 50, 255]);
    assertClose(picture.data, [...color, 255], 1, `${codes}`);
    assert.deepEqual(picture.notes, ["was converted from its colour profile to sRGB"]);
  }
  assertClose((await decode(["cICP", [1, 13, 0, 0]], [16, 126, 235, 255])).data, [0, 128, 255, 255], 0, "narrow");
});

Deno.test("cICP overrules a profile, unless it names an unknown colour space", async () => {
  const under = (...extra) =>
    decodeImage(plainPng({ width: 1, height: 1, samplesAt: () => [234, 51, 35, 255], extra }), "a.png");
  const srgb = await under(["cICP", [1, 13, 0, 1]], iccpChunk(P3));
  assert.deepEqual([[...srgb.data], srgb.notes], [[234, 51, 35, 255], []]);
  for (const unknown of [[2, 13, 0, 1], [12, 13, 1, 1], [12, 13, 0], []]) {
    assertClose((await under(["cICP", unknown], iccpChunk(P3))).data, [255, 0, 0, 255], 2);
    assert.match((await under(["cICP", unknown])).notes.join(), /taken as sRGB/);
  }
});

Deno.test("in HDR, reference white is white, and a note says what was lost", async () => {
  // ITU-R BT.2408 puts white at 58% and 75% of the signal, and an 18% grey card at 38%.
  for (const [transfer, white] of [[16, 148], [18, 191]]) {
    const grey = (value) => decode(["cICP", [9, transfer, 0, 1]], [value, value, value, 255]);
    assertClose((await grey(white)).data, [255, 255, 255, 255], 1);
    assertClose((await grey(97)).data, [100, 100, 100, 255], 2);
    assert.match((await grey(255)).notes.join(), /is HDR/);
  }
});
