import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { box, drawn, fixture, noise, pixelAt } from "../support/pictures.ts";
import { fileOf, headerOf } from "../support/plain_png.ts";
import { Random } from "../support/random.ts";
import { connect } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const PAIR = [fixture("before.png"), fixture("after.png")];

let client;
Deno.test.beforeAll(async () => client = await connect());
Deno.test.afterAll(() => client.close());

/** A test with the file's server. `save` writes bytes or pixels to a new file. */
function toolTest(name, body) {
  Deno.test(name, { sanitizeOps: false, sanitizeResources: false }, () =>
    withFolder(async (folder) => {
      const call = (source_image, target_image, more = {}) =>
        client.callTool({ name: "get_diff_of_images", arguments: { source_image, target_image, ...more } });
      const save = (file, content) => {
        writeFileSync(join(folder, file), content.width ? encodePng(content) : content);
        return join(folder, file);
      };
      await body({ client, call, save, folder });
    }));
}

function resultOf(reply) {
  assert.ok(!reply.isError, reply.content[0].text);
  return JSON.parse(reply.content[0].text);
}

toolTest("the tool lists its arguments, and answers with one block of JSON", async ({ client, call }) => {
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "get_diff_of_images");
  assert.deepEqual(inputSchema.required, ["source_image", "target_image"]);
  assert.equal(
    Object.keys(inputSchema.properties).sort().join(" "),
    "brief cluster_gap ignore images include_aa include_faint max_clusters min_cluster_size mode near scale source_image " +
      "target_image threshold zoom",
  );
  const reply = await call(...PAIR);
  assert.deepEqual([reply.content.length, reply.structuredContent], [1, undefined]);
  const { changes, heatmapPath, compositePath } = resultOf(reply);
  assert.deepEqual(changes.map(({ kind }) => kind), ["added", "recolored", "moved"]);
  for (const path of [heatmapPath, compositePath]) {
    assert.equal((await decodeImage(readFileSync(path), path)).width, 720);
  }
});

toolTest("each argument reaches the comparison", async ({ call }) => {
  const usual = resultOf(await call(...PAIR)), given = async (more) => resultOf(await call(...PAIR, more));
  assert.ok((await given({ threshold: 0.5 })).summary.diffPixels < usual.summary.diffPixels);
  assert.equal(
    (await given({ include_aa: true })).summary.diffPixels,
    usual.summary.diffPixels + usual.summary.antiAliasedPixels,
  );
  assert.deepEqual((await given({ min_cluster_size: 1e6 })).clusters, []);
  assert.equal((await given({ cluster_gap: 500 })).clusters.length, 1);
  assert.equal((await given({ max_clusters: 2 })).clusters.length, 2);
  assert.equal((await given({ include_faint: false })).changes.length, 2);
  assert.equal((await given({ ignore: [box(0, 0, 10, 10)] })).summary.ignoredPixels, 100);
});

toolTest("a bad file or argument is refused by name, and the server goes on", async ({ call, save, folder }) => {
  const good = readFileSync(PAIR[0]);
  const files = [
    [join(folder, "missing.png"), /does not exist/],
    [folder, /is a folder/],
    [save("empty.png", ""), /empty/],
    [save("cut.png", good.subarray(0, 5000)), /cut short/],
    [save("damaged.png", good.map((byte, i) => i === 5000 ? ~byte : byte)), /damaged/],
    [save("vast.png", fileOf([headerOf({ width: 60_000, height: 60_000 })])), /limit/],
    [save("notes.png", "not a picture"), /not a PNG/],
  ];
  for (const [path, cause] of files) {
    for (const reply of [await call(path, PAIR[1]), await call(PAIR[0], path)]) {
      assert.ok(reply.isError && reply.content[0].text.includes(path), reply.content[0].text);
      assert.match(reply.content[0].text, cause);
    }
  }
  const mistakes = { threshold: 1.5, cluster_gap: -1, mode: "fuzzy", scale: 0, ignore: [{ x: 1 }], source_image: 7 };
  for (const [name, value] of Object.entries(mistakes)) {
    const reply = await call(...PAIR, { [name]: value });
    assert.ok(reply.isError && reply.content[0].text.includes(name), reply.content[0].text);
  }
  assert.ok((await call("x".repeat(100_000), PAIR[1])).content[0].text.length < 20_000);
  assert.equal(resultOf(await call(...PAIR)).verdict, "changed");
});

