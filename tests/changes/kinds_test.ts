import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { Difference } from "../../src/changes/rest/difference.ts";
import { recoloring } from "../../src/changes/rest/recoloring.ts";
import { packedPixels } from "../../src/image/image.ts";
import { browserTest } from "../support/browser.ts";
import { assertChanges, camera } from "../support/pages.ts";
import { assertClose, box, drawn, fixture, rgba } from "../support/pictures.ts";

const CARD = ".row + .grid .card:nth-child(2)", FIGURE = `${CARD} .figure`, TAG = `${CARD} .tag`;

Deno.test("the fixture pair is a banner, a recoloured button and the shift that follows", async () => {
  const result = await compare(fixture("before.png"), fixture("after.png"));
  assertChanges(result, [
    { kind: "added", box: box(0, 56, 720, 48) },
    { kind: "recolored", from: "#4e73df", to: "#3b82f6", within: box(579, 124, 117, 36) },
    { kind: "moved", dx: 0, dy: 48 },
  ]);
  assert.doesNotMatch(result.changes[2].description, /out of the picture/, "only background left the picture");
});

Deno.test("blocks of unlike colours, a block's width apart, are not told as one block of one colour", async () => {
  const patches = ["#f8f8f8", "#c0c0c0", "#000000"].map((color, i) => [box(10 + 60 * i, 10, 30, 30), color]);
  const { changes } = await compare(drawn(200, 50, "#ffffff"), drawn(200, 50, "#ffffff", ...patches));
  assert.ok(changes.length > 0);
  for (const { box, description } of changes) {
    if (box.width > 30) assert.doesNotMatch(description, /#[0-9a-f]{6} block/);
  }
});

Deno.test("strokes in a row that have another colour are text, and one bar is a fill", () => {
  const strokes = [0, 1, 2, 3, 4, 5].map((i) => box(20 + 9 * i, 20, 5, 14)), place = box(20, 20, 50, 14);
  const noise = estimateNoise({ loss: { source: 0, target: 0 }, converted: false }, false);
  for (const [parts, of] of [[strokes, "text"], [[place], "fill"]]) {
    const [source, target] = ["#ffffff", "#e1d593"].map((color) => {
      const image = drawn(100, 60, "#ffc800", ...parts.map((part) => [part, color]));
      return { image, packed: packedPixels(image) };
    });
    assert.equal(recoloring(new Difference({ source, target }, { source: place, target: place }, noise)).of, of);
  }
});

Deno.test("solid boxes that moved by 3 px have no new borders", async () => {
  const [before, after] = [0, 3].map((by) =>
    drawn(
      340,
      140,
      "#ffffff",
      ...[0, 1, 2].map((i) => [box(30 + 100 * i, 40 + (i % 2 ? by : -by), 50, 50), "#2f4980"]),
    )
  );
  const { changes } = await compare(before, after);
  assert.deepEqual(changes.map(({ kind, dy }) => [kind, dy]).sort(), [["moved", -3], ["moved", -3], ["moved", 3]]);
});

Deno.test("pale hairlines that are 2 px shorter are a change, and the end of one that is paler still is flicker", async () => {
  const rows = [30, 70, 110, 150, 190, 230];
  const page = (shortened, color = "#e6e6e6") =>
    drawn(340, 260, "#ffffff", ...rows.map((y, i) => [i < shortened ? box(22, y, 298, 1) : box(20, y, 300, 1), color]));
  const [whole, one, all] = [0, 1, 6].map((shortened) => page(shortened));
  assert.equal((await compare(page(0, "#c8c8c8"), page(1, "#c8c8c8"))).verdict, "changed");
  assert.equal((await compare(whole, one)).verdict, "noise");
  assert.equal((await compare(whole, all)).verdict, "changed");
});

browserTest("each kind of change is named, with its place and values", async (browser, t) => {
  const shoot = camera(browser, "dashboard");
  const base = await shoot({ measure: [CARD, FIGURE, TAG, ".button", "tr:nth-child(3)"] });
  const [card, figure, tag, button, row] = base.boxes;
  const after = async (edits, options) => compare(base, await shoot(edits), options);

  await t.step("a fill", async () => {
    const result = await after({ css: ".button { background: #be123c }" });
    assertChanges(result, [{ kind: "recolored", from: "#4e73df", to: "#be123c", within: button }]);
    assert.equal(result.changes[0].faint, undefined);
  });

  await t.step("the colour of text", async () => {
    const result = await after({ css: `${FIGURE} { color: #15803d }` });
    assertChanges(result, [{ kind: "recolored", within: figure }]);
    assertClose([result.changes[0].from, result.changes[0].to].flatMap(rgba), ["#1f2937", "#15803d"].flatMap(rgba), 8);
  });

  await t.step("a 1 px border", async () => {
    const result = await after({ css: `${CARD} { border-color: #7c3aed }` });
    assertChanges(result, [{ kind: "recolored", from: "#e2e5ec", to: "#7c3aed", within: card }]);
  });

  await t.step("a fill six levels off is faint, and can be turned off", async () => {
    const edited = await shoot({ css: `${CARD} { background: #f9f9f9 }` });
    const result = await compare(base, edited);
    assertChanges(result, [{ kind: "recolored", from: "#ffffff", to: "#f9f9f9", faint: true, within: card }]);
    assert.deepEqual([result.verdict, result.identical, result.summary.diffPixels], ["changed", false, 0]);
    const without = await compare(base, edited, { includeFaint: false });
    assert.deepEqual([without.verdict, without.identical, without.changes], ["noise", true, []]);
    assert.doesNotMatch(without.summary.description, /identical/);
  });

  await t.step("a pale hairline taken away", async () => {
    const result = await after({ css: "tr:nth-child(3) td { border-color: transparent }" });
    assertChanges(result, [{ kind: "removed", faint: true, within: row }]);
  });

  await t.step("something hidden, and shown again", async () => {
    const hidden = await shoot({ css: `${TAG} { visibility: hidden }` });
    assertChanges(await compare(base, hidden), [{ kind: "removed", within: tag }]);
    assertChanges(await compare(hidden, base), [{ kind: "added", within: tag }]);
  });

  for (const [dx, dy] of [[1, 0], [0, -1], [5, 3], [-7, 2]]) {
    await t.step(`a nudge by ${dx}, ${dy}`, async () => {
      const result = await after({ css: `${TAG} { position: relative; left: ${dx}px; top: ${dy}px }` });
      assertChanges(result, [{ kind: "moved", dx, dy, within: tag }]);
    });
  }

  await t.step("other words", async () => {
    assertChanges(await after({ text: { [FIGURE]: "No data" } }), [{ kind: "changed", within: figure }]);
  });

  await t.step("a single digit", async () => {
    assertChanges(await after({ text: { [FIGURE]: "43 ms" } }), [{ kind: "changed", within: figure }]);
  });

  await t.step("one colour token in many places reads as one sentence", async () => {
    const { changes, summary } = await after({ css: ":root { --brand: #3b82f6 }" });
    assert.ok(changes.length > 1 && changes.every(({ kind }) => kind === "recolored"));
    assert.match(summary.description, /^[^.]*#4e73df[^.]*#3b82f6[^.]*\.$/);
  });

  await t.step("another font gets a short answer", async () => {
    const { verdict, changes, summary } = await after({ css: "body { font-family: serif }" });
    assert.equal(verdict, "changed");
    assert.ok(changes.length <= 30 && summary.description.length < 500, summary.description);
    assert.match(summary.description, /font/);
  });
});
