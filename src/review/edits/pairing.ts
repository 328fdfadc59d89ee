/**
 * Which element of the baseline is which element of the capture.
 *
 * Children of paired parents are matched as in a patience diff: first those that identity or content singles out,
 * wherever they stand; then the rest, between those anchors, by place and likeness. Each pass is a hash lookup per
 * child, so the whole is near linear. A wrapper that only one side has is looked through.
 */
import { append } from "../../collections.ts";
import { TEST_ID_ATTRIBUTES } from "../../page/kept_attributes.ts";
import { descend, type PageNode } from "../../page/page_tree.ts";

export interface Pairing {
  /** Baseline and capture nodes, parents before their children. */
  pairs: [PageNode, PageNode][];
  /** Each paired node's counterpart, both ways round. */
  partner: Map<PageNode, PageNode>;
  /** The tops of the subtrees that only the capture has. */
  added: PageNode[];
  /** The tops of the subtrees that only the baseline has. */
  removed: PageNode[];
  /** Those of the added and removed that stand alone: what they hold is on both sides. */
  wrappers: Set<PageNode>;
  /** Capture nodes whose children changed order. */
  reordered: PageNode[];
  /** Whether two subtrees have the same tags, attributes and text throughout. */
  sameContent(a: PageNode, b: PageNode): boolean;
}

type Key = string | number | undefined;
type KeyFunction = (node: PageNode) => Key;

/** How much of a subtree is read to recognise it; a bound keeps deep pages linear. */
const SAMPLE_NODES = 24;

/** How many wrappers, one inside another, are looked through. */
const WRAPPER_LEVELS = 3;

/** The value of an attribute, in a form where the order of classes does not count. */
export function comparable(name: string, value: string | undefined): string | undefined {
  return name === "class" ? value?.split(" ").sort().join(" ") : value;
}

/** A number for each subtree, equal exactly when the subtrees are. */
function numberSubtrees(roots: PageNode[]): Map<PageNode, number> {
  const numbers = new Map<PageNode, number>();
  const seen = new Map<string, number>();
  for (const node of roots.flatMap((root) => descend(root).reverse())) {
    const attributes = [...node.attributes].map(([name, value]) => `${name}=${comparable(name, value)}`).sort();
    const key = [node.tag, node.text, node.children.map((child) => numbers.get(child)), ...attributes].join("\0");
    if (!seen.has(key)) seen.set(key, seen.size);
    numbers.set(node, seen.get(key)!);
  }
  return numbers;
}

function identityKey({ tag, attributes }: PageNode): Key {
  const name = [...TEST_ID_ATTRIBUTES, "id"].find((name) => attributes.get(name));
  return name && `${tag} ${name} ${attributes.get(name)}`;
}

/** The texts and ids near the top of a subtree. An edited card still shares most of them with its old self. */
function landmarkKeys(node: PageNode): Key[] {
  return descend(node, SAMPLE_NODES).flatMap((inner) => [inner.text, identityKey(inner)])
    .filter(Boolean).map((mark) => `${node.tag} ${mark}`);
}

/** What an element keeps through most edits: its id, its classes, or its tag and own text. */
function likenessKeys(node: PageNode): Key[] {
  const { tag, classes, text } = node;
  const isBox = tag === "div" || tag === "span";
  return [
    identityKey(node),
    classes.length > 0 ? `${tag}.${classes.join(".")}` : "",
    text || !isBox ? `${tag}:${text}` : "",
  ]
    .filter(Boolean);
}

/** For each key, the one node that has it, or null if several do. */
function indexByKey(nodes: PageNode[], getKeys: (node: PageNode) => Key[]): Map<Key, PageNode | null> {
  const owners = new Map<Key, PageNode | null>();
  for (const node of nodes) {
    for (const key of getKeys(node)) {
      if (key !== undefined) owners.set(key, owners.has(key) && owners.get(key) !== node ? null : node);
    }
  }
  return owners;
}

