import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { approve, prune, report, undoApproval } from "../../mod.ts";
import { BLUE_BUTTON, buttonPage, filesUnder, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { runCli } from "../support/server.ts";

const stored = (project: TestProject) => JSON.parse(readFileSync(project.path("visual-report/results.json"), "utf8"));

async function withMissing(run?: object) {
  const project = new TestProject();
  project.baseline("shop", BLUE_BUTTON);
  project.pair("shop/cart", RED_BUTTON, RED_BUTTON);
  project.baseline("old/page", BLUE_BUTTON);
  if (run) project.write(".onionskin/temp/.run.json", { startedAt: "2020-01-01T00:00:00Z", ...run });
  await report(project);
  return project;
}

Deno.test("prune removes what is missing, spares what is nested in it, and is undone", async () => {
  using project = await withMissing();
  const all = filesUnder(project.root), before = project.baselineFiles();
  assert.match((await runCli(["prune", "--dry-run"], { cwd: project.root })).stdout, /Would remove old\/page/);
  assert.deepEqual(filesUnder(project.root), all);

  assert.deepEqual(await prune("missing", project), { pruned: ["old/page", "shop"] });
  assert.ok(Object.keys(project.baselineFiles()).every((path) => path.startsWith("shop/cart/")));
  assert.ok(!existsSync(project.path(".onionskin/baselines/old")));
  assert.deepEqual([stored(project).missingBaselines, stored(project).summary.missing], [[], 0]);
  assert.deepEqual(await prune("missing", project), { pruned: [] });

  assert.deepEqual(await undoApproval(project), { restored: ["old/page", "shop"] });
  assert.deepEqual(project.baselineFiles(), before);
  assert.deepEqual(stored(project).missingBaselines, ["old/page", "shop"]);
});

Deno.test("prune takes only names where a run does not show what is gone", async () => {
  for (
    const [run, doubt] of [[{ full: false }, /only part of the tests/], [{ full: true, failed: 2 }, /2 tests failed/]]
  ) {
    using project = await withMissing(run);
    await assert.rejects(prune("missing", project), doubt);
    await assert.rejects(prune(["shop", "shop/cart"], project), /"shop\/cart" has a capture/);
    await assert.rejects(prune(["shpo"], project), /The nearest is "shop"/);
    assert.deepEqual(await prune(["shop"], project), { pruned: ["shop"] });
  }
});

Deno.test("prune spares a baseline that arrived, or got a capture, after the report", async () => {
  using project = await withMissing();
  project.baseline("pulled", BLUE_BUTTON);
  project.capture("shop", BLUE_BUTTON);
  assert.deepEqual(await prune("missing", project), { pruned: ["old/page"] });
});

Deno.test("a rename is known by its picture, or else by its DOM", async () => {
  using project = new TestProject();
  for (const size of ["phone", "wide"]) {
    project.baseline(`cart__${size}`, { ...buttonPage({}, "Cart"), png: png([], size.length) });
    project.capture(`basket__${size}`, { ...buttonPage({}, "Cart"), png: png([], size.length + 9) });
  }
  project.baseline("home", BLUE_BUTTON);
  project.capture("start", { png: BLUE_BUTTON.png });
  project.capture("unrelated", { png: RED_BUTTON.png });
  const { snapshots } = await report(project);
  assert.deepEqual(snapshots.map(({ renamedFrom }) => renamedFrom), ["cart__phone", "cart__wide", "home", undefined]);
  assert.match(snapshots[0].reason, /same DOM but another picture/);
  assert.match(readFileSync(project.path("visual-report/index.html"), "utf8"), /It was renamed to/);
});

Deno.test("a new name that Windows cannot check out gets a portable one, and a stored one works as it is", async () => {
  using project = new TestProject();
  const portable = { "con": "con_", "a:b": "a-b", "end./x": "end/x", "x/NUL.txt": "x/NUL_.txt", "why? ": "why-" };
  for (const name of [...Object.keys(portable), "console", "a.b/com10"]) project.capture(name, BLUE_BUTTON);
  const advised = async () =>
    Object.fromEntries(
      (await report(project)).snapshots.flatMap(({ name, warnings }) =>
        warnings ? [[name, /rename it to "(.*)"/.exec(warnings[0])[1]]] : []
      ),
    );
  assert.deepEqual(await advised(), portable);
  assert.equal((await approve("all", project)).approved.length, 7);
  assert.deepEqual(await advised(), {});
});

Deno.test("a baseline is missing only if its own source ran in full without it", async () => {
  using project = new TestProject();
  const from = (...sources) => ({ ...BLUE_BUTTON, metadata: { sources } });
  for (const source of ["shop", "blog", "flaky", "long"]) project.baseline(source, from(`open ${source}`));
  project.baseline("suite", BLUE_BUTTON);
  project.baseline("unlisted", from("open old", "config"));
  project.baseline("first release", {
    ...BLUE_BUTTON,
    metadata: { environment: { flags: ["--disable-partial-raster"] } },
  });
  project.capture("cart", from("open shop"));
  const full = { full: true, failed: [] };
  const sources = {
    "open shop": full,
    "open flaky": { full: true, failed: ["hub"] },
    "open long": { ...full, full: false },
  };
  project.write(".onionskin/temp/.sources.json", { sources });
  const { missingBaselines, notRun, notCaptured } = await report(project);
  assert.deepEqual([missingBaselines, notCaptured, notRun.length], [["shop"], ["flaky"], 6]);
  assert.deepEqual(await prune("missing", project), { pruned: ["shop"] });
  assert.equal((await runCli(["report"], { cwd: project.root })).code, 4);

  project.capture("a test's", BLUE_BUTTON);
  assert.deepEqual((await report(project)).missingBaselines, ["suite"]);
  project.write(".onionskin/temp/.sources.json", { sources: { ...sources, config: full } });
  assert.deepEqual((await report(project)).missingBaselines, ["first release", "suite", "unlisted"]);
  // A later run that captured nothing has left the report as it was.
  project.write(".onionskin/temp/.sources.json", { sources: { config: { full: true, failed: ["home"] } } });
  assert.deepEqual(await prune("missing", project), { pruned: ["suite"] });
});
