import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { inspectDesign } from "../../mod.ts";
import { resample } from "../../src/image/resample.ts";
import { assertClose, box, drawn, fixture, imageOf } from "../support/pictures.ts";
import { Random } from "../support/random.ts";
import { connect, runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";
import { exported, frame, itemsIn, node, text } from "./nodes.ts";

const DESIGN = fixture("plans/design.png"), NODES = fixture("plans/nodes.json");
const ofKind = ({ outline }, kind) => itemsIn(outline).filter((item) => item.kind === kind);

Deno.test("from pixels alone, the outline has the values of the page that the design was drawn from", async () => {
  const result = await inspectDesign(DESIGN), [title, lead, row] = result.outline.children;
  assert.deepEqual([result.source, result.scale, result.outline.box, result.outline.fill], [
    "pixels",
    2,
    box(0, 0, 1024, 520),
    "#f1f3f9",
  ]);
  assert.deepEqual([title.kind, title.color, lead.color], ["text", "#161b26", "#5b6472"]);
  // Inter's capitals are 0.727 em tall.
  assertClose([title.letterHeight, lead.letterHeight], [0.727 * 36, 0.727 * 16], 0.6);
  assert.deepEqual([row.direction, row.gaps, row.children.length], ["row", [24], 3]);
  for (const { fill, radii, padding, children } of row.children) {
    const [, , words, button] = children;
    assert.deepEqual([fill, radii, padding], ["#ffffff", [16, 16, 16, 16], [null, 32, 32, 32]]);
    assert.deepEqual([words.lines, words.linePitch], [2, 24]);
    assert.deepEqual([button.fill, button.radii[0], button.box.height, button.children[0].color], [
      "#5b4fe0",
      8,
      48,
      "#ffffff",
    ]);
  }
  assert.deepEqual(result.palette.map(({ color }) => color).sort(), [
    "#161b26",
    "#5b4fe0",
    "#5b6472",
    "#f1f3f9",
    "#ffffff",
  ]);
  assert.deepEqual(result.spacing, [24, 32, 48]);
  assert.match(result.notes[0], /The scale is inferred/);
});

Deno.test("the scale follows from the size of the text, and a colour that thin text does not show is left out", async () => {
  const design = await decodeImage(readFileSync(DESIGN), "design");
  assert.equal((await inspectDesign(resample(design, 2))).scale, 1);
  const blurred = await inspectDesign(resample(design, 3), { scale: 2 / 3 });
  const colors = ofKind(blurred, "text").map(({ color }) => color);
  assert.ok(colors.includes(undefined));
  assert.deepEqual(colors.filter((color) => color && !/#161b26|#5b4fe0|#5b6472|#ffffff/.test(color)), []);
});

Deno.test("a border counts in its box's size, and a line between two boxes in neither's", async () => {
  const picture = drawn(
    ...[1280, 600, "#ffffff"],
    [box(0, 80, 1280, 1), "#d0d0d0"],
    [box(0, 81, 1280, 519), "#f3f4f6"],
    ...[100, 424].flatMap((x) => [[box(x, 140, 300, 200), "#7c3aed"], [box(x + 2, 142, 296, 196), "#ffffff"]]),
  );
  const { outline } = await inspectDesign(picture, { scale: 1 }), [header, rule, main] = outline.children;
  assert.deepEqual([header, rule, main].map(({ kind, box, border }) => [kind, box.y, box.height, border]), [
    ["box", 0, 80, undefined],
    ["rule", 80, 1, undefined],
    ["box", 81, 519, undefined],
  ]);
  assert.deepEqual([rule.color, main.gaps], ["#d0d0d0", [24]]);
  assert.deepEqual([main.children[0].box, main.children[0].border], [box(100, 140, 300, 200), {
    widths: [2, 2, 2, 2],
    color: "#7c3aed",
  }]);
});

Deno.test("a grid is rows of cells, and a blank or tiny picture has an empty outline", async () => {
  const cells = [0, 1].flatMap((row) =>
    [0, 1, 2].map((column) => [box(300 + 220 * column, 40 + 130 * row, 200, 100), "#ffffff"])
  );
  const { outline, description } = await inspectDesign(
    drawn(1024, 400, "#334155", [box(20, 40, 200, 320), "#ffffff"], ...cells),
    { scale: 1 },
  );
  const [, grid] = outline.children;
  assert.deepEqual([outline.gaps, grid.direction, grid.gaps, grid.children.map(({ gaps }) => gaps)], [[80], "column", [
    30,
  ], [[20], [20]]]);
  assert.match(description, /^ {2}8 like 4, 640×100 at 300,170$/m);
  for (const side of [1, 300]) {
    assert.deepEqual((await inspectDesign(drawn(side, side, "#123456"), { images: true })).outline.children, []);
  }
});

Deno.test("the details of a photograph are no icons or texts", async () => {
  const random = new Random(7), isSpot = (x, y) => x % 90 > 70 && y % 70 > 58;
  const picture = imageOf(1024, 400, (x, y) => {
    if (x < 100 || x >= 500 || y < 80 || y >= 320) return [255, 255, 255, 255];
    const isCalm = x > 300 && y > 160, grain = isCalm ? 0 : random.int(0, 70);
    return isCalm && isSpot(x, y) ? [240, 200, 40, 255] : [20 + grain, 30 + grain, 60 + grain, 255];
  });
  const { outline } = await inspectDesign(picture, { scale: 1 });
  assert.deepEqual(itemsIn(outline).slice(1).map(({ kind, box }) => [kind, box]), [[
    "picture",
    box(100, 80, 400, 240),
  ]]);
});

Deno.test("a box narrows the outline, and its items keep their numbers", async () => {
  const [whole, part] = await Promise.all(
    [{}, { box: box(380, 340, 100, 60) }].map((more) => inspectDesign(DESIGN, { nodes: NODES, ...more })),
  );
  const [label] = ofKind(part, "text");
  assert.deepEqual(ofKind(part, "text").map(({ runs }) => runs[0].text), ["Choose Team"]);
  assert.deepEqual(label, itemsIn(whole.outline).find(({ number }) => number === label.number));
  assert.deepEqual(label.runs[0].font, { family: "Plans Sans", size: 16, weight: 700, lineHeight: 24 });
  await assert.rejects(
    inspectDesign(DESIGN, { box: box(2000, 0, 10, 10) }),
    /Bad box: .* lies outside .*design\.png, which is 1024×520/,
  );
  await assert.rejects(inspectDesign(DESIGN, { bx: 1 }), /Bad options/);
});

Deno.test("a long outline is cut to under 8,000 characters and says so, and words stay on their line", async () => {
  const many = Array.from(
    { length: 900 },
    (_, i) => node(`Icon ${i}`, [180 + i % 150, 60 + i / 9, 8, 8], "#000000", { type: "VECTOR" }),
  );
  const { description, outline } = await inspectDesign(exported(), {
    nodes: frame(text('Say "hi"\n\u001b[2Jthere', [48, 48, 80, 22]), ...many),
  });
  assert.ok(description.length < 8000 && description.length > 7000);
  assert.match(description, /^ {2}… \d+ more$[^]*Give an item's place and size as the box/m);
  assert.ok(description.includes(String.raw`T1 "Say \"hi\"\n\u001b[2Jthere"`));
  assert.equal(itemsIn(outline).length, 905);
});

Deno.test("the command prints the outline, or JSON, and draws the numbered design", () =>
  withFolder(async (cwd) => {
    copyFileSync(DESIGN, join(cwd, "design.png"));
    const inspect = (...args) => runCli(["inspect", "design.png", ...args], { cwd });
    const { code, stdout } = await inspect("--nodes", NODES, "--overview", "numbered.png");
    assert.equal(code, 0);
    assert.match(stdout, /box "plan" 293\.3×271 at 48,158: #ffffff, radius 16/);
    const [numbered, design] = await Promise.all(
      ["numbered.png", "design.png"].map((name) => decodeImage(readFileSync(join(cwd, name)), name)),
    );
    assert.equal(numbered.width, 1568);
    assert.notDeepEqual(numbered.data, resample(design, 2048 / 1568).data);
    assert.equal(JSON.parse((await inspect("--json", "--box", "0,0,400,100")).stdout).outline.children.length, 1);
    for (const [args, message] of [[["--box", "1,2"], /Bad --box/], [["--overview", "design.png"], /design\.png/]]) {
      const { code, stderr } = await inspect(...args);
      assert.deepEqual([code, message.test(stderr)], [4, true]);
    }
  }));

Deno.test("the tool needs no browser, sends the numbered picture, and keeps to the allowed folders", async () => {
  const client = await connect(["--root", fixture("plans"), "--allow-dir", fixture("plans")]);
  const call = async (more) =>
    (await client.callTool({ name: "inspect_design", arguments: { design_image: "design.png", ...more } })).content;
  try {
    const [{ text }, caption, picture] = await call({ design_nodes: "nodes.json" });
    assert.match(text, /"Pick a plan"/);
    assert.deepEqual([caption.text, picture.type], [
      "The design's 1024×520 at (0, 0), with its items numbered.",
      "image",
    ]);
    assert.equal((await call({ images: false })).length, 1);
    assert.match((await call({ design_nodes: "../../deno.json" }))[0].text, /not a file within the folders/);
  } finally {
    await client.close();
  }
});
