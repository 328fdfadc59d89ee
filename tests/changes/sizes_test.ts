// What images of different sizes are taken for, and that the reply says so.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decodeImage } from "../../codecs/decode.ts";
import { compare } from "../../mod.ts";
import { crop } from "../../src/image/image.ts";
import { resample } from "../../src/image/resample.ts";
import { box, drawn, fixture, pixelAt } from "../support/pictures.ts";

const load = (name) => decodeImage(readFileSync(fixture(name)), name);
const [PAGE, DESIGN] = [await load("before.png"), await load("plans/design.png")];
const PLANS = resample(DESIGN, 2);

Deno.test("a blank or nearly blank screenshot is not found in a page's empty margin", async () => {
  const color = `#${pixelAt(PLANS, 0, 0).slice(0, 3).map((byte) => byte.toString(16)).join("")}`;
  const roomy = drawn(1024, 1400, color);
  roomy.data.set(PLANS.data);
  for (const [width, height] of [[1024, 600], [800, 600], [375, 667]]) {
    for (const marks of [[], [[box(180, 300, 6, 6), "#dfe3ec"]]]) {
      const blank = drawn(width, height, color, ...marks);
      for (const pair of [[roomy, blank], [blank, roomy]]) {
        const { verdict } = await compare(...pair);
        assert.match(verdict, /^(changed|not-found)$/, `${width}×${height} with ${marks.length} marks`);
      }
    }
  }
});

Deno.test("a quarter or more of a page, from its top left, is a version of that page", async () => {
  for (const [across, down] of [[1, 0.3], [1, 0.45]]) {
    const part = crop(PAGE, box(0, 0, Math.round(across * PAGE.width), Math.round(down * PAGE.height)));
    for (const [pair, kind] of [[[PAGE, part], "removed"], [[part, PAGE], "added"]]) {
      const { verdict, alignment, changes, summary } = await compare(...pair);
      assert.deepEqual([verdict, alignment.strategy], ["changed", "page"]);
      assert.deepEqual([...new Set(changes.map(({ kind }) => kind))], [kind], summary.description);
      assert.match(summary.description, /use mode "locate"/);
      assert.equal((await compare(...pair, { mode: "locate" })).verdict, "identical");
    }
  }
});

Deno.test("when only a part was compared, the description opens by saying so", async () => {
  const corner = crop(PLANS, box(0, 0, 400, 140)), card = fixture("card@2x.png");
  for (const pair of [[corner, PLANS], [PLANS, corner], [card, PAGE], [card, fixture("after.png")]]) {
    const { alignment, summary } = await compare(...pair);
    assert.equal(alignment.strategy, "locate");
    assert.match(summary.description, /^Only a part of the (source|target) was compared/);
  }
});

Deno.test("a frame shrunk by any ratio is the same content, and a recoloured one is still told", async () => {
  for (const ratio of [1.25, 1.40625, 1.875]) {
    const { verdict, alignment, summary } = await compare(resample(PAGE, ratio), PAGE);
    assert.deepEqual([verdict, alignment.strategy], ["noise", "scale"], `${ratio}: ${summary.description}`);
  }
  const repainted = { ...PAGE, data: PAGE.data.slice() };
  for (let i = 0; i < PAGE.data.length; i += 4) {
    if (`${PAGE.data.subarray(i, i + 3)}` === "78,115,223") repainted.data.set([190, 18, 60], i);
  }
  const { causes } = await compare(resample(PAGE, 1.25), repainted);
  assert.deepEqual([causes[0].what, causes[0].from, causes[0].to], ["color", "#4e73df", "#be123c"]);
});

Deno.test("a line that is traced on into the dashes after it is given no width below nothing", async () => {
  const dashes = Array.from({ length: 20 }, (_, i) => [box(126 + 12 * i, 60, 6, 1), "#333333"]);
  const { verdict, causes } = await compare(
    drawn(400, 120, "#ffffff", [box(48, 60, 72, 1), "#333333"], ...dashes),
    drawn(400, 120, "#ffffff", [box(48, 60, 60, 1), "#333333"]),
  );
  assert.equal(verdict, "changed");
  assert.deepEqual(causes.filter(({ to }) => to < 0), []);
});

Deno.test("a filter that rings as it shrinks a frame casts no shadow", async () => {
  const shrunk = resample(PAGE, 1.40625),
    { data } = shrunk,
    rung = Uint8ClampedArray.from(data),
    rows = 8 * shrunk.width;
  for (let i = rows; i < data.length - rows; i++) rung[i] += 0.04 * (2 * data[i] - data[i - rows] - data[i + rows]);
  const { verdict, summary } = await compare({ ...shrunk, data: new Uint8Array(rung) }, PAGE);
  assert.equal(verdict, "noise", summary.description);
});
