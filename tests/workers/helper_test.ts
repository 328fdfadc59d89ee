import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { compare } from "../../mod.ts";
import { BLUE, buttons, call, put, RED } from "../../scripts/smoke.ts";
import { jpegOf } from "../support/metadata.ts";
import { assertSamePixels, box, fixture } from "../support/pictures.ts";
import { Random } from "../support/random.ts";
import { connect } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const [BEFORE, AFTER] = [fixture("before.png"), fixture("after.png")];
const PAGE = await decodeImage(readFileSync(BEFORE), BEFORE);

/** Asserts that the server finds and draws what one thread does. Returns whether it drew in bands, as two do. */
async function assertAsAlone(client, outDir, source, target, options = {}) {
  const [{ text }] = await call(client, "get_diff_of_images", {
    source_image: source,
    target_image: target,
    ...options,
  });
  const results = [JSON.parse(text), await compare(source, target, { ...options, outDir })];
  for (const path of ["heatmapPath", "compositePath"]) {
    assertSamePixels(
      ...await Promise.all(results.map((result) => decodeImage(readFileSync(result[path]), path))),
      path,
    );
  }
  const timeless = (key, value) => /Path$|TimeMs$/.test(key) ? undefined : value;
  assert.equal(JSON.stringify(results[0], timeless), JSON.stringify(results[1], timeless));
  return !readFileSync(results[0].compositePath).equals(readFileSync(results[1].compositePath));
}

/** The page with some rows repeated at the top, and boxes tinted by a lot or by less than the threshold. */
function edited(random) {
  const { width } = PAGE, extra = random.pick([0, 0, 24]), height = PAGE.height + extra;
  const data = new Uint8Array(width * height * 4);
  data.set(PAGE.data);
  data.set(PAGE.data, width * extra * 4);
  for (let boxes = random.int(0, 3); boxes > 0; boxes--) {
    const rows = random.pick([1, 20, 200]), x = random.int(0, width - 80), tint = random.pick([8, 128]);
    const top = random.pick([0, height - rows, random.int(0, height - rows)]);
    for (let y = top; y < top + rows; y++) for (let i = x; i < x + 80; i++) data[4 * (y * width + i)] ^= tint;
  }
  return encodePng({ width, height, data });
}

Deno.test(
  "a server that shares a comparison between two threads",
  { ignore: availableParallelism() < 2 },
  (t) =>
    withFolder(async (folder) => {
      const client = await connect(["--out-dir", folder]);
      const check = (...args) => assertAsAlone(client, folder, ...args);
      const file = (name, bytes) => put(join(folder, name), bytes);
      const awaitHelper = async () => {
        for (let tries = 0; !await check(BEFORE, AFTER); tries++) {
          assert.ok(tries < 200, "the helper never took part");
          await sleep(100);
        }
      };
      try {
        await awaitHelper();

        await t.step("finds and draws the same, wherever the edits lie", async () => {
          const random = new Random("helped");
          let helped = 0;
          for (let round = 0; round < 24; round++) {
            const ignore = random.pick([[], [], [box(0, 100, 300, 50)]]);
            helped += await check(BEFORE, file("edited.png", edited(random)), { ignore });
          }
          assert.ok(helped >= 20, `${helped}`);
        });

        await t.step("and for other sizes and formats, in memory that was used before", async () => {
          const [large, small] = [1200, 501].map((side) =>
            [BLUE, RED].map((color) => file(`${color}-${side}.png`, buttons(color, side)))
          );
          const jpeg = file("page.jpg", jpegOf(PAGE, 90));
          for (const pair of [large, small, [BEFORE, jpeg], [jpeg, AFTER], [fixture("card@2x.png"), AFTER], large]) {
            await check(...pair);
          }
        });

        await t.step("names the file that cannot be read, the source first, and goes on", async () => {
          const cut = file("cut.png", readFileSync(AFTER).subarray(0, 5000)), absent = join(folder, "absent.png");
          for (const [source, target] of [[BEFORE, cut], [cut, AFTER], [cut, absent]]) {
            await assert.rejects(check(source, target), /Cannot read \S*cut\.png: the file is cut short/);
            assert.ok(await check(BEFORE, AFTER));
          }
        });

        await t.step("answers calls that come at once, each with its own result", async () => {
          const random = new Random("at once");
          await Promise.all([0, 1, 2, 3, 4].map((i) => check(BEFORE, file(`${i}.png`, edited(random)))));
          assert.ok(await check(BEFORE, AFTER));
        });

        await t.step("has a helper again after a cancelled call", async () => {
          const [source_image, target_image] = [BLUE, RED].map((color) => file(`${color}.png`, buttons(color, 3000)));
          const controller = new AbortController();
          const request = { name: "get_diff_of_images", arguments: { source_image, target_image } };
          const cancelled = client.callTool(request, undefined, controller);
          await client.ping();
          controller.abort();
          await assert.rejects(cancelled);
          await awaitHelper();
        });
      } finally {
        await client.close();
      }
    }),
);
