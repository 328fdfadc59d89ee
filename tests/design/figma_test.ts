import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspectDesign, OnionskinError } from "../../mod.ts";
import { cssGradient } from "../../src/design/figma/paints.ts";
import { box, drawn } from "../support/pictures.ts";
import { withFolder } from "../support/with_folder.ts";
import { exported, frame, itemsIn, node, placed, solid, text } from "./nodes.ts";

const inspect = (nodes, picture = exported(), more = {}) => inspectDesign(picture, { nodes, ...more });
const namesIn = ({ outline }) => itemsIn(outline).map(({ name }) => name);
const file = (...frames) => ({ document: { type: "DOCUMENT", children: [{ type: "CANVAS", children: frames }] } });
const refuses = (work, message) =>
  assert.rejects(work, (error) => error instanceof OnionskinError && (assert.match(error.message, message), true));

/** The item of one more child of the card, over whatever the export has there. */
async function itemOf(child, ...drawnToo) {
  return itemsIn((await inspect(frame(child), exported(2, drawnToo))).outline).find(({ name }) => name === child.name);
}

Deno.test("a reply for nodes, one for a file and a bare node give the same outline, at any scale", async () => {
  const bare = await inspect(frame());
  assert.deepEqual([bare.source, bare.scale, namesIn(bare)], ["nodes", 2, ["Home", "Card", "Hello", "Button"]]);
  assert.deepEqual(bare.outline.children[0].box, box(24, 24, 327, 192));
  assert.deepEqual(await inspect({ nodes: { "1:2": { document: frame() }, "9:9": null } }), bare);
  assert.deepEqual(
    await inspect(file(node("Section", [-50, -50, 900, 900], "", { type: "SECTION", children: [frame()] }))),
    bare,
  );
  const small = await inspect(frame(), exported(1));
  assert.deepEqual([small.scale, small.outline], [1, bare.outline]);
});

Deno.test("a file with a byte order mark and CRLF reads as a clean one", () =>
  withFolder(async (folder) => {
    writeFileSync(join(folder, "nodes.json"), "\ufeff" + JSON.stringify(frame(), null, 2).replaceAll("\n", "\r\n"));
    assert.deepEqual(await inspect(join(folder, "nodes.json")), await inspect(frame()));
  }));

Deno.test("what Figma does not draw is left out", async () => {
  const at = [200, 150, 40, 40],
    unseen = [
      node("Hidden", at, "#ff0000", { visible: false, children: [node("Inside", at, "#ff0000")] }),
      node("Transparent", at, "#ff0000", { opacity: 0 }),
      node("Unrendered", at, "#ff0000", { absoluteRenderBounds: null }),
      node("Paint off", at, "", { fills: [solid("#ff0000", { visible: false })] }),
      node("Clipping", at, "", { clipsContent: true, children: [node("Clipped", [260, 150, 40, 40], "#ff0000")] }),
      node("Masking", at, "", {
        type: "GROUP",
        children: [node("Mask", at, "#ff0000", { isMask: true }), node("Masked", [260, 150, 40, 40], "#ff0000")],
      }),
      text("Covered", [200, 100, 60, 22]),
    ];
  const result = await inspect(frame(...unseen, node("Cover", [190, 90, 100, 40], "#ffffff")));
  assert.deepEqual([namesIn(result), result.notes], [["Home", "Card", "Hello", "Button", "Cover"], undefined]);
});

