// Dilation and erosion along one axis, in as many passes as the logarithm of their length.

/** Replaces each value by the greatest of `length` values, `step` apart, that start with it. */
export function dilate(values: Uint8Array, step: number, length: number): void {
  for (let done = 1; done < length; done *= 2) {
    const by = Math.min(done, length - done) * step;
    for (let at = 0, end = values.length - by; at < end; at++) {
      const more = values[at + by] - values[at];
      values[at] += more & ~(more >> 31);
    }
  }
}

/** Replaces each value by the least of `length` values, `step` apart, that end with it. After `dilate`, that is a closing. */
export function erode(values: Uint8Array, step: number, length: number): void {
  for (let done = 1; done < length; done *= 2) {
    const by = Math.min(done, length - done) * step;
    for (let at = values.length - 1; at >= by; at--) {
      const more = values[at - by] - values[at];
      values[at] += more & more >> 31;
    }
  }
}
