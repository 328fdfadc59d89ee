// The system maps fresh memory a page at a time, which for a tall screenshot takes longer than decoding into it. So
// the memory of a finished comparison is kept for the next.
import type { Image } from "./image.ts";

/** Where a thread's large arrays come from. */
export interface Lender {
  borrow(length: number): Uint8Array;
  zeros(length: number): Uint8Array;
  giveBack(buffers: ArrayBufferLike[]): void;
}

/** The pixels and filtered rows of a source and a target, and the source with its moves applied. */
const KEPT = 5;

/** Holds memory weakly between comparisons, so that a program which has gone on to other work gives it up. */
class WeakLender implements Lender {
  #resting: WeakRef<ArrayBufferLike>[] = [];
  /** Once a comparison has begun, the collector must not take what it is about to borrow. */
  #reserved: ArrayBufferLike[] = [];

  #spares(): ArrayBufferLike[] {
    return [...this.#resting.flatMap((spare) => spare.deref() ?? []), ...this.#reserved];
  }

  borrow(length: number): Uint8Array {
    const reserved = this.#reserved = this.#spares().sort((a, b) => a.byteLength - b.byteLength);
    this.#resting = [];
    const index = reserved.findIndex(({ byteLength }) => byteLength >= length && byteLength <= 1.25 * length);
    // A little room lets the same memory serve a page that grew.
    const buffer = index >= 0 ? reserved.splice(index, 1)[0] : new ArrayBuffer(length + (length >>> 5));
    return new Uint8Array(buffer, 0, length);
  }

  /** Fresh memory is zero already, and the part that is never written is never mapped. */
  zeros(length: number): Uint8Array {
    return new Uint8Array(length);
  }

  giveBack(buffers: ArrayBufferLike[]): void {
    this.#resting = [...new Set([...buffers, ...this.#spares()])].slice(0, KEPT).map((buffer) => new WeakRef(buffer));
    this.#reserved = [];
  }
}

let lender: Lender = new WeakLender();

/** Has this thread borrow from elsewhere. */
export function borrowFrom(other: Lender): void {
  lender = other;
}

/** Bytes that the caller is about to write: until then they hold anything. */
export function borrowBytes(length: number): Uint8Array {
  return lender.borrow(length);
}

/** Zeros that last as long as the comparison, and need not be given back. */
export function borrowZeros(length: number): Uint8Array {
  return lender.zeros(length);
}

export function borrowImage(width: number, height: number): Image {
  return { width, height, data: borrowBytes(width * height * 4) };
}

/** Gives up arrays that own their memory. Nothing may use them, or a part of them, afterwards. */
export function giveBack(...arrays: (Uint8Array | undefined)[]): void {
  lender.giveBack(arrays.flatMap((array) => array?.buffer ?? []));
}
