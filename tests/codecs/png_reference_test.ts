import assert from "node:assert/strict";
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { compare } from "../../mod.ts";
import { fileOf, headerOf } from "../support/plain_png.ts";
import { deflateSync } from "node:zlib";
import { Random } from "../support/random.ts";

/** A file of filtered rows as given: mostly zeros, under any filter, as a screenshot's are. */
function pngOf(rows, width, channels) {
  const header = headerOf({ width, height: rows.length, colorType: channels === 3 ? 2 : 6 });
  return fileOf([header, ["IDAT", deflateSync(Uint8Array.from(rows.flat()))], ["IEND", []]]);
}

Deno.test("a picture decoded beside a reference, into used memory, equals the same picture decoded alone", async () => {
  let shared = 0;
  for (let seed = 0; seed < 200; seed++) {
    const random = new Random(seed), below = (count) => random.int(0, count - 1);
    const width = 1 + below(70), channels = 3;
    const row = () => [below(5), ...Array.from({ length: width * channels }, () => below(25) === 0 ? below(256) : 0)];
    const first = Array.from({ length: 1 + below(30) }, row);
    const second = Array.from({ length: 1 + below(30) }, (_, y) => first[y] && below(6) > 0 ? first[y] : row());
    const alone = await decodeImage(pngOf(second, width, channels), "second");
    const reference = await decodeImage(pngOf(first, width, channels), "first");
    const allocator = { bytes: (length) => new Uint8Array(length).fill(0xa5) };
    const beside = await decodeImage(pngOf(second, width, channels), "second", { reference, allocator });
    assert.deepEqual(beside.data, alone.data, `seed ${seed}`);
    const rowOf = ({ data }, y) => data.subarray(4 * width * y, 4 * width * (y + 1));
    for (const [y, known] of beside.reference.rows.entries()) {
      if (known) assert.deepEqual(rowOf(beside, y), rowOf(reference, y), `seed ${seed}, row ${y}`);
      shared += known;
    }
  }
  assert.ok(shared > 200);
});

Deno.test("comparisons made at once do not share memory", async () => {
  const grey = (level) =>
    encodePng({ width: 64, height: 64, data: new Uint8Array(64 * 64 * 4).map((_, i) => i % 4 === 3 ? 255 : level) });
  for (let round = 0; round < 3; round++) {
    const results = await Promise.all([0, 1, 2, 3, 4, 5].map((i) => compare(grey(10 * i), grey(200 + i))));
    const hex = (level) => "#" + level.toString(16).padStart(2, "0").repeat(3);
    assert.deepEqual(
      results.map(({ changes: [{ from, to }] }) => [from, to]),
      results.map((_, i) => [hex(10 * i), hex(200 + i)]),
    );
  }
});
