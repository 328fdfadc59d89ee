import assert from "node:assert/strict";
import { areEightSurelyWithin, channelGap, inEachChannel, isSurelyWithin, rgb } from "../../src/image/color.ts";
import { Random } from "../support/random.ts";

Deno.test("the quick test of a gap never passes colours that are further apart", () => {
  const random = new Random("gaps"), level = () => random.pick([0, 1, 2, 60, 126, 127, 128, 129, 253, 254, 255]);
  let passed = 0;
  for (let round = 0; round < 200_000; round++) {
    const a = [level(), level(), level()], b = a.map((own) => random.int(0, 1) ? own : level());
    const gap = random.pick([0, 1, 2, 3, 63, 64, 127, 128, 200, 255]), [p, q] = [rgb(...a), rgb(...b)];
    const sure = isSurelyWithin(p, q, inEachChannel(gap));
    if (sure) assert.ok(channelGap(p, q) <= gap, `${a} and ${b} at ${gap}`);
    passed += sure;
    const [rowA, rowB] = [0, 1].map(() => new Int32Array(10).fill(-1)), at = round % 8;
    rowA[1 + at] = p, rowB[2 + at] = q;
    if (gap < 128) assert.equal(areEightSurelyWithin(rowA, 1, rowB, 2, inEachChannel(gap)), sure);
  }
  assert.ok(passed > 20_000);
});
