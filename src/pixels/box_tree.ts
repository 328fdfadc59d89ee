import type { Components } from "./components.ts";

/** The edges of a node with nothing under it: further from any box than any real one. */
const FAR = 2 ** 29;
/** Bits for each axis of the sort key; with the index they fill a double exactly. */
const AXIS_BITS = 12;
const INDEXES = 2 ** (53 - 2 * AXIS_BITS);

function spreadBits(value: number): number {
  value = (value | (value << 8)) & 0x00ff00ff;
  value = (value | (value << 4)) & 0x0f0f0f0f;
  value = (value | (value << 2)) & 0x33333333;
  return (value | (value << 1)) & 0x55555555;
}

/** Component indexes along a Z-order curve, which keeps neighbours together. */
function zOrder({ count, edges }: Components): Int32Array {
  let extent = 1;
  for (let i = 0; i < 4 * count; i++) extent = Math.max(extent, edges[i]);
  const scale = (2 ** AXIS_BITS - 1) / (2 * extent);
  const keys = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const x = (edges[4 * i] + edges[4 * i + 2]) * scale, y = (edges[4 * i + 1] + edges[4 * i + 3]) * scale;
    keys[i] = (spreadBits(x | 0) | (spreadBits(y | 0) << 1)) * INDEXES + i;
  }
  return new Int32Array(keys.sort().map((key) => key % INDEXES));
}

/**
 * A binary tree of bounding boxes over components, so that finding neighbours does not take all pairs. Node 1 is the
 * root, node n has the children 2n and 2n + 1, and the leaves follow the inner nodes. A distance is the larger of the
 * empty columns and the empty rows between two boxes.
 */
export class BoxTree {
  readonly #nodes: Int32Array;
  readonly #firstLeaf: number;
  readonly #componentAt: Int32Array;
  readonly #leafByBox: Int32Array;
  readonly #stack: Int32Array = new Int32Array(64);

  constructor(components: Components) {
    const { count, edges } = components;
    this.#firstLeaf = 2 ** Math.ceil(Math.log2(Math.max(1, count)));
    this.#nodes = new Int32Array(8 * this.#firstLeaf);
    this.#componentAt = zOrder(components);
    this.#leafByBox = new Int32Array(count);
    for (let slot = 0; slot < this.#firstLeaf; slot++) {
      const leaf = this.#firstLeaf + slot;
      if (slot >= count) this.#empty(leaf);
      else {
        const i = this.#componentAt[slot];
        this.#leafByBox[i] = leaf;
        for (let k = 0; k < 4; k++) this.#nodes[4 * leaf + k] = edges[4 * i + k];
      }
    }
    for (let node = this.#firstLeaf - 1; node >= 1; node--) this.#refit(node);
  }

  /** The least distance above `floor` from component `i` to another, if that is under `best`; else `best`. */
  nearestAbove(i: number, floor: number, best: number): number {
    const nodes = this.#nodes, stack = this.#stack, own = this.#leafByBox[i];
    // Climbing from the leaf meets near neighbours first, which lets the rest be cut off early.
    for (let climb = own; climb > 1 && best > floor + 1; climb >>= 1) {
      stack[0] = climb ^ 1;
      for (let depth = 1; depth > 0;) {
        const node = stack[--depth];
        const least = this.#least(node, nodes, own);
        if (least >= best || this.#most(node, own) <= floor) continue;
        if (node < this.#firstLeaf) depth = this.#descend(node, depth);
        else if (least > floor) best = least;
      }
    }
    return best;
  }

  /** The greatest distance under `ceiling` from component `i` to another, if that is above `best`; else `best`. */
  furthestBelow(i: number, ceiling: number, best: number): number {
    const stack = this.#stack, own = this.#leafByBox[i];
    stack[0] = 1;
    for (let depth = 1; depth > 0 && best < ceiling - 1;) {
      const node = stack[--depth];
      const least = this.#least(node, this.#nodes, own);
      if (node === own || least >= ceiling || this.#most(node, own) <= best) continue;
      if (node < this.#firstLeaf) depth = this.#descend(node, depth);
      else best = Math.max(best, least);
    }
    return best;
  }

  /** Any component but `except` that is at most `gap` from box `j` of `edges`, or -1. */
  findWithin(edges: Int32Array, j: number, gap: number, except: number): number {
    const stack = this.#stack;
    stack[0] = 1;
    for (let depth = 1; depth > 0;) {
      const node = stack[--depth];
      if (this.#nodes[4 * node] === FAR || this.#least(node, edges, j) > gap) continue;
      if (node < this.#firstLeaf) depth = this.#descend(node, depth);
      else if (node !== this.#leafByBox[except]) return this.#componentAt[node - this.#firstLeaf];
    }
    return -1;
  }

  has(i: number): boolean {
    return this.#nodes[4 * this.#leafByBox[i]] !== FAR;
  }

  remove(i: number): void {
    this.#empty(this.#leafByBox[i]);
    for (let node = this.#leafByBox[i] >> 1; node >= 1; node >>= 1) this.#refit(node);
  }

  #descend(node: number, depth: number): number {
    this.#stack[depth] = 2 * node + 1;
    this.#stack[depth + 1] = 2 * node;
    return depth + 2;
  }

  /** No box under the node is nearer to box `j` of `edges` than this. */
  #least(node: number, edges: Int32Array, j: number): number {
    const nodes = this.#nodes, n = 4 * node, e = 4 * j;
    const columns = Math.max(nodes[n] - edges[e + 2], edges[e] - nodes[n + 2]);
    return Math.max(0, columns, nodes[n + 1] - edges[e + 3], edges[e + 1] - nodes[n + 3]);
  }

  /** No box under the node is further from the leaf than this. */
  #most(node: number, leaf: number): number {
    const nodes = this.#nodes, n = 4 * node, e = 4 * leaf;
    if (nodes[n] === FAR) return -1;
    const columns = Math.max(nodes[n + 2] - nodes[e + 2], nodes[e] - nodes[n]);
    return Math.max(1, columns, nodes[n + 3] - nodes[e + 3], nodes[e + 1] - nodes[n + 1]) - 1;
  }

  #empty(node: number): void {
    this.#nodes.fill(FAR, 4 * node, 4 * node + 2).fill(-FAR, 4 * node + 2, 4 * node + 4);
  }

  #refit(node: number): void {
    const nodes = this.#nodes, n = 4 * node, child = 8 * node;
    nodes[n] = Math.min(nodes[child], nodes[child + 4]);
    nodes[n + 1] = Math.min(nodes[child + 1], nodes[child + 5]);
    nodes[n + 2] = Math.max(nodes[child + 2], nodes[child + 6]);
    nodes[n + 3] = Math.max(nodes[child + 3], nodes[child + 7]);
  }
}
