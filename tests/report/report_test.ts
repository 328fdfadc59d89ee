import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import process from "node:process";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, buttonPage, png, RED_BUTTON, type Shot, TestProject } from "../support/project.ts";

async function judged(baseline: Shot, capture: Shot, config = {}) {
  using project = new TestProject();
  project.config(config);
  project.pair("page", baseline, capture);
  return (await report(project)).snapshots[0];
}

type Paint = NonNullable<Parameters<typeof png>[0]>;
const PAGE = buttonPage();
const showing = (boxes: Paint, page = PAGE): Shot => ({ ...page, png: png(boxes) });
const BLANK = showing([]);
const CORNERS: Paint = [[4, 4, 8, 8, 0], [186, 136, 8, 8, 0]];

/** Lone pixels one level off, all over the page, as dithering leaves them. Only a threshold of 0 counts them. */
const NOISY: [Shot, Shot] = [
  BLANK,
  showing(Array.from({ length: 12 }, (_, at) => [5 + at * 53 % 190, 5 + at * 37 % 140, 1, 1, 0xfefefe])),
];
const EXACT = { threshold: 0 };

Deno.test("verdict: new, and a baseline with no capture is missing", async () => {
  using project = new TestProject();
  project.capture("checkout/step 1", { png: png() });
  project.baseline("gone", BLANK);
  project.write(".onionskin/baselines/gone/.previous/screenshot.png", png());
  const results = await report(project);
  assert.deepEqual(results.summary, { total: 1, passed: 0, changed: 0, newSnapshots: 1, missing: 1 });
  assert.deepEqual(results.missingBaselines, ["gone"]);
  assert.equal(results.snapshots[0].verdict, "new");
  assert.equal(results.snapshots[0].currentPath, "images/checkout/step 1/current.png");
});

Deno.test("verdict: passed, without decoding screenshots that are the same bytes", async () => {
  const headerOnly = { png: png().subarray(0, 60) };
  assert.equal((await judged(headerOnly, headerOnly)).verdict, "passed");
  assert.equal((await judged(BLANK, showing([[50, 50, 1, 1, 0xfefefe]]))).verdict, "passed");
});

Deno.test("the see-through parts of a baseline are compared, unlike those of a mock", async () => {
  const clear = { png: encodePng({ width: 200, height: 150, data: new Uint8Array(200 * 150 * 4) }) };
  const red = showing([[0, 0, 200, 150, 0xdc2626]]);
  for (const { status, diffPercent } of [await judged(clear, red), await judged(red, clear)]) {
    assert.deepEqual([status, diffPercent], ["changed", 100]);
  }
});

Deno.test("verdict: size-changed counts padding, and no tolerance passes it", async () => {
  const lenient = { maxDiffPercent: 100, noiseAutoPass: true, shiftTolerance: 99 };
  const taller = await judged(BLANK, { ...PAGE, png: png([], 200, 160) }, lenient);
  assert.deepEqual([taller.verdict, taller.diffCount, taller.totalPixels], ["size-changed", 2000, 32000]);
  assert.match(taller.reason, /10 px taller, with the same DOM: a re-layout/);
  const wider = await judged(BLANK, { ...PAGE, png: png([], 201, 140) }, lenient);
  assert.equal(wider.diffCount, 140 + 2000);
  assert.match(wider.reason, /viewport or device scale/);
});

Deno.test("verdict: structural", async () => {
  const result = await judged(BLANK, showing([[20, 20, 9, 9, 0]], buttonPage({}, "Pay")));
  assert.deepEqual([result.verdict, result.reason], ["structural", '.buy text: "Buy" → "Pay"']);
});

Deno.test("verdict: style-only, even when the colour is one level off", async () => {
  assert.equal((await judged(BLUE_BUTTON, RED_BUTTON)).reason, ".buy background-color: #4e73df → #dc2626");
  const subtle = showing([[20, 20, 60, 30, 0x4e73e0]], buttonPage({ "background-color": "rgb(78, 115, 224)" }));
  const result = await judged(BLUE_BUTTON, subtle);
  assert.deepEqual([result.verdict, result.diffCount], ["style-only", 0]);
});

