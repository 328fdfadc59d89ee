/** Adds a value to the list under a key. Node 20 has no `Map.groupBy`. */
export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** The value that occurs most often; of several, the first to get there. */
export function commonest<Value>(values: Iterable<Value>): Value | undefined {
  const counts = new Map<Value, number>();
  let best: Value | undefined, most = 0;
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > most) best = value, most = count;
  }
  return best;
}

/** The value that a share of the others lie below; NaN if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = new Float64Array(values).sort(), at = share * (sorted.length - 1), below = Math.floor(at);
  return sorted[below] + (at - below) * (sorted[Math.ceil(at)] - sorted[below]);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

export function sum<Item>(items: Iterable<Item>, value: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

/** The first item with the lowest cost. */
export function minBy<Item>(items: Iterable<Item>, cost: (item: Item) => number): Item | undefined {
  let best: Item | undefined, least = Infinity;
  for (const item of items) {
    const own = cost(item);
    if (own < least) best = item, least = own;
  }
  return best;
}

/** Union-find over the numbers below `size`. A set goes by its lowest member. */
export class DisjointSets {
  readonly #parent: Int32Array;

  constructor(size: number) {
    this.#parent = new Int32Array(size);
    for (let i = 0; i < size; i++) this.#parent[i] = i;
  }

  find(member: number): number {
    const parent = this.#parent;
    while (parent[member] !== member) member = parent[member] = parent[parent[member]];
    return member;
  }

  /** Returns whether they were in different sets. */
  join(a: number, b: number): boolean {
    const first = this.find(a), second = this.find(b);
    if (first < second) this.#parent[second] = first;
    else this.#parent[first] = second;
    return first !== second;
  }

  /** The items that the numbers stand for, set by set. */
  groups<Item>(items: Item[]): Item[][] {
    const groups = new Map<number, Item[]>();
    items.forEach((item, i) => append(groups, this.find(i), item));
    return [...groups.values()];
  }
}
