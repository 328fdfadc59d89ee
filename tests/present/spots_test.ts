import assert from "node:assert/strict";
import { listSpots } from "../../src/present/spots.ts";

Deno.test("a cause with more places than are boxed says so", () => {
  const box = { x: 0, y: 0, width: 9, height: 9 }, boxes = [{ source: box, target: box }];
  const [{ description }] = listSpots({
    causes: [{ what: "color", count: 140, places: [box], boxes, description: "Text is red." }],
  });
  assert.equal(description, "Text is red. (1 of 140 places are boxed)");
});

Deno.test("a removal out of view boxes its pane on both sides, and a cause with no place claims none", () => {
  const pane = { x: 0, y: 0, width: 90, height: 90 }, cause = { what: "removed", count: 1, description: "Gone." };
  const spots = listSpots({ causes: [{ ...cause, places: [pane], outOfView: true }, { ...cause, places: [] }] });
  assert.deepEqual(spots.map(({ places, description }) => [places, description]), [[[{ target: pane }], "Gone."], [
    [],
    "Gone.",
  ]]);
});
