import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compare, OnionskinError, report } from "../../mod.ts";
import { BLUE, buttons, put, putSnapshots, RED } from "../../scripts/smoke.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { runTask } from "../../src/workers/pool.ts";
import { runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const [blue, red] = [buttons(BLUE), buttons(RED)];

Deno.test("more calls than workers each get their own result, as on the calling thread", () =>
  withFolder(async (outDir) => {
    const targets = Array.from({ length: 12 }, (_, i) => buttons(0xff000000 | i * 20));
    const results = await Promise.all(
      targets.map((target) => runTask("compare", [blue, target, parseOptions({ outDir })])),
    );
    for (const [i, target] of targets.entries()) {
      assert.deepEqual(results[i].changes, (await compare(blue, target, { outDir })).changes);
    }
  }));

Deno.test("an error keeps its class and text across threads", async () => {
  await assert.rejects(
    runTask("compare", [blue, "absent.png", parseOptions({})]),
    (error) => error instanceof OnionskinError && error.message.startsWith("Cannot read absent.png"),
  );
  await assert.rejects(
    runTask("showSnapshot", []),
    (error) => !(error instanceof OnionskinError) && error.stack.includes("snapshot_pictures.ts"),
  );
});

Deno.test("a cancelled call ends with its reason and writes nothing, and the next one runs", () =>
  withFolder(async (folder) => {
    const large = [buttons(BLUE, 3000), buttons(RED, 3000)], outDir = join(folder, "cancelled");
    await runTask("compare", [blue, red, parseOptions({ outDir: folder })]);
    const controller = new AbortController();
    const cancelled = runTask("compare", [...large, parseOptions({ outDir })], controller.signal);
    await sleep(0);
    controller.abort(new Error("enough"));
    await assert.rejects(cancelled, /enough/);
    assert.equal((await runTask("compare", [...large, parseOptions({ outDir: folder })])).verdict, "changed");
    assert.ok(!existsSync(outDir));
  }));

Deno.test("a report keeps its order, counts its progress, and stops when cancelled", () =>
  withFolder(async (root) => {
    putSnapshots(root, 40, blue, red);
    const controller = new AbortController();
    let finished = 0;
    const onProgress = () => {
      finished++;
      controller.abort();
    };
    await assert.rejects(report({ root, signal: controller.signal, onProgress }), { name: "AbortError" });
    assert.ok(finished <= 8, "at most one snapshot for each worker");
    assert.ok(!existsSync(join(root, "visual-report", "results.json")));

    // The first snapshot is the slowest, so it does not finish first.
    put(join(root, ".onionskin", "temp", "page-0", "screenshot.png"), buttons(RED, 2000));
    const counts = [];
    const { snapshots } = await report({ root, onProgress: ({ done }) => counts.push(done) });
    const indexes = [...Array(40).keys()];
    assert.deepEqual(snapshots.map(({ name }) => name), indexes.map((i) => `page-${i}`).sort());
    assert.deepEqual(counts, indexes.map((i) => i + 1));
  }));

Deno.test("where no worker can start, a report is the same, and silent about it", () =>
  withFolder(async (root) => {
    putSnapshots(root, 10, blue, red);
    const args = ["report", "--json", "--root", root];
    const free = await runCli(args);
    const tight = await runCli(args, { permissions: [`--allow-read=${root}`, `--allow-write=${root}`] });
    assert.equal(tight.stderr, free.stderr);
    assert.deepEqual(JSON.parse(tight.stdout).snapshots, JSON.parse(free.stdout).snapshots);
  }));