toolTest("calls made at once each get their own answer and pictures", async ({ call, save }) => {
  const blank = save("blank.png", drawn(200, 40, "#ffffff")), places = [0, 20, 40, 60, 80, 100, 120, 140];
  const targets = places.map((x) => save(`${x}.png`, drawn(200, 40, "#ffffff", [box(x, 10, 10, 10), "#000000"])));
  const results = (await Promise.all(targets.map((target) => call(blank, target)))).map(resultOf);
  for (const [i, { clusters, heatmapPath }] of results.entries()) {
    const heatmap = await decodeImage(readFileSync(heatmapPath), heatmapPath);
    assert.deepEqual([clusters[0].left, ...places.filter((x) => pixelAt(heatmap, x, 15)[3] > 0)], [
      places[i],
      places[i],
    ]);
  }
  assert.equal(new Set(results.map(({ compositePath }) => compositePath)).size, places.length);
});

/** Each picture of a reply, decoded, with the caption before it. */
function picturesOf({ content }) {
  return Promise.all(content.flatMap((block, i) => {
    if (block.type !== "image") return [];
    const caption = content[i - 1].text;
    return decodeImage(Buffer.from(block.data, "base64"), caption).then((picture) => ({ ...picture, caption }));
  }));
}

toolTest("a small pair gets an overview, and a tall one also crops at full size", async ({ call, save }) => {
  const pair = (height, y) => [
    save("a.png", drawn(300, height, "#ffffff")),
    save("b.png", drawn(300, height, "#ffffff", [box(100, y, 40, 20), "#be123c"])),
  ];
  const small = await picturesOf(await call(...pair(200, 90), { images: true }));
  assert.deepEqual(small.map(({ caption }) => /^Overview.*at full size/.test(caption)), [true]);
  const [overview, ...crops] = await picturesOf(await call(...pair(9000, 7000), { images: true }));
  assert.match(overview.caption, /% of full size/);
  assert.equal(crops.length, 3);
  for (const { caption } of crops) assert.match(caption, /300×84 at \(0, 6968\).*at full size/);
  assert.deepEqual(crops.slice(0, 2).map((crop) => pixelAt(crop, 100, 32)), [[255, 255, 255, 255], [190, 18, 60, 255]]);
});

toolTest("replies keep to their limits on the worst inputs", async ({ call, save }) => {
  const random = new Random("worst");
  const confetti = (width, height, count) => {
    const piece = () => box(random.int(0, width - 9), random.int(0, height - 9), random.int(2, 9), random.int(2, 9));
    const pieces = Array.from({ length: count }, () => [piece(), random.pick(["#be123c", "#15803d", "#000000"])]);
    return drawn(width, height, "#ffffff", ...pieces);
  };
  const pairs = {
    noise: [noise(1100, 1000, random), noise(1100, 1000, random)],
    confetti: [confetti(1280, 4000, 1500), confetti(1280, 4100, 1500)],
    wide: [confetti(9000, 60, 400), confetti(9000, 60, 400)],
  };
  for (const [name, [source, target]] of Object.entries(pairs)) {
    const reply = await call(save("a.png", source), save("b.png", target), { images: true, cluster_gap: 0 });
    const { verdict, clusters, clustersOmitted = 0, summary } = resultOf(reply);
    assert.deepEqual([verdict, clusters.length + clustersOmitted], ["changed", summary.clusterCount], name);
    assert.ok(reply.content.map(({ text = "" }) => text).join("").length < 20_000, name);
    assert.ok(Buffer.byteLength(JSON.stringify(reply)) < 1_000_000, name);
    const [overview, ...crops] = await picturesOf(reply);
    assert.ok(Math.max(overview.width, overview.height) <= 2000, name);
    assert.ok(crops.length <= 9 && crops.every(({ width, height }) => width <= 1280 && height <= 1024), name);
    assert.ok(crops.reduce((sum, { width, height }) => sum + width * height, 0) <= 2_000_000, name);
  }
});
