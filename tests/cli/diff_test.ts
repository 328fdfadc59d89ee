import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { compare } from "../../mod.ts";
import { rgb } from "../../src/image/color.ts";
import { fillBox } from "../../src/image/image.ts";
import { jpegOf } from "../support/metadata.ts";
import { box, fixture, noise } from "../support/pictures.ts";
import { Random } from "../support/random.ts";
import { runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const [BEFORE, AFTER, CARD] = ["before.png", "after.png", "card@2x.png"].map(fixture);
const diff = (...args) => runCli(["diff", ...args]);

Deno.test("diff lists the changes and exits with 1", async () => {
  const { code, stdout, stderr } = await diff(BEFORE, AFTER);
  assert.deepEqual([code, stderr], [1, ""]);
  assert.match(stdout, /^changed.*\n +1\. added .*48 px down.*\n +2\. color .*#4e73df.*#3b82f6/);
});

Deno.test("diff's first line says where a component was found, and leaves the causes to the list", () =>
  withFolder(async (folder) => {
    const page = await decodeImage(readFileSync(BEFORE), BEFORE), edited = join(folder, "edited.png");
    fillBox(page, box(430, 140, 12, 12), rgb(220, 0, 0));
    writeFileSync(edited, encodePng(page));
    const { stdout } = await diff(CARD, edited);
    assert.match(stdout, /^changed: Only a part of the target was compared: [^\n]* at 2x its scale\.\n +1\. /);
  }));

Deno.test("diff exits with 0 for no change or noise, and 1 for a mock that is not found", () =>
  withFolder(async (folder) => {
    const [lossy, stranger] = [join(folder, "lossy.jpg"), join(folder, "stranger.png")];
    writeFileSync(lossy, jpegOf(await decodeImage(readFileSync(BEFORE), BEFORE), 85));
    writeFileSync(stranger, encodePng(noise(80, 60, new Random(1))));
    for (
      const [source, verdict, expected] of [[BEFORE, "identical", 0], [lossy, "noise", 0], [stranger, "not-found", 1]]
    ) {
      const { code, stdout } = await diff(source, BEFORE);
      assert.deepEqual([stdout.split(":")[0], code], [verdict, expected]);
    }
  }));

Deno.test("with --json and flags, diff gives what the library gives with those options", async () => {
  const steady = (result) => {
    const alignment = { ...result.alignment, alignmentTimeMs: 0 };
    return JSON.parse(JSON.stringify({ ...result, alignment, heatmapPath: "", compositePath: "" }));
  };
  const cases = [
    [BEFORE, "--threshold 0.2 --include-aa --min-cluster-size 9", {
      threshold: 0.2,
      includeAa: true,
      minClusterSize: 9,
    }],
    [BEFORE, "--cluster-gap=3 --max-clusters 2 --no-include-faint", {
      clusterGap: 3,
      maxClusters: 2,
      includeFaint: false,
    }],
    [BEFORE, "--ignore 0,50,300,60 --ignore 5,200,9,9", { ignore: [box(0, 50, 300, 60), box(5, 200, 9, 9)] }],
    [CARD, "--mode page", { mode: "page" }],
    [CARD, "--scale 3 --near 600,200", { scale: 3, near: { x: 600, y: 200 } }],
  ];
  const usual = { [BEFORE]: steady(await compare(BEFORE, AFTER)), [CARD]: steady(await compare(CARD, AFTER)) };
  for (const [source, flags, options] of cases) {
    const printed = steady(JSON.parse((await diff(source, AFTER, "--json", ...flags.split(" "))).stdout));
    assert.deepEqual(printed, steady(await compare(source, AFTER, options)), flags);
    assert.notDeepEqual(printed, usual[source], flags);
  }
});

Deno.test("diff writes its pictures where it is told", () =>
  withFolder(async (folder) => {
    const [outDir, overview] = [join(folder, "out"), join(folder, "overview.png")];
    const { stdout } = await diff(BEFORE, AFTER, "--json", "--images", "--out-dir", outDir, "--overview", overview);
    const { heatmapPath, compositePath, overviewPath, pictures } = JSON.parse(stdout);
    const inside = [heatmapPath, compositePath, pictures[0].path];
    assert.deepEqual([...inside.map(dirname), overviewPath], [outDir, outDir, outDir, overview]);
    for (const path of [...inside, overview]) assert.ok((await decodeImage(readFileSync(path), path)).width >= 600);
  }));

Deno.test("a mistake exits with 4, and is named on standard error with no stack", async () => {
  const mistakes = [
    [[BEFORE], /two /],
    [[BEFORE, "absent.png"], /absent\.png: it does not exist/],
    [[BEFORE, AFTER, "--threshold", "high"], /--threshold: wanted a number/],
    [[BEFORE, AFTER, "--threshold", "7"], /Bad --threshold/],
    [[BEFORE, AFTER, "--ignore", "1,2,3"], /--ignore: wanted X,Y,WIDTH,HEIGHT/],
    [[BEFORE, AFTER, "--fast"], /--fast/],
    [[BEFORE, AFTER, "--overview", join(BEFORE, "a.png")], /Cannot write .*a\.png/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stdout, stderr } = await diff(...args);
    assert.deepEqual([code, stdout], [4, ""], stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});

Deno.test("diff --help names every flag", async () => {
  const { code, stdout } = await diff("--help");
  assert.equal(code, 0);
  const flags = "json overview threshold include-aa min-cluster-size cluster-gap no-include-faint ignore mode scale " +
    "near max-clusters images out-dir";
  for (const flag of flags.split(" ")) assert.ok(stdout.includes(`--${flag}`), flag);
});
