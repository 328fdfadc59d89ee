import assert from "node:assert/strict";
import { withBufferPool } from "../../src/image/buffer_pool.ts";
import { createImage, crop, readOnlyCrop } from "../../src/image/image.ts";
import { box } from "../support/pictures.ts";

Deno.test("pooled memory is used again after its call has ended or failed, and never before", async () => {
  const take = (allocator) => Promise.resolve(allocator.bytes(1000).buffer);
  const first = await withBufferPool(take);
  await assert.rejects(
    withBufferPool(async (outer) => {
      assert.equal(await take(outer), first);
      assert.notEqual(await take(outer), first);
      assert.notEqual(await withBufferPool(take), first);
      throw new RangeError();
    }),
    RangeError,
  );
  assert.equal(await withBufferPool(take), first);
});

Deno.test("a crop is a copy, even of whole rows, and a read-only crop has the same pixels", () => {
  for (const part of [box(0, 1, 4, 2), box(1, 1, 2, 2)]) {
    const image = createImage(4, 4);
    image.data.forEach((_, at) => image.data[at] = at + 1);
    const copy = crop(image, part);
    assert.deepEqual(readOnlyCrop(image, part), copy);
    copy.data.fill(0);
    assert.ok(!image.data.includes(0));
  }
});
