import assert from "node:assert/strict";
import { describeBoxed } from "../../src/present/causes.ts";
import { toReviewCause } from "../../src/results/finding.ts";

const row = (at) => ({ x: 0, y: 20 * at, width: 9, height: 9 });

Deno.test("a cause names 8 of its places, boxes the first 100, and says so", () => {
  const occurrences = Array.from({ length: 140 }, (_, at) => ({ source: row(139 - at), target: row(139 - at) }));
  const cause = toReviewCause({ what: "color", count: 140, occurrences, description: "Text is red." });
  assert.deepEqual([cause.places.length, ...cause.places.slice(0, 2)], [8, row(139), row(0)]);
  assert.deepEqual(cause.boxes, occurrences.toReversed().slice(0, 100));
  assert.equal(describeBoxed(cause), "Text is red. (100 of 140 places are boxed)");
});

Deno.test("a cause with no place claims none", () => {
  assert.equal(
    describeBoxed(toReviewCause({ what: "removed", count: 1, occurrences: [], description: "Gone." })),
    "Gone.",
  );
});
