import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { DEFAULT_CONTEXT } from "../../src/compare/context.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { runPipeline } from "../../src/compare/pipeline.ts";
import { fixture } from "../support/pictures.ts";
import { withFolder } from "../support/with_folder.ts";

Deno.test("a comparison that is cancelled at any checkpoint stops there, and writes nothing", () =>
  withFolder(async (outDir) => {
    const cancelled = new Error("cancelled");
    for (let allowed = 0;; allowed = Math.max(allowed + 1, Math.floor(allowed * 1.25))) {
      let passed = 0;
      const checkpoint = () => {
        if (passed++ >= allowed) throw cancelled;
      };
      const context = { ...DEFAULT_CONTEXT, checkpoint };
      const outcome = await runPipeline(fixture("before.png"), fixture("after.png"), parseOptions({ outDir }), context)
        .catch((error) => error);
      if (passed <= allowed) return assert.ok(allowed > 5 && outcome.result.verdict === "changed");
      assert.equal(outcome, cancelled);
      assert.equal(passed, allowed + 1);
      assert.deepEqual(readdirSync(outDir), []);
    }
  }));
