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

/** Puts the value of a rank in its place among the first `count`, with none greater before it and none less after (Hoare, 1961). */
function select(values: Float64Array, count: number, rank: number): void {
  for (let low = 0, high = count - 1; low < high;) {
    const pivot = values[rank];
    let i = low, j = high;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const value = values[i];
      values[i++] = values[j], values[j--] = value;
    }
    if (j < rank) low = i;
    if (rank < i) high = j;
  }
}

/** Most lists are short, and copying one here is far quicker than allocating. */
const SHORT_LIST = new Float64Array(4096);

/** The value that a share of the others lie below; NaN if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const count = values.length, at = share * (count - 1), below = Math.floor(at);
  if (count === 0) return NaN;
  const copy = count <= SHORT_LIST.length ? SHORT_LIST : new Float64Array(count);
  copy.set(values);
  select(copy, count, below);
  let next = at > below ? Infinity : copy[below];
  for (let i = below + 1; at > below && i < count; i++) if (copy[i] < next) next = copy[i];
  return copy[below] + (at - below) * (next - copy[below]);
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