Deno.test("paints, strokes, corners, shadows and opacity are given as CSS has them", async () => {
  const black = (a) => ({ r: 0, g: 0, b: 0, a }), at = [200, 120, 100, 60];
  const { fill, border, radii, shadow, opacity } = await itemOf(node("Tile", at, "", {
    opacity: 0.800000011,
    fills: [solid("#0000ff"), solid("#ffffff", { opacity: 0.5 })],
    strokes: [solid("#000000", { opacity: 0.25 })],
    ...{
      strokeAlign: "OUTSIDE",
      strokeDashes: [4, 4],
      individualStrokeWeights: { top: 1, right: 2, bottom: 3, left: 0 },
    },
    rectangleCornerRadii: [4, 8, 999, 0],
    effects: [
      { type: "DROP_SHADOW", visible: true, color: black(0.1), offset: { x: 0, y: 4 }, radius: 8, spread: -2 },
      { type: "DROP_SHADOW", visible: false, color: black(1), offset: { x: 9, y: 9 }, radius: 9 },
      { type: "INNER_SHADOW", visible: true, color: black(0.5), offset: { x: 1, y: 0 }, radius: 0 },
    ],
  }));
  assert.deepEqual({ fill, border, radii, shadow, opacity }, {
    fill: "#8080ff",
    border: { widths: [1, 2, 3, 0], color: "rgba(0, 0, 0, 0.25)", align: "outside", dashed: true },
    radii: [4, 8, 30, 0],
    shadow: "inset 1px 0 0 rgba(0, 0, 0, 0.5), 0 4px 8px -2px rgba(0, 0, 0, 0.1)",
    opacity: 0.8,
  });
  assert.equal((await itemOf(node("Turned", at, "#ff0000", { rotation: 0.4 }))).filtered, true);
});

Deno.test("a linear gradient has CSS's angle and stops", () => {
  const gradientStops = [0, 1].map((position) => ({ position, color: { r: position, g: 0, b: 0, a: 1 } }));
  const css = (...handles) =>
    cssGradient({
      type: "GRADIENT_LINEAR",
      opacity: 1,
      gradientStops,
      gradientHandlePositions: handles.map(([x, y]) => ({ x, y })),
    }, { width: 200, height: 100 });
  assert.equal(css([0.5, 0], [0.5, 1], [0, 0]), "linear-gradient(180deg, #000000 0%, #ff0000 100%)");
  assert.equal(css([0.75, 0.5], [0.5, 0.5], [0.75, 0]), "linear-gradient(270deg, #000000 25%, #ff0000 50%)");
  // From corner to corner, its lines of one colour run along the other diagonal.
  assert.equal(css([0, 0], [1, 1], [-0.5, 0.5]), "linear-gradient(153deg, #000000 0%, #ff0000 100%)");
});

Deno.test("a text with mixed styles is given in runs, as it is drawn", async () => {
  const { runs } = await itemOf(
    text("buy now or later", [150, 48, 150, 22], {
      // The list ends where only zeros would follow.
      characterStyleOverrides: [7, 7, 7, 7, 2, 2, 2],
      styleOverrideTable: {
        7: { textCase: "TITLE" },
        2: { fontWeight: 700, textCase: "UPPER", textDecoration: "UNDERLINE", fills: [solid("#ff0000")] },
      },
    }),
    [box(160, 52, 4, 12), "#111111"],
  );
  const font = { family: "Inter", size: 16, weight: 400, lineHeight: 22.4 };
  assert.deepEqual(runs, [
    { text: "Buy ", font, color: "#111111" },
    { text: "NOW", font: { ...font, weight: 700, styles: ["uppercase", "underline"] }, color: "#ff0000" },
    { text: " or later", font, color: "#111111" },
  ]);
});

Deno.test("auto-layout is given as a direction, gaps, padding and alignments", async () => {
  const children = [200, 240].map((x) => node(`Dot ${x}`, [x, 150, 20, 20], "#ffffff")), at = [190, 140, 100, 40];
  const row = {
    children,
    layoutMode: "HORIZONTAL",
    itemSpacing: 20,
    paddingLeft: 10,
    paddingTop: 4,
    strokes: [solid("#ffffff")],
  };
  const arranged = async (more) => {
    const { direction, gaps, rowGap, padding, css } = await itemOf(node("Row", at, "", { ...row, ...more }));
    return [direction, gaps, rowGap, padding, css];
  };
  assert.deepEqual(await arranged({ counterAxisAlignItems: "MAX" }), ["row", [20], undefined, [4, 0, 0, 10], {
    "align-items": "flex-end",
  }]);
  // Figma keeps a spacing that it does not use.
  assert.deepEqual(
    await arranged({
      primaryAxisAlignItems: "SPACE_BETWEEN",
      layoutWrap: "WRAP",
      counterAxisSpacing: 6,
      strokesIncludedInLayout: true,
    }),
    [
      ...["row", undefined, 6, [5, 1, 1, 11], { "justify-content": "space-between" }],
    ],
  );
});

