// `brief` and `zoom`, through the server and the command.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { crop } from "../../src/image/image.ts";
import { assertSamePixels, box, fixture, imageOf, pixelAt } from "../support/pictures.ts";
import { connect, runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const PAIR = [fixture("before.png"), fixture("after.png")];
const LEFT_OUT = ["changes", "changesOmitted", "clusters", "clustersOmitted", "clustering"];

/** The same question put to the tool and to the command. Each answers with its JSON and its pictures' bytes. */
async function askBoth([source_image, target_image], options, flags) {
  const client = await connect();
  const { content: [{ text }, ...rest] } = await client
    .callTool({ name: "get_diff_of_images", arguments: { source_image, target_image, ...options } })
    .finally(() => client.close());
  const printed = JSON.parse((await runCli(["diff", source_image, target_image, "--json", ...flags])).stdout);
  return [
    { text, pictures: rest.filter(({ type }) => type === "image").map(({ data }) => Buffer.from(data, "base64")) },
    { text: JSON.stringify(printed), pictures: printed.pictures?.map(({ path }) => readFileSync(path)) ?? [] },
  ];
}

Deno.test("a brief reply is short, opens with the verdict and the causes, and lacks only the long lists", async () => {
  const [full, brief] = [await askBoth(PAIR, {}, []), await askBoth(PAIR, { brief: true }, ["--brief"])];
  brief.forEach(({ text }, i) => {
    const [short, long] = [text, full[i].text].map((json) => JSON.parse(json));
    assert.ok(text.length < 3000, `${text.length} characters`);
    assert.deepEqual(Object.keys(long).slice(0, 3), ["verdict", "summary", "causes"]);
    assert.equal(Object.keys(short.summary)[0], "description");
    assert.deepEqual(Object.keys(short), Object.keys(long).filter((name) => !LEFT_OUT.includes(name)));
    assert.deepEqual(short.causes.map(({ what }) => what), ["added", "color"]);
    assert.deepEqual([short.causes, short.objects], [long.causes, long.objects]);
    assert.ok(long.changes.length > 0 && long.clusters.length > 0);
  });
});

Deno.test("zoom gives a place of both images, enlarged and unmarked, and follows what a banner pushed", async () => {
  const [before, after] = await Promise.all(PAIR.map((path) => decodeImage(readFileSync(path), path)));
  const { causes } = JSON.parse((await runCli(["diff", ...PAIR, "--json"])).stdout);
  const [button] = causes.find(({ what }) => what === "color").places, { x, y, width, height } = button;
  for (const { pictures } of await askBoth(PAIR, { zoom: button }, ["--zoom", `${x},${y},${width},${height}`])) {
    assert.equal(pictures.length, 2);
    for (const [i, original] of [crop(before, { ...button, y: y - 48 }), crop(after, button)].entries()) {
      const shown = await decodeImage(pictures[i], "the zoom"), times = shown.width / width;
      assert.ok(times >= 2, `${times} times`);
      const enlarged = (x, y) => pixelAt(original, Math.floor(x / times), Math.floor(y / times));
      assertSamePixels(shown, imageOf(width * times, height * times, enlarged));
    }
  }
});

Deno.test("a zoom outside the target gets a note, and the comparison still comes", () =>
  withFolder(async (folder) => {
    const path = join(folder, "grey.png");
    writeFileSync(path, encodePng(imageOf(40, 40, () => [200, 200, 200, 255])));
    for (const { text, pictures } of await askBoth([path, path], { zoom: box(90, 0, 9, 9) }, ["--zoom", "90,0,9,9"])) {
      const { verdict, notes } = JSON.parse(text);
      assert.deepEqual([verdict, pictures], ["identical", []]);
      assert.match(notes.join(), /zoom.*outside/);
    }
  }));