Deno.test("verdict: styles-not-compared and pixels-only", async () => {
  const [old, now] = [BLUE_BUTTON.png, RED_BUTTON.png];
  assert.equal((await judged({ png: old, dom: PAGE.dom }, RED_BUTTON)).verdict, "styles-not-compared");
  assert.equal((await judged({ png: old }, { png: now })).verdict, "pixels-only");
  const boxesOnly = [{ path: "body", x: 0, y: 0, width: 9, height: 9 }];
  const pair = [old, now].map((png) => ({ png, dom: PAGE.dom, elements: boxesOnly }));
  assert.equal((await judged(pair[0], pair[1])).verdict, "styles-not-compared");
  const capped = { ...PAGE, elements: { ...PAGE.elements as object, truncated: true } };
  const result = await judged({ ...capped, png: old }, { ...capped, png: now });
  assert.equal(result.verdict, "styles-not-compared");
  assert.match(result.warnings![0], /more elements than a capture records/);
});

Deno.test("verdict: rendering-drift names the environment and lists what it cannot explain", async () => {
  const on = (browserVersion: string) => ({ metadata: { environment: { browser: "chromium", browserVersion } } });
  const drift = await judged({ ...NOISY[0], ...on("140") }, { ...NOISY[1], ...on("141") }, {
    ...EXACT,
    noiseAutoPass: true,
  });
  assert.equal(drift.verdict, "rendering-drift");
  assert.deepEqual(drift.environment, {
    differences: ["browser chromium 140 → chromium 141"],
    drift: true,
    unexplained: [],
  });
  const more = await judged({ ...BLANK, ...on("140") }, { ...showing([[90, 90, 30, 30, 0]]), ...on("141") });
  assert.equal(more.environment!.unexplained!.length, 1);
  assert.match(more.reason, /drift does not explain/);
});

Deno.test("verdict: large, concentrated, unexplained and likely-noise", async () => {
  assert.equal((await judged(BLANK, showing([[0, 0, 200, 20, 0]]))).verdict, "large");
  assert.equal((await judged(BLANK, showing([[25, 25, 10, 10, 0]]))).verdict, "concentrated");
  assert.equal((await judged(BLANK, showing(CORNERS))).verdict, "unexplained");
  const noise = await judged(...NOISY, EXACT);
  assert.deepEqual([noise.verdict, noise.status, noise.dom!.noiseHint], ["likely-noise", "changed", true]);
});

Deno.test("each configured criterion passes what it should, and says so", async () => {
  const passedBy = async (...args: Parameters<typeof judged>) => (await judged(...args)).autoPassed;
  assert.equal(await passedBy(BLANK, showing(CORNERS), { maxDiffPixels: 128 }), "threshold");
  assert.equal(await passedBy(BLANK, showing(CORNERS), { maxDiffPixels: 127 }), undefined);
  assert.equal(await passedBy(BLANK, showing(CORNERS), { maxDiffPercent: 0.5 }), "threshold");
  assert.equal(await passedBy(BLANK, showing([[0, 0, 200, 100, 0xf5f5f5]]), { maxDiffPercent: 0.5 }), undefined);
  const marked = showing([[0, 0, 200, 100, 0xf5f5f5], [90, 40, 6, 6, 0]]);
  assert.equal(await passedBy(BLANK, marked, { maxDiffPixels: 19_999 }), undefined);
  assert.equal(await passedBy(BLANK, marked, { maxDiffPixels: 20_000 }), "threshold");
  assert.equal(await passedBy(...NOISY, { ...EXACT, noiseAutoPass: true }), "noise");
  assert.equal(await passedBy(...NOISY, { ...EXACT, noiseAutoPass: true, noiseMaxDiffPercent: 0 }), undefined);
  assert.equal(await passedBy(BLANK, showing(CORNERS), { noiseAutoPass: true }), undefined);

  const logo = (y: number, text = "Buy") =>
    showing(
      [[20, y, 60, 6, 0], [20, y, 6, 30, 0], [40, y + 14, 25, 9, 0xcc0000]],
      buttonPage({ "margin-top": `${y}px` }, text),
    );
  assert.equal(await passedBy(logo(20), logo(23), { shiftTolerance: 3 }), "shift");
  assert.equal(await passedBy(logo(20), logo(23), { shiftTolerance: 2 }), undefined);
  assert.equal(await passedBy(logo(20), logo(23, "Pay"), { shiftTolerance: 3 }), undefined);
});

