import assert from "node:assert/strict";
import { describeMask } from "../../src/present/wording.ts";
import { upgradeResult } from "../../src/report/upgrade_results.ts";

const box = (y) => ({ x: 0, y, width: 90, height: 20 });
const upgraded = (stored) =>
  upgradeResult({ name: "a", status: "changed", diffPercent: 2, totalPixels: 900, ...stored }, { reportDir: "." });

Deno.test("a report with only changes gets a cause for each, with its place in both pictures", () => {
  const changes = [
    { kind: "removed", box: box(0), description: "Gone." },
    { kind: "moved", box: box(10), dx: 0, dy: -30, description: "Moved." },
  ];
  const { causes, causesOmitted } = upgraded({ verdict: "pixels-only", changes, changesOmitted: 2 });
  assert.deepEqual(causes.map(({ boxes }) => boxes), [[{ source: box(0) }], [{ source: box(40), target: box(10) }]]);
  assert.equal(causesOmitted, 2);
});

Deno.test("a report that lists edits gets them as causes, and counts those that it left out", () => {
  const edit = { kind: "text", selector: "h1", from: "A", to: "B", box: box(0) };
  const dom = { changed: true, edits: [edit], summary: { added: 2, removed: 0, attributeChanges: 0, textChanges: 1 } };
  const { causes: [cause], causesOmitted } = upgraded({ verdict: "structural", changes: [], dom });
  assert.deepEqual([cause.description, cause.domEdits, causesOmitted], ['h1 text: "A" → "B"', [edit], 2]);
});

Deno.test("a stored removal is boxed only where it was, unless it is out of view in a pane", () => {
  const cause = { what: "removed", count: 1, places: [box(50)], description: "Gone." };
  const stored = [{ ...cause, boxes: [{ source: box(0), target: box(50) }] }, { ...cause, outOfView: true }];
  assert.deepEqual(upgraded({ verdict: "structural", causes: stored }).causes.map(({ boxes }) => boxes), [
    [{ source: box(0) }],
    [{ source: box(50), target: box(50) }],
  ]);
});

Deno.test("TestivAI's counts become a verdict and one cause, and a second reading changes nothing", () => {
  const dom = { changed: true, styleCheck: "match", summary: { added: 2, removed: 0, attributeChanges: 0 } };
  const result = upgraded({ dom, regions: [box(0), box(40)] });
  assert.deepEqual([result.verdict, result.reason], ["structural", "2 elements added"]);
  assert.deepEqual(result.causes.map(({ places }) => places), [[box(0), box(40)]]);
  assert.deepEqual(upgraded(result), result);
});

Deno.test("a mask whose source is plain text, or absent, can be described", () => {
  const source = { type: "edge", spec: { top: 20 }, origin: "call" };
  const { masks } = upgraded({
    verdict: "passed",
    masks: [{ ...box(0), source }, { ...box(0), source: ".ad" }, box(0)],
  });
  assert.deepEqual(masks.map(describeMask), ['{"top":20}', ".ad", "a mask"]);
  assert.deepEqual(masks[0].source, source);
});
