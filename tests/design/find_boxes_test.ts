import assert from "node:assert/strict";
import { toLayers } from "../../src/design/figma/to_layers.ts";
import { readNodeFile } from "../../src/design/figma/file.ts";
import { BoxFinder } from "../../src/design/find_boxes.ts";
import { Placements } from "../../src/design/placements.ts";
import { Canvas } from "../../src/image/canvas.ts";
import { box, drawn } from "../support/pictures.ts";
import { node } from "./nodes.ts";

const PART = [40, 40, 100, 160], WHOLE = [40, 40, 240, 160];

/** Where a picture that was found as `PART` is taken to be, given a layer at `WHOLE` and what the design draws. */
function completed(shown, ...otherBoxes) {
  const [photo] = readNodeFile(node("Photo", [40, 40, 200, 120], "", { fills: [{ type: "IMAGE" }] })).roots;
  const layer = toLayers(photo, box(5000, -300, 300, 200));
  const source = { canvas: new Canvas(drawn(300, 200, "#ffffff", [shown, "#c0c4d0"]), 1), origin: [0, 0] };
  const layout = { elements: [{ draws: "picture", edges: PART }, { draws: "box" }] };
  const finder = new BoxFinder(layout, 0, [], new Placements(layout), source, source);
  [PART, ...otherBoxes].forEach((design, element) => finder.boxes.set(element, { design }));
  finder.completePictures([layer]);
  return finder.boxes.get(0).design;
}

Deno.test("a picture that was found in part takes its layer's outline, if that is drawn and is no other element's", () => {
  assert.deepEqual(completed(box(40, 40, 200, 120)), WHOLE);
  assert.deepEqual(completed(box(40, 40, 60, 120)), PART);
  assert.deepEqual(completed(box(40, 40, 200, 120), WHOLE), PART);
});
