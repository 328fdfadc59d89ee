import assert from "node:assert/strict";
import { diffRecords, findPageEvidence } from "../../src/review/page_evidence.ts";

Deno.test("what the comparison reads into equal pixels is no cause", async () => {
  const size = { width: 200, height: 100 }, evidence = { baselineSize: size, currentSize: size };
  const wordsAt = (x) => {
    const box = { x, y: 10, width: 40, height: 12 };
    return {
      what: "text",
      count: 1,
      occurrences: [{ source: box, target: box }],
      description: `Words differ at ${x}.`,
    };
  };
  const context = { inPixels: [wordsAt(10), wordsAt(120)], differs: ({ x }) => x > 100, loads: [] };
  const { findings } = await findPageEvidence(diffRecords([{}, {}], { volatileAttributes: [] }), evidence, context);
  assert.deepEqual(findings.map(({ description }) => description), ["Words differ at 120"]);
});