Deno.test("an export that takes in the frame's shadow is placed by its render bounds", async () => {
  const page = await inspect({ ...frame(), absoluteRenderBounds: placed(-10, -10, 395, 260) }, exported(2, [], 10));
  assert.deepEqual(page.outline, (await inspect(frame())).outline);
  // A component keeps the room around it. Here it is found inside a frame.
  const card = node("Card", [24, 24, 100, 60], "#ffffff", {
    absoluteRenderBounds: placed(20, 22, 108, 68),
    children: [node("Dot", [40, 40, 30, 30], "#2563eb")],
  });
  const picture = drawn(108, 68, "#00000000", [box(4, 2, 100, 60), "#ffffff"], [box(20, 18, 30, 30), "#2563eb"]);
  const { outline } = await inspect(node("Home", [0, 0, 375, 240], "", { children: [card] }), picture);
  assert.deepEqual([outline.name, outline.box], ["Card", box(4, 2, 100, 60)]);
});

Deno.test("the pixels choose among frames of one size, and several that fit are an error", async () => {
  const other = { ...frame(node("Banner", [200, 150, 100, 40], "#ff0000")), id: "2:1", name: "Sale" };
  assert.equal((await inspect(file(other, frame()))).outline.name, "Home");
  await refuses(
    inspect(file(frame(), { ...frame(), id: "3:1", name: "Copy" })),
    /2 frames fit it, "Home" \("Home", 375×240\), "Copy" \("3:1", 375×240\)\. Save/,
  );
});

Deno.test("a tree of another picture is an error, and a small edit since the export a note", async () => {
  await refuses(
    inspect(frame(), drawn(750, 900, "#ffffff")),
    /no frame has the shape of 750×900 pixels\. It has "Home"/,
  );
  await refuses(
    inspect(frame(), drawn(750, 480, "#ffffff")),
    /the frame "Home" .* has the picture's shape, but other content/,
  );
  await refuses(inspect(frame(), exported(), { scale: 1 }), /Bad scale: by its node tree, the design is at 2x, not 1x/);
  const dots = [0, 1, 2, 3, 4, 5].map((i) => [180 + 24 * i, 160, 20, 20]);
  const edited = frame(
    ...dots.map((at, i) => node(`Dot ${i}`, at, i ? "#000000" : "#ff0000")),
    text("New", [200, 48, 40, 22]),
  );
  const { outline, notes } = await inspect(edited, exported(2, dots.map((at) => [box(...at), "#000000"])));
  assert.match(notes[0], /does not bear out 2 layers.*"Dot 0", "New"/);
  assert.deepEqual(itemsIn(outline).filter(({ name }) => /Dot 0|New/.test(name)).map(({ fill }) => fill), [undefined]);
});

Deno.test("a bad or oversized file is refused with its name and the cause", () =>
  withFolder(async (folder) => {
    const path = join(folder, "nodes.json"), saved = (content) => (writeFileSync(path, content), inspect(path));
    await refuses(inspect(path), /Cannot read .*nodes\.json: it does not exist/);
    await refuses(inspect(folder), /it is not a file/);
    await refuses(saved("<html>"), /nodes\.json: it is not valid JSON/);
    await refuses(saved('{"status":403,"err":"Invalid token"}'), /it is an error from Figma, "Invalid token"/);
    for (const empty of ["null", "[]", '{"nodes":{"1:2":null}}']) await refuses(saved(empty), /it has no Figma node/);
    await refuses(
      saved(JSON.stringify(frame({ id: "4:2", type: "TEXT", characters: 7 }))),
      /its node "4:2" is not as Figma writes one \(characters: /,
    );
    await refuses(saved('{"type":"FRAME","children":['.repeat(500) + "]}".repeat(500)), /nests past the limit/);
    await refuses(
      inspect({ type: "FRAME", children: Array(50_000).fill({ type: "FRAME" }) }),
      /over the limit of 50,000 nodes/,
    );
    truncateSync(path, 51 * 2 ** 20);
    await refuses(inspect(path), /over the limit of 50 MB/);
  }));
