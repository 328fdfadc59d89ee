import type { Allocator } from "../image/allocator.ts";

/** Less than this is rounded up to it. Pages that are never written are never mapped, so the extra room is free. */
const LEAST_BYTES = 2 ** 20;
/** The pixels of a full HD screenshot, its filtered rows, and its heat. */
const USUAL_BYTES = [4, 3, 1].map((perPixel) => 1920 * 1080 * perPixel);

/**
 * The pixel memory of a server's worker, which its helper can see too. The collector does not weigh shared memory and
 * may leave it be for long, so none is dropped until it is outgrown, and sizes double so that this is seldom.
 */
export class Arena implements Allocator {
  #free: SharedArrayBuffer[] = [];
  #used: SharedArrayBuffer[] = [];

  bytes(length: number): Uint8Array {
    const free = this.#free.sort((a, b) => a.byteLength - b.byteLength);
    const index = free.findIndex(({ byteLength }) => byteLength >= length);
    // If none is large enough, the largest makes way for the new one.
    const [found] = free.splice(index, 1);
    const buffer = index >= 0 ? found : new SharedArrayBuffer(2 ** Math.ceil(Math.log2(Math.max(length, LEAST_BYTES))));
    this.#used.push(buffer);
    return new Uint8Array(buffer, 0, length);
  }

  zeros(length: number): Uint8Array {
    const bytes = this.bytes(length);
    // Shared memory is filled an element at a time, so 32 bits are quicker than 8.
    new Int32Array(bytes.buffer, 0, Math.ceil(length / 4)).fill(0);
    return bytes;
  }

  /** Has the system map what a usual call needs. That is a page at a time, and slower than decoding into it. */
  prepare(): void {
    for (const length of USUAL_BYTES) this.zeros(length);
    this.reset();
  }

  /** Ends a call: whatever it allocated may now be overwritten. */
  reset(): void {
    this.#free.push(...this.#used.splice(0));
  }
}