Deno.test("a shift tolerance covers more moves than a result lists", async () => {
  using project = new TestProject();
  const icon = (
    x: number,
    y: number,
    width: number,
  ) => [[x, y, width, 3, 0], [x, y, 3, 16, 0], [x + 8, y + 8, 9, 3, 0]];
  const icons = (by: number) =>
    png(
      Array.from({ length: 36 }, (_, at) => icon(at % 2 ? 40 + by : 40 - by, 20 + at * 60, 20 + at)).flat(),
      200,
      2200,
    );
  project.config({ shiftTolerance: 3 });
  project.pair("icons", { png: icons(0) }, { png: icons(3) });
  const [{ autoPassed, changesOmitted, reason }] = (await report(project)).snapshots;
  assert.deepEqual([autoPassed, changesOmitted! > 0], ["shift", true], reason);
});

Deno.test("masks of every form are resolved, listed and hatched", async () => {
  using project = new TestProject();
  project.config({ mask: [{ top: 10 }, { x: 0.5, y: "50%", width: 20, height: "10%" }, { right: 0.1 }, ".nope"] });
  const metadata = { maskSelectors: [".buy"], maskRects: [{ selector: ".buy", x: 20, y: 20, width: 60, height: 30 }] };
  project.pair("hidden", BLUE_BUTTON, { ...RED_BUTTON, metadata });
  project.pair("shown", BLUE_BUTTON, {
    ...RED_BUTTON,
    png: png([[20, 20, 60, 30, 0xdc2626], [30, 100, 9, 9, 0]]),
    metadata,
  });
  const [hidden, shown] = (await report(project)).snapshots;
  assert.deepEqual([hidden.verdict, hidden.diffPath], ["passed", "images/hidden/diff.png"]);
  assert.deepEqual(hidden.masks!.map(({ x, y, width, height, source }) => [x, y, width, height, source.origin]), [
    [0, 0, 200, 10, "config"],
    [100, 75, 20, 15, "config"],
    [180, 0, 20, 150, "config"],
    [20, 20, 60, 30, "call"],
  ]);
  assert.deepEqual(hidden.maskWarnings, ['The mask ".nope" matched nothing when the page was captured.']);
  // The masked button's style edit is not blamed for the diff beside it.
  assert.equal(shown.verdict, "concentrated");
  const diff = await decodeImage(readFileSync(project.path("visual-report", shown.diffPath!)), "diff");
  const redsOfRow = (y: number) => new Set(Array.from({ length: 150 }, (_, x) => diff.data[(y * 200 + x) * 4]));
  assert.deepEqual([redsOfRow(5), redsOfRow(15)], [new Set([128, 255]), new Set([255])]);

  const covered = await judged(BLUE_BUTTON, RED_BUTTON, { mask: [{ top: "60%" }, { bottom: "60%" }, { left: 0 }] });
  assert.match(covered.maskWarnings!.join(), /covers no part of the page.*cover 100% of the page/);
});

