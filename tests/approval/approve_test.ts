import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { approve } from "../../src/approval/approve.ts";
import { recoverStore } from "../../src/report/recovery.ts";
import { readResults } from "../../src/report/results_file.ts";
import { openProject } from "../../src/store/project.ts";
import { report, undoApproval } from "../../src/workers/report.ts";
import { BLUE_BUTTON, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { expireLock, watchedRun } from "../support/watched_run.ts";

/** A changed snapshot, a new one nested in it, one that loses its DOM, and one that passes. */
async function reviewed() {
  const project = new TestProject();
  project.pair("shop", { ...BLUE_BUTTON, metadata: '{"createdAt":"2020-01-01T00:00:00.000Z"}\r\n' }, RED_BUTTON);
  project.capture("shop/cart", { png: png() });
  project.pair("bare", BLUE_BUTTON, { png: RED_BUTTON.png });
  project.pair("same", BLUE_BUTTON, { png: BLUE_BUTTON.png });
  await report(project);
  return project;
}

function approvedIn(root: string) {
  return readResults(openProject({ root }))!.snapshots.filter((one) => one.approvedAt).map((one) => one.name);
}

Deno.test("approving all promotes what changed or is new, and leaves what passed", async () => {
  using project = await reviewed();
  const before = project.baselineFiles();
  assert.deepEqual(await approve("all", project), { approved: ["bare", "shop", "shop/cart"], failed: [] });
  const after = project.baselineFiles();
  assert.equal(after["same/dom.html"], before["same/dom.html"]);
  assert.equal(after["bare/dom.html"], undefined);
  assert.equal(JSON.parse(after["shop/metadata.json"]).createdAt, "2020-01-01T00:00:00.000Z");
  assert.deepEqual(approvedIn(project.root), ["bare", "shop", "shop/cart"]);
  assert.equal((await report(project)).summary.passed, 4);
});

Deno.test("approving twice changes nothing, and undo then restores every byte", async () => {
  using project = await reviewed();
  const before = project.baselineFiles();
  await approve("all", project);
  const once = project.baselineFiles();
  assert.deepEqual(await approve("all", project), { approved: [], failed: [] });
  assert.deepEqual(await approve(["shop"], project), { approved: ["shop"], failed: [] });
  assert.deepEqual(project.baselineFiles(), once);

  assert.deepEqual(await undoApproval(project), { restored: ["bare", "shop", "shop/cart"] });
  assert.deepEqual(project.baselineFiles(), before);
  assert.ok(!existsSync(project.path(".onionskin/baselines/shop/cart")));
  assert.deepEqual(approvedIn(project.root), []);
  await assert.rejects(undoApproval(project), /no approval to undo/);
});

Deno.test("a dry run changes no file", async () => {
  using project = await reviewed();
  const before = filesUnder(project.root);
  assert.equal((await approve("all", { root: project.root, dryRun: true })).approved.length, 3);
  assert.deepEqual(filesUnder(project.root), before);
  await approve(["shop"], project);
  const approved = filesUnder(project.root);
  assert.deepEqual(await undoApproval({ root: project.root, dryRun: true }), { restored: ["shop"] });
  assert.deepEqual(filesUnder(project.root), approved);
});

Deno.test("a capture swapped after review is refused, and the rest go through", async () => {
  using project = await reviewed();
  project.capture("bare", { png: png([[0, 0, 9, 9, 0]]) });
  project.capture("shop", { ...RED_BUTTON, dom: "<html><body>other</body></html>" });
  project.capture("late", { png: png() });
  const before = project.baselineFiles();
  const { approved, failed } = await approve(["bare", "shop", "shop/cart", "late"], project);
  assert.deepEqual(approved, ["shop/cart"]);
  assert.match(failed[0].error, /not the one in the report/);
  assert.match(failed[1].error, /not the one in the report/);
  assert.match(failed[2].error, /no snapshot named "late"/);
  assert.equal(project.baselineFiles()["bare/screenshot.png"], before["bare/screenshot.png"]);
});

Deno.test("undo refuses to overwrite a baseline that was replaced since", async () => {
  using project = await reviewed();
  await approve("all", project);
  project.baseline("bare", { png: png([[1, 1, 9, 9, 0]]) });
  const pulled = project.baselineFiles();
  await assert.rejects(undoApproval(project), /bare.screenshot\.png was replaced after that approval/);
  assert.deepEqual(project.baselineFiles(), pulled);
});

Deno.test("a broken baseline is repaired only by name, and a broken capture never promoted", async () => {
  using project = new TestProject();
  project.pair("old", { ...BLUE_BUTTON, metadata: "<<<<<<< HEAD\n" }, BLUE_BUTTON);
  project.pair("cut", BLUE_BUTTON, { png: RED_BUTTON.png.subarray(0, 80) });
  await report(project);
  assert.deepEqual((await approve("all", project)).approved, []);
  assert.deepEqual((await approve(["old", "cut"], project)).approved, ["old"]);
  assert.deepEqual((await report(project)).snapshots.map((one) => one.verdict), ["unreadable", "passed"]);
});

Deno.test("no name, link or edited report reaches outside the store", async () => {
  using project = await reviewed();
  using outside = new TestProject();
  outside.write("screenshot.png", png());
  project.write("x/screenshot.png", png());
  project.capture("linked", { png: png() });
  const results = await report(project);
  symlinkSync(outside.root, project.path(".onionskin/baselines/linked"));
  const escapes = ["../../x", "/x", "a/../../../x", "..\\..\\x"];
  const cart = results.snapshots.find((one) => one.name === "shop/cart");
  project.write("visual-report/results.json", {
    ...results,
    snapshots: [...results.snapshots, ...escapes.map((name) => ({ ...cart, name }))],
  });
  const others = () => [filesUnder(outside.root), filesUnder(project.path("x")), readdirSync(project.root).sort()];
  const before = others();
  const { approved, failed } = await approve([...escapes, "linked"], project);
  assert.deepEqual(approved, []);
  assert.deepEqual(failed.map(({ error }) => /cannot name a snapshot|is a link/.test(error)), Array(5).fill(true));
  assert.deepEqual(others(), before);
});

Deno.test("captures and undo data stay out of git", async () => {
  using project = await reviewed();
  await approve("all", project);
  const git = (...args: string[]) => spawnSync("git", args, { cwd: project.root, encoding: "utf8" }).stdout;
  git("init");
  const seen = git("ls-files", "--others", "--exclude-standard", ".onionskin").trim().split("\n");
  assert.deepEqual(seen, Object.keys(project.baselineFiles()).map((path) => `.onionskin/baselines/${path}`));
});

/** The approval's time differs from run to run. */
function undated(files: Record<string, string>) {
  return JSON.stringify(files).replace(/20(?!20-01)\d\d-[\dT:.-]+Z/g, "");
}

Deno.test("killed at any step of an approval or an undo, the baselines are all old or all new", async () => {
  using project = await reviewed();
  using scratch = new TestProject();
  const old = project.baselineFiles();
  for (const action of ["approve", "undo"]) {
    const copies = scratch.path(action);
    mkdirSync(copies);
    const before = project.baselineFiles();
    const { status, stderr } = spawnSync(Deno.execPath(), watchedRun(scratch, action, project.root, copies));
    assert.equal(status, 0, String(stderr));
    const after = project.baselineFiles();
    const [outcomes, seen] = [new Set(), new Set()];
    for (const step of readdirSync(copies)) {
      const root = join(copies, step);
      // Many steps, such as making a folder that is there, leave what the step before left.
      const state = JSON.stringify([
        readdirSync(root, { recursive: true }).sort(),
        filesUnder(join(root, ".onionskin/baselines")),
      ]);
      if (seen.has(state)) continue;
      seen.add(state);
      const baselines = () => filesUnder(join(root, ".onionskin/baselines"));
      for (const name of ["shop", "bare"]) {
        const path = `${name}/screenshot.png`;
        assert.ok([before[path], after[path]].includes(baselines()[path]), `${action} ${step}: ${path} is whole`);
      }
      expireLock(root);
      await recoverStore(openProject({ root }));
      const isDone = JSON.stringify(baselines()) === JSON.stringify(after);
      outcomes.add(isDone);
      if (!isDone) assert.deepEqual(baselines(), before, `${action} ${step}`);
      const isApproved = isDone === (action === "approve");
      assert.equal(approvedIn(root).length, isApproved ? 3 : 0, `${action} ${step}`);
      if (!isApproved) await approve("all", { root });
      await undoApproval({ root });
      assert.deepEqual(baselines(), old, `${action} ${step}`);
    }
    assert.equal(outcomes.size, 2);
  }
});

Deno.test("after a real kill, the next approval waits out the lock and finishes the work", async () => {
  using project = await reviewed();
  using control = await reviewed();
  using scratch = new TestProject();
  await approve("all", control);
  const { signal } = spawnSync(
    Deno.execPath(),
    watchedRun(scratch, "kill", project.root, project.path(".onionskin/baselines/bare/metadata.json")),
  );
  assert.equal(signal, "SIGKILL");
  assert.ok(existsSync(project.path(".onionskin/state/applying")));
  assert.deepEqual(await approve("all", project), {
    approved: [],
    failed: [],
    warnings: ['A change to the baselines had been cut off. It is now finished for "bare", "shop", "shop/cart".'],
  });
  assert.equal(undated(project.baselineFiles()), undated(control.baselineFiles()));
});

Deno.test("approvals that run at once promote each snapshot once, and can be undone", async () => {
  using project = new TestProject();
  using scratch = new TestProject();
  for (let i = 0; i < 40; i++) project.pair(`page ${i}`, BLUE_BUTTON, RED_BUTTON);
  await report(project);
  const before = project.baselineFiles();
  const args = watchedRun(scratch, "kill", project.root, scratch.path("never"));
  const runs = await Promise.all([1, 2, 3].map(() => new Deno.Command(Deno.execPath(), { args }).output()));
  assert.deepEqual(runs.map((run) => run.code), [0, 0, 0]);
  assert.equal((await report(project)).summary.passed, 40);
  assert.equal((await undoApproval(project)).restored.length, 40);
  assert.deepEqual(project.baselineFiles(), before);
});

Deno.test("any order of capture, report, approve and undo keeps the baselines that a model predicts", async () => {
  const shots = [BLUE_BUTTON, RED_BUTTON, { png: png([[90, 60, 50, 50, 0]]) }];
  const name = fc.constantFrom("a", "a/b", "a/b/c", "ü ñ/日本");
  const step = fc.oneof(
    fc.record({ kind: fc.constant("capture"), name, shot: fc.nat(2) }),
    fc.record({ kind: fc.constantFrom("report", "approve", "all", "undo", "report"), name, shot: fc.constant(0) }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 24 }), async (steps) => {
      using project = new TestProject();
      const captures = new Map<string, number>();
      let baselines = new Map<string, number>();
      const compared = () =>
        new Map([...captures].map(([name, shot]) => {
          const baseline = baselines.get(name);
          return [name, { shot, baseline, pending: baseline !== shot }];
        }));
      let inReport = compared();
      let undo: { baselines: typeof baselines; files: Record<string, string>; names: string[] } | undefined;
      for (const { kind, name, shot } of steps) {
        if (kind === "capture") {
          project.capture(name, shots[shot]);
          captures.set(name, shot);
        } else if (kind === "report" && captures.size > 0) {
          await report(project);
          inReport = compared();
        } else if (kind === "undo" && undo) {
          await undoApproval(project);
          assert.deepEqual(project.baselineFiles(), undo.files);
          const [names, undone] = [undo.names, baselines];
          [baselines, undo] = [undo.baselines, undefined];
          const entries = names.map((name) => ({ name, entry: inReport.get(name)! }));
          for (const { name, entry } of entries) {
            if (entry.shot === undone.get(name)) entry.pending = entry.shot !== entry.baseline;
          }
          const isStale = entries.some(({ name, entry }) => entry.baseline !== baselines.get(name));
          if (isStale && [...captures].every(([name, shot]) => inReport.get(name)?.shot === shot)) {
            inReport = compared();
          }
        } else if ((kind === "approve" || kind === "all") && inReport.size > 0) {
          const names = [...inReport].filter(([other, { shot, baseline, pending }]) =>
            (kind === "all" ? pending : other === name) && captures.get(other) === shot && baseline !== shot &&
            baselines.get(other) === baseline
          ).map(([name]) => name);
          if (names.length > 0) undo = { baselines: new Map(baselines), files: project.baselineFiles(), names };
          await approve(kind === "all" ? "all" : [name], project);
          for (const name of names) {
            baselines.set(name, captures.get(name)!);
            inReport.get(name)!.pending = false;
          }
        }
        const files = Object.keys(project.baselineFiles()).filter((path) => path.endsWith(".png"));
        assert.equal(files.length, baselines.size);
        for (const [name, shot] of baselines) {
          const folder = project.path(".onionskin/baselines", name);
          assert.deepEqual(
            new Uint8Array(readFileSync(join(folder, "screenshot.png"))),
            new Uint8Array(shots[shot].png),
          );
          assert.equal(existsSync(join(folder, "dom.html")), "dom" in shots[shot]);
        }
      }
    }),
    { seed: 5, numRuns: 40 },
  );
});

Deno.test("with no report there is nothing to approve", async () => {
  using project = await reviewed();
  rmSync(project.path("visual-report"), { recursive: true });
  await assert.rejects(approve("all", project), /Only what was reviewed.*captures wait/);
});
