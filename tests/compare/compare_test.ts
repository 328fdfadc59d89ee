import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { decodeImage } from "../../codecs/decode.ts";
import { compare, OnionskinError } from "../../mod.ts";
import { assertChanges } from "../support/pages.ts";
import { box, drawn, fixture } from "../support/pictures.ts";
import { runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const PATHS = [fixture("before.png"), fixture("after.png")];
const findingsOf = ({ heatmapPath: _heatmap, compositePath: _composite, ...findings }) => findings;
const white = (...boxes) => drawn(200, 160, "#ffffff", ...boxes);
const clear = (...boxes) => drawn(200, 160, "#00000000", ...boxes);
const [LEFT, RIGHT] = [box(20, 20, 30, 30), box(140, 110, 40, 20)];

Deno.test("paths, bytes and raw pixels give the same findings, and are left as they were", async () => {
  const expected = findingsOf(await compare(...PATHS));
  const files = PATHS.map((path) => new Uint8Array(readFileSync(path)));
  const raws = (await Promise.all(files.map((bytes) => decodeImage(bytes, "")))).map(({ width, height, data }) => {
    // At an odd offset, as a slice of a larger buffer may be.
    const shifted = new Uint8ClampedArray(data.length + 1).subarray(1);
    shifted.set(data);
    return { width, height, data: shifted };
  });
  const copies = structuredClone([files, raws]);
  for (const pair of [files, raws, [{ bytes: files[0], name: "mock" }, raws[1]]]) {
    assert.deepEqual(findingsOf(await compare(...pair)), expected);
  }
  assert.deepEqual([files, raws], copies);
});

Deno.test("a file: URL and a data URL give the same findings as a path", async () => {
  const inline = `data:image/png;base64,${readFileSync(PATHS[1], "base64")}`;
  assert.deepEqual(
    findingsOf(await compare(pathToFileURL(PATHS[0]).href, inline)),
    findingsOf(await compare(...PATHS)),
  );
});

Deno.test("a name that only looks quoted is read as it is", () =>
  withFolder(async (cwd) => {
    writeFileSync(join(cwd, "'a.png'"), readFileSync(PATHS[0]));
    writeFileSync(join(cwd, "a.png"), readFileSync(PATHS[1]));
    assert.equal((await runCli(["diff", "'a.png'", '"a.png"'], { cwd })).code, 1);
  }));

Deno.test("an image is identical to itself", async () => {
  const { verdict, identical, changes, clusters, summary, alignment, notes } = await compare(PATHS[0], PATHS[0]);
  assert.deepEqual([verdict, identical, changes, clusters, alignment, notes], [
    "identical",
    true,
    [],
    [],
    undefined,
    undefined,
  ]);
  assert.equal(summary.matchingPixels, 720 * 480);
});

Deno.test("a difference that rounds to 0% is still a difference", async () => {
  const result = await compare(
    drawn(2000, 1500, "#ffffff"),
    drawn(2000, 1500, "#ffffff", [box(9, 9, 2, 2), "#000000"]),
  );
  assert.deepEqual([result.verdict, result.identical, result.summary.diffPercentage], ["changed", false, 0]);
});

Deno.test("bad input is an OnionskinError that names it", async () => {
  const refusals = [
    [[PATHS[0], "absent.png"], /absent\.png: it does not exist/],
    [[fixture("pages"), PATHS[1]], /pages: it is a folder/],
    [[new Uint8Array(), PATHS[1]], /the source: the file is empty/],
    [[PATHS[0], { bytes: Uint8Array.of(1, 2), name: "upload" }], /upload: it is not a PNG/],
    [[PATHS[0], { width: 2, height: 2, data: new Uint8Array(12) }], /the target: .*16 bytes, not 12/],
    [[{ width: 0, height: 2, data: new Uint8Array() }, PATHS[1]], /the source: .*positive size/],
    [[undefined, PATHS[1]], /the source/],
    [[...PATHS, { threshold: 2 }], /Bad threshold/],
    [[...PATHS, { ignore: [{ x: 1, y: 1, width: 5 }] }], /Bad ignore\.0\.height/],
    [[...PATHS, { treshold: 0.2 }], /treshold/],
  ];
  for (const [args, message] of refusals) {
    await assert.rejects(compare(...args), (error) => error instanceof OnionskinError && message.test(error.message));
  }
});

Deno.test("a file past 256 MB is refused", () =>
  withFolder(async (folder) => {
    const path = join(folder, "huge.png");
    writeFileSync(path, readFileSync(PATHS[0]));
    truncateSync(path, 2 ** 28 + 1);
    await assert.rejects(compare(path, path), /huge\.png: it is past the limit of 256 MB/);
  }));

Deno.test("an ignored box is left out of counts, clusters and changes", async () => {
  const target = white([LEFT, "#000000"], [RIGHT, "#000000"]);
  const one = await compare(white(), target, { ignore: [LEFT, box(30, 30, 10, 10)] });
  assertChanges(one, [{ kind: "added", box: RIGHT }]);
  assert.deepEqual([one.summary.ignoredPixels, one.summary.diffPixels, one.clusters.length], [900, 800, 1]);
  const both = await compare(white(), target, { ignore: [box(-50, -50, 100, 100), box(140, 110, 999, 999)] });
  assert.deepEqual([both.verdict, both.summary.ignoredPixels], ["identical", 50 * 50 + 60 * 50]);
  assert.match(both.summary.description, /ignored/);
});

Deno.test("a change that reaches out of an ignored box is still told", async () => {
  const result = await compare(white(), white([LEFT, "#000000"]), { ignore: [box(0, 0, 40, 160)] });
  assert.deepEqual([result.verdict, result.summary.diffPixels], ["changed", 300]);
});

Deno.test("ignoring everything is pointed out", async () => {
  const { notes } = await compare(...PATHS, { ignore: [box(0, 0, 720, 480)] });
  assert.match(notes.join(), /nothing was compared/);
});

Deno.test("with a located mock, an ignored box is in the page's pixels", async () => {
  const parts = (
    x,
    y,
    color,
  ) => [[box(x, y, 50, 8), "#111827"], [box(x, y + 14, 9, 30), "#15803d"], [box(x + 30, y + 24, 12, 12), color]];
  const pair = [drawn(60, 54, "#ffffff", ...parts(5, 5, "#4e73df")), white(...parts(105, 65, "#be123c"))];
  assertChanges(await compare(...pair), [{ kind: "recolored", box: box(135, 89, 12, 12) }]);
  assert.equal((await compare(...pair, { ignore: [box(135, 89, 12, 12)] })).verdict, "identical");
});

Deno.test("colour under zero alpha never counts", async () => {
  assert.equal((await compare(clear(), clear([LEFT, "#ff000000"]))).verdict, "identical");
});

Deno.test("neither white nor black can hide on transparency", async () => {
  for (const color of ["#ffffff", "#000000", "#ffffff80"]) {
    const { verdict, summary } = await compare(clear(), clear([LEFT, color]));
    assert.deepEqual([verdict, summary.diffPixels], ["changed", 900], color);
  }
});

Deno.test("a source's see-through parts show an opaque target, but a hole in the target is a change", async () => {
  const [mock, page] = [clear([LEFT, "#4e73df"]), white([LEFT, "#4e73df"], [RIGHT, "#000000"])];
  const { verdict, summary } = await compare(mock, page);
  assert.deepEqual([verdict, summary.ignoredPixels], ["identical", 200 * 160 - 900]);
  assert.equal((await compare(white(), white([LEFT, "#00000000"]))).verdict, "changed");
});

Deno.test("changes past thirty and clusters past the limit are counted", async () => {
  const blocks = Array.from({ length: 48 }, (_, i) => [box(20 + i % 8 * 150, 20 + (i >> 3) * 150, 20, 20), "#000000"]);
  const result = await compare(drawn(1200, 900, "#ffffff"), drawn(1200, 900, "#ffffff", ...blocks), { maxClusters: 5 });
  assert.deepEqual([result.changes.length, result.changesOmitted], [30, 18]);
  assert.deepEqual([result.clusters.map(({ id }) => id), result.clustersOmitted], [[1, 2, 3, 4, 5], 43]);
});
