import assert from "node:assert/strict";
import { upgradeMetadata } from "../../src/store/upgrade_metadata.ts";

const rect = (selector: string, y: number) => ({ selector, x: 0, y, width: 50, height: 20 });
const sized = (width: number, height: number) => ({ environment: { viewport: { width, height } } });

Deno.test("an unscrolled baseline's viewport is corrected only where a phone zoomed out", () => {
  const capture = { ...sized(400, 800), scrolling: {} };
  assert.deepEqual(upgradeMetadata(sized(600, 1200), capture).environment, capture.environment);
  for (const baseline of [sized(600, 800), { ...sized(600, 1200), scrolling: {} }]) {
    assert.deepEqual(upgradeMetadata(baseline, capture).environment, baseline.environment);
  }
});

Deno.test("an unscrolled baseline keeps only the masks' boxes that its capture bears out", () => {
  const maskRects = [rect(".ad", 0), rect(".ad", 100), rect(".clock", 0)];
  const kept = (scrolling?: { leftward?: number }) =>
    upgradeMetadata({ maskRects }, { maskRects: [rect(".ad", 10)], scrolling }).maskRects;
  assert.deepEqual([kept({}), kept({ leftward: 500 }), kept()], [[maskRects[0]], [], maskRects]);
});