/** The longest run of these items, not necessarily adjacent, whose ranks increase. */
function longestIncreasing<T>(items: T[], rank: (item: T) => number): T[] {
  const tails: number[] = [];
  const previous = items.map((item, at) => {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rank(items[tails[middle]]) < rank(item)) low = middle + 1;
      else high = middle;
    }
    tails[low] = at;
    return tails[low - 1] ?? -1;
  });
  const run: T[] = [];
  for (let at = tails.at(-1) ?? -1; at >= 0; at = previous[at]) run.push(items[at]);
  return run.reverse();
}

class Matcher {
  readonly partner = new Map<PageNode, PageNode>();

  constructor(private readonly contentKey: KeyFunction) {}

  link(old: PageNode, now: PageNode): void {
    this.partner.set(old, now).set(now, old);
  }

  free(nodes: PageNode[]): PageNode[] {
    return nodes.filter((node) => !this.partner.has(node));
  }

  /** Two lists of siblings, in which each wrapper that only one of them has gives way to its children. */
  unwrap(olds: PageNode[], nows: PageNode[], wrappers: Set<PageNode>): [PageNode[], PageNode[]] {
    const [oddOlds, oddNows] = this.#matchEnds(olds, nows);
    if (oddOlds.length === 0 || oddNows.length === 0) return [olds, nows];
    const keysOf = (node: PageNode): Key[] => [this.contentKey(node), ...likenessKeys(node)];
    const open = (nodes: PageNode[], own: PageNode[], others: PageNode[]): PageNode[] => {
      const [ownKeys, otherKeys] = [own, others].map((list) => new Set(list.flatMap(keysOf)));
      // Only what has no counterpart among these siblings can have gone into one of them.
      const lost = new Set(others.map(keysOf).filter((keys) => !keys.some((key) => ownKeys.has(key))).flat());
      const expand = (node: PageNode, levels: number): PageNode[] | undefined => {
        if (this.partner.has(node) || node.unlisted || levels === 0) return undefined;
        if (keysOf(node).some((key) => otherKeys.has(key))) return undefined;
        const inner = node.children.map((child) => expand(child, levels - 1));
        if (!node.children.some((child, at) => inner[at] || keysOf(child).some((key) => lost.has(key)))) {
          return undefined;
        }
        wrappers.add(node);
        return node.children.flatMap((child, at) => inner[at] ?? child);
      };
      return lost.size === 0 ? nodes : nodes.flatMap((node) => expand(node, WRAPPER_LEVELS) ?? node);
    };
    const opened = open(nows, oddNows, oddOlds);
    return [opened.every((node, at) => node === nows[at]) ? open(olds, oddOlds, oddNows) : olds, opened];
  }

  /** Matches two lists of siblings, and says whether their order changed. */
  matchSiblings(allOlds: PageNode[], allNows: PageNode[]): boolean {
    const [olds, nows] = this.#matchEnds(allOlds, allNows);
    if (olds.length === 0 || nows.length === 0) return false;
    this.#matchUnique(olds, nows, (node) => [identityKey(node)]);
    this.#matchUnique(olds, nows, (node) => [this.contentKey(node)]);
    this.#matchUnique(olds, nows, landmarkKeys);

    const places = new Map([...olds.entries(), ...nows.entries()].map(([at, node]) => [node, at]));
    const paired = (): PageNode[] => nows.filter((node) => this.partner.has(node));
    const oldPlace = (now: PageNode): number => places.get(this.partner.get(now)!)!;
    let [oldStart, nowStart] = [0, 0];
    for (const anchor of [...longestIncreasing(paired(), oldPlace), undefined]) {
      const [oldEnd, nowEnd] = anchor ? [oldPlace(anchor), places.get(anchor)!] : [olds.length, nows.length];
      this.#matchGap(this.free(olds.slice(oldStart, oldEnd)), this.free(nows.slice(nowStart, nowEnd)));
      [oldStart, nowStart] = [oldEnd + 1, nowEnd + 1];
    }
    // Duplicates that moved past an anchor, such as the dividers of a reversed list.
    this.#matchInOrder(olds, nows, this.contentKey);
    const order = paired().filter((node) => !node.unlisted).map(oldPlace);
    return order.some((place, at) => place < order[at - 1]);
  }

