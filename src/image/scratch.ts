/** Working memory for one step at a time. A typed array takes longer to allocate than a line of text takes to fill it. */
export class Scratch {
  #values = new Float32Array(0);

  /** Holds anything, and is overwritten by whoever asks next. */
  floats(length: number): Float32Array {
    if (length > this.#values.length) this.#values = new Float32Array(2 * length);
    return this.#values.subarray(0, length);
  }
}