Deno.test("verdict: unreadable names the file and the cause, and the rest are still reported", async () => {
  using project = new TestProject();
  const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
  const cases: Record<string, [Shot, RegExp]> = {
    conflict: [{ ...RED_BUTTON, dom: "<html>\n<<<<<<< HEAD\n" }, /dom\.html: .*merge-conflict marker on line 2/],
    conflictJson: [{ ...RED_BUTTON, elements: "{\r\n<<<<<<< ours\r\n" }, /elements\.json: .*merge-conflict/],
    cut: [{ png: RED_BUTTON.png.subarray(0, 80) }, /screenshot\.png/],
    future: [{ ...RED_BUTTON, metadata: { formatVersion: 2 } }, /metadata\.json: it has format 2.*Update onionskin/],
    lfs: [{ png: pointer }, /screenshot\.png.*lfs/i],
    lfsJson: [{ ...RED_BUTTON, elements: pointer }, /elements\.json: it is a git-lfs pointer/],
    noPicture: [{ dom: PAGE.dom }, /screenshot\.png: it does not exist/],
    orphan: [
      { ...RED_BUTTON, elements: { ...PAGE.elements as object, elements: [{ depth: 3, tag: "p" }] } },
      /no parent/,
    ],
  };
  for (const [name, [shot]] of Object.entries(cases)) project.pair(name, BLUE_BUTTON, shot);
  project.pair("pointers", { png: pointer }, { png: pointer });
  const windows = (text: string) => "\ufeff" + text.replaceAll("\n", "\r\n");
  const multiline = PAGE.dom!.replace("Buy", "<pre>B\nuy</pre>");
  project.pair("windows", {
    png: BLUE_BUTTON.png,
    dom: windows(multiline),
    elements: windows(JSON.stringify(BLUE_BUTTON.elements, null, 1)),
    metadata: windows("{\n}"),
  }, { ...RED_BUTTON, dom: multiline });
  project.config(windows('{\n"threshold": 0.1\n}'));
  symlinkSync(project.path(".onionskin/temp/windows"), project.path(".onionskin/temp/link"));

  const results = await report(project);
  const named = Object.fromEntries(results.snapshots.map((one) => [one.name, one]));
  for (const [name, [, reason]] of Object.entries(cases)) assert.match(named[name].reason, reason);
  assert.match(named.link.reason, /it is a link/);
  assert.equal(named.windows.verdict, "style-only");
  assert.equal(results.snapshots.filter((one) => one.verdict === "unreadable").length, 10);
  assert.equal(results.summary.changed, 11);
});

Deno.test("names that differ only in case are an error", async () => {
  using project = new TestProject();
  project.baseline("Home", BLANK);
  project.capture("home", BLANK);
  assert.match((await report(project)).snapshots[0].reason, /"home" and "Home" differ only in case/);
});

Deno.test("the config is checked, and moves the folders", async () => {
  using project = new TestProject(".testivai");
  project.capture("page", BLANK);
  project.write(`shots/${process.platform}/page/screenshot.png`, BLANK.png);
  project.config({ baselinesDir: "shots/{platform}", reportDir: "out", treshold: 1, diffRegions: { minsize: 1 } });
  const results = await report(project);
  assert.equal(results.summary.passed, 1);
  assert.equal(JSON.parse(readFileSync(project.path("out/results.json"), "utf8")).version, "2.3.0");
  assert.match(results.warnings!.join(), /"treshold".*nearest is "threshold".*nearest is "diffRegions.minSize"/);
  for (
    const [config, message] of [
      ['{"threshold": 0.1,}', /config\.json: it is not valid JSON/],
      [{ threshold: "0.1" }, /config\.json: threshold: /],
      [{ mask: [{ top: 1, left: 1 }] }, /config\.json: mask\.0: /],
      [[], /config\.json: .*expected object/],
      [{ baselinesDir: ".testivai/temp/kept" }, /overlap/],
    ] as const
  ) {
    project.config(config);
    await assert.rejects(report(project), { name: "OnionskinError", message });
  }
});

Deno.test("a report tells its progress and stops when asked", async () => {
  using project = new TestProject();
  for (const name of ["a", "b", "c"]) project.capture(name, BLANK);
  const stop = new AbortController();
  const seen: unknown[] = [];
  const onProgress = (progress: unknown) => seen.push(progress) && stop.abort();
  await assert.rejects(report({ root: project.root, signal: stop.signal, onProgress }), { name: "AbortError" });
  assert.deepEqual(seen, [{ done: 1, total: 3, name: "a" }]);
});