  /** Links the equal nodes at the start and at the end, and returns what lies between. */
  #matchEnds(olds: PageNode[], nows: PageNode[]): [PageNode[], PageNode[]] {
    let [start, oldEnd, nowEnd] = [0, olds.length, nows.length];
    const equal = (oldAt: number, nowAt: number): boolean =>
      start < oldEnd && start < nowEnd && this.contentKey(olds[oldAt]) === this.contentKey(nows[nowAt]);
    while (equal(start, start)) this.link(olds[start], nows[start++]);
    while (equal(oldEnd - 1, nowEnd - 1)) this.link(olds[--oldEnd], nows[--nowEnd]);
    return [olds.slice(start, oldEnd), nows.slice(start, nowEnd)];
  }

  /** Links nodes that share keys which no other free node has; those that share most go first. */
  #matchUnique(olds: PageNode[], nows: PageNode[], getKeys: (node: PageNode) => Key[]): void {
    const oldOwners = indexByKey(this.free(olds), getKeys);
    const votes = new Map<PageNode, Map<PageNode, number>>();
    for (const [key, now] of indexByKey(this.free(nows), getKeys)) {
      const old = oldOwners.get(key);
      if (!old || !now) continue;
      const tally = votes.get(now) ?? new Map<PageNode, number>();
      votes.set(now, tally.set(old, (tally.get(old) ?? 0) + 1));
    }
    const alike = (old: PageNode, now: PageNode): number => Number(old.classes.join() === now.classes.join());
    const candidates = [...votes].flatMap(([now, tally]) => [...tally].map(([old, count]) => ({ old, now, count })));
    candidates.sort((a, b) => b.count - a.count || alike(b.old, b.now) - alike(a.old, a.now));
    for (const { old, now } of candidates) if (!this.partner.has(old) && !this.partner.has(now)) this.link(old, now);
  }

  #matchGap(allOlds: PageNode[], allNows: PageNode[]): void {
    const [olds, nows] = this.#matchEnds(allOlds, allNows);
    if (olds.length === nows.length && olds.every((old, at) => old.tag === nows[at].tag)) {
      olds.forEach((old, at) => this.link(old, nows[at]));
      return;
    }
    this.#matchInOrder(olds, nows, this.contentKey);
    this.#matchInOrder(olds, nows, ({ tag, classes }) => `${tag} ${classes.join(" ")}`);
    this.#matchInOrder(olds, nows, ({ tag }) => tag);
  }

  #matchInOrder(olds: PageNode[], nows: PageNode[], getKey: KeyFunction): void {
    const waiting = new Map<Key, PageNode[]>();
    for (const old of this.free(olds).reverse()) append(waiting, getKey(old), old);
    for (const now of this.free(nows)) {
      const old = waiting.get(getKey(now))?.pop();
      if (old) this.link(old, now);
    }
  }
}

export function pairPages(baseline: PageNode, capture: PageNode): Pairing {
  const numbers = numberSubtrees([baseline, capture]);
  const matcher = new Matcher((node) => numbers.get(node));
  const pairing: Pairing = {
    pairs: [],
    partner: matcher.partner,
    added: [],
    removed: [],
    wrappers: new Set(),
    reordered: [],
    sameContent: (a, b) => numbers.get(a) === numbers.get(b),
  };
  matcher.link(baseline, capture);
  for (const now of descend(capture)) {
    const old = matcher.partner.get(now);
    if (!old) continue;
    pairing.pairs.push([old, now]);
    const wrappers = new Set<PageNode>(), [olds, nows] = matcher.unwrap(old.children, now.children, wrappers);
    if (matcher.matchSiblings(olds, nows)) pairing.reordered.push(now);
    const isOld = new Set(olds);
    for (const wrapper of wrappers) {
      // The innermost comes first, and holds a node of its own side.
      if (wrapper.children.some((child) => isOld.has(child))) isOld.add(wrapper);
      pairing.wrappers.add(wrapper);
      (isOld.has(wrapper) ? pairing.removed : pairing.added).push(wrapper);
    }
    for (const child of matcher.free(olds)) pairing.removed.push(child);
    for (const child of matcher.free(nows)) pairing.added.push(child);
  }
  return pairing;
}
