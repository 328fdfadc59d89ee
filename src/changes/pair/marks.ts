// Pairs lines and pictures that show the same. Those that occur once in each image are paired at any distance; each
// pair then says where to look for its neighbours, the surest first, so that like siblings keep their order.
import { append } from "../../collections.ts";
import { area, contains, gapBetween, grow, translate } from "../../image/box.ts";
import { estimateNoise, RESTYLED_WORD_LIMIT } from "../noise/model.ts";
import { PatchJudge } from "../noise/patches.ts";
import { showsSame } from "../noise/texture.ts";
import type { SceneObject } from "../segment/scene.ts";
import { fingerprint, isCopy, lookDistance } from "./look.ts";
import type { Pair, Pairing } from "./pairing.ts";

/** Text that looks more unlike than this is not worth aligning; a picture has no second test. */
const TEXT_LOOK = 0.3, PICTURE_LOOK = 0.04;
/** How far a pair speaks for its neighbours, and how far from the place that it predicts they may be. */
const NEIGHBOURHOOD = 140, LEEWAY = 40;
/** Bounds on the searches that compare with every object, which keep the work near linear. */
const FIRST_SEEDS = 8, ROUNDS = 5, SEARCHED_EVERYWHERE = 200;

function isMark({ kind }: SceneObject): boolean {
  return kind === "text" || kind === "picture";
}

class Flood {
  /** Proposed pairs, by their cost in whole numbers. */
  readonly #queue: [SceneObject, SceneObject][][] = [];
  #cheapest = 0;
  readonly #proposed = new Map<SceneObject, { x: number; y: number; cost: number; leeway: number }[]>();
  readonly #refused = new Map<SceneObject, SceneObject[]>();
  readonly #judge: PatchJudge;

  constructor(readonly pairing: Pairing, readonly leeway: number, readonly checkpoint: () => void) {
    const { source, target } = pairing;
    const noise = estimateNoise({ loss: { source: source.loss, target: target.loss }, converted: false });
    this.#judge = new PatchJudge(target.image, source.image, noise).lenient();
  }

  push(a: SceneObject, b: SceneObject, cost: number): void {
    (this.#queue[cost | 0] ??= []).push([a, b]);
    this.#cheapest = Math.min(this.#cheapest, cost | 0);
  }

  /** Proposes two objects at any distance, unless the first still shows in its place, where it was not made an object. */
  seed(a: SceneObject, b: SceneObject, cost: number): void {
    const isSwallowed = gapBetween(a.box, b.box) > 0 &&
      this.pairing.target.grid.overlapping(a.box).some(({ kind, box }) => kind === "picture" && contains(box, a.box)) &&
      showsSame(this.#judge, a.box, 0, 0);
    if (!isSwallowed) this.push(a, b, cost);
  }

  /** Proposes the objects near where `object` would be after a shift. */
  propose(object: SceneObject, x: number, y: number, cost: number, leeway: number): void {
    const { pairing } = this, { source, target } = pairing;
    const isRepeated = this.#proposed.get(object)?.some((other) =>
      Math.abs(other.x - x) <= 2 && Math.abs(other.y - y) <= 2 && other.cost <= cost + 4 && other.leeway >= leeway
    );
    if (isRepeated) return;
    append(this.#proposed, object, { x, y, cost, leeway });
    const expected = translate(object.box, x, y);
    const candidates = target.grid.overlapping(grow(expected, leeway)).filter((other) =>
      isMark(other) && !pairing.of(other)
    );
    const copy = candidates.find((other) =>
      other.box.x === expected.x && other.box.y === expected.y && isCopy(source, object, target, other)
    );
    if (copy) return this.push(object, copy, cost);
    for (const other of candidates) {
      const look = isCopy(source, object, target, other) ? 0 : lookDistance(source, object, target, other);
      if (look > TEXT_LOOK) continue;
      const left = other.box.x - expected.x, right = left + other.box.width - expected.width;
      const across = left * right <= 0 ? 0 : Math.min(Math.abs(left), Math.abs(right));
      const down = Math.abs(other.box.y - expected.y);
      if (leeway > 0 || Math.max(across, down) <= 3) this.push(object, other, cost + 100 * look + 0.5 * across + down);
    }
  }

  #spreadFrom({ source: [a], target: [b] }: Pair): void {
    const x = b.box.x - a.box.x, y = b.box.y - a.box.y;
    for (const next of this.pairing.source.grid.overlapping(grow(a.box, NEIGHBOURHOOD))) {
      if (!isMark(next) || this.pairing.of(next)) continue;
      this.propose(next, x, y, 0.15 * gapBetween(a.box, next.box) + (next.parent === a.parent ? 0 : 12), this.leeway);
    }
  }

  #verify(a: SceneObject, b: SceneObject): Pair | undefined {
    const { source, target } = this.pairing, pair = { source: [a], target: [b], isCopy: isCopy(source, a, target, b) };
    if (pair.isCopy) return pair;
    if (a.kind === "picture" || b.kind === "picture") {
      return lookDistance(source, a, target, b) <= PICTURE_LOOK ? pair : undefined;
    }
    // Under JPEG a line may take in scraps of a pale box around it, which a second look leaves out.
    if (this.leeway === 0 && source.pairLoss > 0 && Math.abs(a.box.height - b.box.height) > 2) return undefined;
    const words = this.pairing.words([a], [b]);
    return words.length > 0 && words.every(({ mismatch }) => mismatch <= RESTYLED_WORD_LIMIT)
      ? { ...pair, words }
      : undefined;
  }

