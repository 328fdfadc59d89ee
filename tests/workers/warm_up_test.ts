import assert from "node:assert/strict";
import { DEFAULT_CONTEXT } from "../../src/compare/context.ts";
import { exercises } from "../../src/workers/warm_up.ts";

// A worker drops whatever its warm-up throws, so only this would show that it has stopped working.
Deno.test({
  name: "the warm-up has edits, a shift, a component and a JPEG to work on, and needs no file",
  permissions: "none",
  async fn() {
    const found = [];
    for await (const exercise of exercises(() => {})) {
      if (found.push(await exercise(DEFAULT_CONTEXT)) === 7) break;
    }
    assert.deepEqual(found.map(({ verdict }) => verdict), Array(7).fill("changed"));
    const kinds = found.flatMap(({ causes }) => causes.map(({ what }) => what));
    for (const kind of ["color", "added", "space"]) assert.ok(kinds.includes(kind), `${kind} in ${kinds}`);
    assert.ok(found.some(({ alignment }) => alignment?.strategy === "locate"));
    assert.ok(found.some(({ notes }) => notes?.some((note) => note.includes("lossy"))));
  },
});

Deno.test("the warm-up gives way before it draws anything", async () => {
  const giveWay = () => assert.fail("a call is waiting");
  await assert.rejects(exercises(giveWay).next(), /a call is waiting/);
});
