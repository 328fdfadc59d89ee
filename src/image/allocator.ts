import type { Image } from "./image.ts";

/**
 * Where large arrays come from. They belong to the allocator: whatever a function makes with one is valid until the
 * call that provided it ends, and must not be kept or returned beyond that.
 */
export interface Allocator {
  /** Bytes that the caller is about to write: until then they hold anything. */
  bytes(length: number): Uint8Array;
  zeros(length: number): Uint8Array;
}

/** Ordinary arrays, which last as long as anything refers to them. */
export const HEAP: Allocator = {
  bytes: (length) => new Uint8Array(length),
  zeros: (length) => new Uint8Array(length),
};

/** An image whose every pixel the caller is about to write. */
export function allocateImage(allocator: Allocator, width: number, height: number): Image {
  return { width, height, data: allocator.bytes(width * height * 4) };
}
