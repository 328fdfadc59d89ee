// The system maps fresh memory a page at a time, which for a tall screenshot takes longer than decoding into it. So
// the memory of a finished call is kept for the next.
import { type Allocator, HEAP } from "./allocator.ts";

/** The pixels and filtered rows of a source and a target, and a working copy or two. */
const KEPT = 6;

/** Held weakly, so that a program which has gone on to other work gives the memory up. */
let idle: WeakRef<ArrayBuffer>[] = [];

/** Runs `work` with pooled memory, all of which goes back to the pool when it ends. */
export async function withBufferPool<Result>(work: (allocator: Allocator) => Promise<Result>): Promise<Result> {
  const free = idle.flatMap((buffer) => buffer.deref() ?? []).sort((a, b) => a.byteLength - b.byteLength);
  const used: ArrayBuffer[] = [];
  idle = [];
  const bytes = (length: number): Uint8Array => {
    const index = free.findIndex(({ byteLength }) => byteLength >= length && byteLength <= 1.25 * length);
    // A little room lets the same memory serve a page that grew.
    const buffer = index >= 0 ? free.splice(index, 1)[0] : new ArrayBuffer(length + (length >>> 5));
    used.push(buffer);
    return new Uint8Array(buffer, 0, length);
  };
  try {
    // Fresh memory is zero already, and the part that is never written is never mapped.
    return await work({ bytes, zeros: HEAP.zeros });
  } finally {
    idle = [...used, ...free].slice(0, KEPT).map((buffer) => new WeakRef(buffer));
  }
}
