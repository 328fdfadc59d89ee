import type { Lender } from "../image/buffer_pool.ts";

/** Less than this is rounded up to it. Pages that are never written are never mapped, so room to spare is free. */
const LEAST_BYTES = 2 ** 20;

/**
 * The pixel memory of a server's worker, which its helper can see too. The collector does not weigh shared memory and
 * may leave it be for long, so none is dropped until it is outgrown, and sizes double so that this is seldom.
 */
export class Arena implements Lender {
  #free: SharedArrayBuffer[] = [];
  #lent: SharedArrayBuffer[] = [];

  borrow(length: number): Uint8Array {
    const free = this.#free.sort((a, b) => a.byteLength - b.byteLength);
    const index = free.findIndex(({ byteLength }) => byteLength >= length);
    // If none is large enough, the largest makes way for the new one.
    const [found] = free.splice(index, 1);
    const buffer = index >= 0 ? found : new SharedArrayBuffer(2 ** Math.ceil(Math.log2(Math.max(length, LEAST_BYTES))));
    this.#lent.push(buffer);
    return new Uint8Array(buffer, 0, length);
  }

  zeros(length: number): Uint8Array {
    const bytes = this.borrow(length);
    // Shared memory is filled an element at a time, so words are quicker than bytes.
    new Int32Array(bytes.buffer, 0, Math.ceil(length / 4)).fill(0);
    return bytes;
  }

  giveBack(buffers: ArrayBufferLike[]): void {
    this.#free.push(...this.#lent.filter((buffer) => buffers.includes(buffer)));
    this.#lent = this.#lent.filter((buffer) => !buffers.includes(buffer));
  }

  /** Takes back all that is lent, including what a failed task never returned. */
  reclaim(): void {
    this.giveBack(this.#lent);
  }

  /** Forgets all its memory. What is still in use stays valid. */
  clear(): void {
    this.#free = [];
    this.#lent = [];
  }
}
