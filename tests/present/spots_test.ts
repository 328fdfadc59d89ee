import assert from "node:assert/strict";
import { listSpots } from "../../src/present/spots.ts";

Deno.test("a cause with more places than are boxed says so", () => {
  const box = { x: 0, y: 0, width: 9, height: 9 }, boxes = [{ source: box, target: box }];
  const [{ description }] = listSpots({
    causes: [{ what: "color", count: 140, places: [box], boxes, description: "Text is red." }],
  });
  assert.equal(description, "Text is red. (1 of 140 places are boxed)");
});