  /** Accepts what holds of the proposals, and of those that they lead to. Returns whether any did. */
  run(): boolean {
    const { pairing } = this, before = pairing.pairs.length;
    while (this.#cheapest < this.#queue.length) {
      const next = this.#queue[this.#cheapest]?.pop();
      if (!next) {
        this.#cheapest++;
        continue;
      }
      const [a, b] = next;
      if (pairing.of(a) || pairing.of(b) || this.#refused.get(a)?.includes(b)) continue;
      this.checkpoint();
      const pair = this.#verify(a, b);
      if (pair) pairing.add(pair), this.#spreadFrom(pair);
      else append(this.#refused, a, b);
    }
    return pairing.pairs.length > before;
  }
}

function seedCopies(flood: Flood, own: SceneObject[], others: SceneObject[]): void {
  const { source, target } = flood.pairing,
    sources = new Map<number, SceneObject[]>(),
    targets = new Map<number, SceneObject[]>();
  for (const object of own) append(sources, fingerprint(source, object), object);
  for (const object of others) append(targets, fingerprint(target, object), object);
  for (const [key, [a, ...alike]] of sources) {
    const found = targets.get(key);
    if (alike.length === 0 && found?.length === 1 && area(a.box) >= 200 && isCopy(source, a, target, found[0])) {
      flood.seed(a, found[0], 0);
    }
  }
}

/** Seeds the objects that look much more like each other than like anything else. */
function seedLookalikes(flood: Flood, tried: SceneObject[], own: SceneObject[], others: SceneObject[]): void {
  const { source, target } = flood.pairing;
  for (const a of tried) {
    const distances = others.map((b) => lookDistance(source, a, target, b));
    const least = distances.reduce((least, distance) => Math.min(least, distance), Infinity),
      b = others[distances.indexOf(least)];
    const isRival = (distance: number): boolean => distance <= 2 * least + 0.005;
    if (least > TEXT_LOOK || distances.filter(isRival).length > 1) continue;
    if (!own.some((rival) => rival !== a && isRival(lookDistance(source, rival, target, b)))) {
      flood.seed(a, b, 100 * least);
    }
  }
}

function leftOver(pairing: Pairing): SceneObject[][] {
  return [pairing.unpaired("source").filter(isMark), pairing.unpaired("target").filter(isMark)];
}

/** Proposes for each object that is left the places that its neighbours suggest. */
function proposeAll(flood: Flood, leeway: number): void {
  for (const object of leftOver(flood.pairing)[0]) {
    if (leeway > LEEWAY && area(object.box) < 100) continue;
    flood.pairing.likelyShifts(object, "source").slice(0, 3).forEach(({ x, y }, rank) =>
      flood.propose(object, x, y, 20 + 8 * rank, leeway)
    );
  }
  flood.run();
}

/** Pairs what occurs once, and what is exactly where its neighbours say. */
export function pairSureMarks(pairing: Pairing, checkpoint: () => void): void {
  const flood = new Flood(pairing, 0, checkpoint), tried = new Set<SceneObject>();
  let [own, others] = leftOver(pairing);
  if (own.length === 0 || others.length === 0) return;
  seedCopies(flood, own, others);
  flood.run();
  for (let round = 0; round < ROUNDS; round++) {
    [own, others] = leftOver(pairing);
    // The first that hold lead to most of the rest, so few are tried at first.
    const fresh = own.filter((object) =>
      !tried.has(object) && object.box.width >= 24 && object.box.width * object.box.height >= 400
    )
      .sort((a, b) => b.box.width - a.box.width).slice(0, FIRST_SEEDS << round);
    for (const object of fresh) tried.add(object);
    seedLookalikes(flood, fresh, own, others);
    flood.run();
  }
  proposeAll(flood, 0);
}

/** Pairs what is near where its neighbours say. */
export function pairNearMarks(pairing: Pairing, checkpoint: () => void): void {
  const flood = new Flood(pairing, LEEWAY, checkpoint);
  for (const leeway of [LEEWAY, 3 * LEEWAY]) proposeAll(flood, leeway);
}

/** Pairs what is left by look alone, anywhere, or along its row if it is too small to be told from others. */
export function pairStrayMarks(pairing: Pairing, checkpoint: () => void): void {
  const { source, target } = pairing,
    flood = new Flood(pairing, LEEWAY, checkpoint),
    others = pairing.unpaired("target").filter(isMark);
  const own = pairing.unpaired("source").filter((object) => isMark(object) && area(object.box) >= 48);
  for (const a of own.slice(0, SEARCHED_EVERYWHERE)) {
    const [{ y }] = pairing.likelyShifts(a, "source");
    for (const b of others) {
      if (area(a.box) < 150 && Math.abs(b.box.y - a.box.y - y) > 3) continue;
      if (a.box.width < 3 * a.box.height && Math.abs(Math.log(b.box.height / a.box.height)) > 0.3) continue;
      const look = lookDistance(source, a, target, b);
      if (look <= (area(a.box) < 150 ? TEXT_LOOK : TEXT_LOOK / 3)) {
        flood.push(a, b, 400 * look + Math.min(100, gapBetween(a.box, b.box) / 16));
      }
    }
  }
  flood.run();
}
