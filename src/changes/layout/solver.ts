// The fewest gaps and sizes that account for where everything went: a spanning tree of the layout graph, grown as in
// Kruskal's algorithm. Links that did not change, or that follow from another edit, are free. Of the rest the tightest
// is taken first, together with all that changed by the same amount, since one rule in a stylesheet sets many gaps.
import { append, DisjointSets, median, minBy, sum } from "../../collections.ts";
import { type Box, fullBox, grow, overlaps, type Size } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import type { Edit } from "../edit.ts";
import { type Edges, extent, toBox } from "../../image/edges.ts";
import type { Match } from "../match.ts";
import type { NoiseModel } from "../noise/model.ts";
import { outsideIn, ROUNDING } from "./containers.ts";
import { findLeading, give, type Leading } from "./leading.ts";
import { isEnd, isStart, type LayoutGraph, type Link, matchOf } from "./links.ts";
import type { RigidGroups } from "./rigid.ts";
import {
  givesWay,
  linkCost,
  LOOSE,
  type Squeeze,
  squeezeOf,
  WIDEST_PADDING,
  WIDEST_PADDING_CHANGE,
} from "./link_rules.ts";
import { classEdit, frameBetween, widthEdit } from "./link_edits.ts";
import { findCentred } from "./centred.ts";

/** Beyond this many edits on one axis, the rest is told as movement. */
const MOST_EDITS = 40;

/** A box that is narrower than this may take its width from its text. */
const HUGGING = 260;

/** An edit, and the matches whose place or size it sets. */
export interface LayoutEdit {
  edit: Edit;
  matches: number[];
}

/** Things that came, went or changed places, by their boxes in each image. They push their neighbours about. */
export type Intruders = Record<"source" | "target", BoxGrid<{ box: Box; edit: Edit }>>;

export function findIntruders(edits: Edit[], sizes: Record<"source" | "target", Size>): Intruders {
  const on = (side: "source" | "target", what: string): Intruders["source"] =>
    BoxGrid.of(
      fullBox(sizes[side]),
      edits.filter((edit) => edit.what === what || edit.what === "moved").flatMap((edit) =>
        edit.places.map((place) => ({ box: place[side], edit }))
      ),
    );
  return { source: on("source", "removed"), target: on("target", "added") };
}

/** How far above or below a paragraph its row of cards may reach. */
const ROW_REACH = 160;

function isNearRows([, top, , bottom]: Edges, { from, to }: Link, graph: LayoutGraph): boolean {
  return graph.position(from, "source") < bottom + ROW_REACH && graph.position(to, "source") > top - ROW_REACH;
}

function growthOf({ source, target }: Match): number {
  return extent(target, 1) - extent(source, 1);
}

/** Whether a match is a paragraph with more or fewer lines. */
function isRewrapped(match: Match): boolean {
  return match.text !== undefined && Math.abs(growthOf(match)) > 0.8 * match.text.em;
}

function isReshaped({ edits }: Match): boolean {
  return edits.some(({ what }) => what !== "color" && what !== "radius");
}

/** The room that restyled and reworded things take from their rows. */
function squeezesOfContent(matches: Match[]): Squeeze[] {
  // A paragraph that wraps anew fits into its room, and takes none from its neighbours.
  const squeezes = matches.filter((match) => isReshaped(match) && !isRewrapped(match)).map((
    { source, target },
  ): Squeeze => ({ rows: [source[1], source[3]], span: Infinity, room: extent(source, 0) - extent(target, 0) }));
  // The columns of a table share out their room by what is in any of their rows.
  const room = 3 * squeezes.reduce((most, { room }) => Math.max(most, Math.abs(room)), 0);
  return squeezes.length >= 6 ? [...squeezes, { rows: [0, Infinity], span: Infinity, room }] : squeezes;
}

export class AxisSolver {
  readonly edits: LayoutEdit[] = [];
  readonly #joined: DisjointSets;
  #open: Link[] = [];
  #editsLeft = MOST_EDITS;
  readonly #squeezes: Squeeze[] = [];
  readonly #textRatios: number[];
  /** The paragraphs that have more or fewer lines, and how much taller that makes each. */
  readonly #rewraps: { source: Edges; growth: number }[];
  #isDisturbed: boolean;
  /** Some length changed by more than rounding, which may be why others are rounded anew. */
  #hasPush = false;
  /** How many of the edits were found further out than the links that are open. */
  #outerEdits = 0;

  constructor(
    readonly graph: LayoutGraph,
    readonly across: LayoutGraph,
    readonly rigid: RigidGroups,
    readonly noise: NoiseModel,
  ) {
    const { matches } = graph;
    this.#joined = new DisjointSets(2 * matches.length);
    for (let node = 0; node < 2 * matches.length; node++) this.#joined.join(node, rigid.sets.find(node));
    const reshaped = matches.filter(isReshaped);
    this.#isDisturbed = reshaped.length > 0;
    this.#rewraps = matches.filter(isRewrapped).map((match) => ({ source: match.source, growth: growthOf(match) }));
    this.#textRatios = [
      ...new Set(reshaped.flatMap(({ text }) => text && text.ratio !== 1 ? [Number(text.ratio.toFixed(2))] : [])),
    ];
  }

  /** Whether a match's place is accounted for. */
  isPlaced(match: number): boolean {
    return [2 * match, 2 * match + 1].every((node) => !this.graph.isSharp(node) || this.#joined.find(node) === 0);
  }

  /** Takes a match's place as given, since another edit tells it. */
  pin(match: number): void {
    this.#joined.join(0, 2 * match), this.#joined.join(0, 2 * match + 1);
  }

  /** `isDisturbed` says that the other axis has edits, whose rounding shows on this one. */
  solve(intruders: Intruders, isDisturbed: boolean): void {
    this.#isDisturbed ||= isDisturbed;
    const { graph } = this, isOpen = (link: Link): boolean => this.#isOpen(link);
    const leading = graph.axis === 1 ? findLeading(graph) : undefined;
    for (const edit of leading?.edits ?? []) this.edits.push({ edit, matches: [] });
    this.#isDisturbed ||= this.edits.length > 0;
    const open = graph.links.filter(isOpen).sort((a, b) => this.#cost(a) - this.#cost(b));
    this.#hasPush = open.some((link) => Math.abs(this.#change(link)) > ROUNDING);
    for (const { containers, links, matches } of outsideIn(open, graph)) {
      if (graph.axis === 0) this.#squeezes.push(...squeezesOfContent(matches));
      this.#squeezes.push(...containers.map((link) => squeezeOf(link, this.#change(link), graph)));
      this.#solveAmong(links, intruders, leading);
    }
    if (!leading?.growth) this.#findSlightSizes();
  }

  /** `open` has the cheapest first. */
  #solveAmong(open: Link[], intruders: Intruders, leading?: Leading): void {
    const { graph } = this, isOpen = (link: Link): boolean => this.#isOpen(link);
    this.#open = open, this.#outerEdits = this.edits.length;
    const takeWidths = (least: number): void => {
      for (const link of graph.axis === 0 ? open : []) {
        if (isOpen(link) && isStart(link.from) && !link.isSize && this.#isSetWidth(link, least)) {
          this.#takeClass(link);
        }
      }
    };
    for (const link of open) if (this.#isPushed(link, intruders, true)) this.#join(link);
    // All gives way to a window of another width, unless what was added there tells of that.
    const window = graph.axis === 0 && open.find((link) => link.isSize && link.from === 0 && isOpen(link));
    if (window) {
      this.edits.push({ edit: classEdit([window], Math.round(window.change), graph), matches: [] });
      this.#join(window);
      this.#squeezes.push({ rows: [0, Infinity], span: window.length, room: window.change });
      this.#isDisturbed = true;
    }
    // A set width comes next, since everything in it gives way to it. A narrow box may only hug its text.
    const centred = graph.axis === 0 && findCentred(open.filter(isOpen), graph, this.rigid);
    if (centred) {
      const { edit, squeeze, sizes } = widthEdit(centred.frame, centred.margins, open, graph);
      this.#record(edit, [...centred.margins, ...sizes]);
      this.#squeezes.push(squeeze);
    }
    takeWidths(HUGGING);
    // So do margins that changed alike on both sides of a page.
    for (const link of graph.axis === 0 ? open : []) {
      if (link.from === 0 && !link.isSize && isOpen(link) && Math.abs(link.change) >= 3 && this.#isFramed(link)) {
        this.#takeClass(link);
      }
    }
    for (const link of open) if (leading?.links.has(link) || this.#isGiven(link, leading)) this.#join(link);
    takeWidths(0);
    for (; this.#editsLeft > 0; this.#editsLeft--) {
      while (this.#joinConsequences());
      if (this.#open.length === 0) break;
      const [tightest] = this.#open;
      if (this.#isPushed(tightest, intruders, false)) this.#join(tightest);
      else this.#takeClass(this.#spanning(tightest) ?? tightest);
    }
  }

  /** If `link` is one of the two like gaps around something centred: a tight gap beside it that made the room for both. */
  #spanning(link: Link): Link | undefined {
    if (this.graph.axis === 0 || link.isSize) return undefined;
    const groupOf = (node: number): number => this.#joined.find(node),
      gaps = this.#open.filter(({ isSize }) => !isSize);
    const spans = gaps.filter((other) => other !== link && Math.abs(this.#change(other) - this.#change(link)) <= 1.1)
      .flatMap((other) => [[link, other], [other, link]])
      .filter(([before, after]) => groupOf(before.to) === groupOf(after.from));
    return gaps.find(({ from, to, length }) =>
      length <= 3 * link.length &&
      spans.some(([before, after]) => groupOf(from) === groupOf(before.from) && groupOf(to) === groupOf(after.to))
    );
  }

  /** A few pixels more in the size of a small box can hide in the slack of the gaps on both sides of what it holds. */
  #findSlightSizes(): void {
    const { graph } = this, { matches, axis } = graph;
    const reshaped = matches.filter(isReshaped).map(({ source }) => toBox(source));
    const taken = this.edits.length > 0;
    for (const link of this.noise.isInexact ? graph.links : []) {
      const { kind, slack, source } = matches[matchOf(link.from)];
      if (
        !link.isSize || link.from === 0 || kind !== "box" || this.#isOpen(link) ||
        (axis === 1 && link.length > 2 * LOOSE)
      ) continue;
      // Across, it may hug text that is 2% longer.
      if (Math.abs(link.change) <= 1.3 + slack + (axis === 0 ? 0.02 * link.length : 0) || Math.abs(link.change) > 6) {
        continue;
      }
      if (
        taken || reshaped.some((box) => overlaps(box, toBox(source)))
      ) continue;
      const from = Math.round(link.length),
        place = { source: graph.box(link, "source"), target: graph.box(link, "target") };
      this.edits.push({
        edit: { what: "size", subject: kind, axis, from, to: from + Math.round(link.change), places: [place] },
        matches: [matchOf(link.from)],
      });
    }
  }

  #cost(link: Link): number {
    return linkCost(link, this.graph, this.rigid);
  }

  #isOpen({ from, to }: Link): boolean {
    return this.#joined.find(from) !== this.#joined.find(to);
  }

  #join({ from, to }: Link): boolean {
    return this.#joined.join(from, to);
  }

  #slack({ from, to }: Link): number {
    return this.graph.matches[matchOf(from)].slack + this.graph.matches[matchOf(to)].slack;
  }

  /** A link's change, with the noise of its two ends averaged out. */
  #change({ from, to }: Link): number {
    return this.rigid.shift(to) - this.rigid.shift(from);
  }

  /** Whether a link is as good as unchanged, given the edits of the things at its ends. */
  #isGiven(link: Link, leading?: Leading): boolean {
    const { matches, axis } = this.graph,
      ends = [matches[matchOf(link.from)], matches[matchOf(link.to)]],
      { change } = link;
    if (link.isSize && (ends[0].kind === "text" || ends[0].edits.some(({ what }) => what === "picture"))) return true;
    // An icon that is set in a font grows with the text.
    if (
      link.isSize && link.length <= 48 &&
      this.#textRatios.some((ratio) => Math.abs(link.length * (ratio - 1) - change) <= 1.5)
    ) return true;
    if (link.isSize && ends[0].kind === "picture" && axis === 1) {
      const { source, target } = ends[0], wider = (target[2] - target[0]) / (source[2] - source[0]);
      if (Math.abs(link.length * wider - link.length - change) <= 2) return true;
    }
    let allowed = this.#slack(link) +
      (link.isSize ? 0 : give(ends[0], axis, link.length) + give(ends[1], axis, link.length));
    if (leading && !link.isSize && leading.growth * change > 0) {
      for (const { text } of ends) allowed += 0.5 + Math.abs(leading.growth) * (text ? text.em : 6);
    }
    return Math.abs(change) <= allowed;
  }

  /**
   * Whether a link grew to make room for something, or shrank as something left. With `mustBeObject`, a mere patch of
   * pixels does not count: it may be what the move itself uncovered.
   */
  #isPushed(link: Link, intruders: Intruders, mustBeObject: boolean): boolean {
    if (Math.abs(link.change) <= this.#slack(link)) return false;
    const side = link.change > 0 ? "target" : "source", { axis } = this.graph, span = this.graph.box(link, side);
    if (link.isSize && link.from > 1) return false;
    const found = intruders[side].overlapping(axis === 0 ? grow(span, -1, 0) : grow(span, 0, -1))
      .filter(({ edit }) => !mustBeObject || !edit.leftover);
    const size = sum(found, ({ box }) => axis === 0 ? box.width : box.height);
    // It brings its margins along. At the end of something centred, it moves the rest by half of that.
    const isBackwards = Math.abs(this.rigid.shift(link.to)) < Math.abs(this.rigid.shift(link.from)) - 1;
    const [least, most] = isBackwards && isEnd(link.to)
      ? [size / 2 - 1, (size + LOOSE) / 2]
      : [0, size + (isBackwards ? 1 : 2) * LOOSE];
    if (found.length === 0 || Math.abs(link.change) < least || Math.abs(link.change) > most) return false;
    if (4 * Math.abs(link.change) < Math.min(...found.map(({ box }) => axis === 0 ? box.width : box.height))) {
      return false;
    }
    const { edit } = minBy(found, ({ box }) => -box.width * box.height)!, change = Math.round(link.change);
    if (
      edit.what !== "moved" && link.to > 1 && (this.graph.isSharp(link.to ^ 1) || Math.abs(change) <= size) &&
      !edit.shift
    ) {
      edit.shift = { x: axis === 0 ? change : 0, y: axis === 1 ? change : 0 };
      // In the other image it would follow what is before it, and not go with what it pushed.
      const [place] = edit.places, key = axis === 0 ? "x" : "y", moved = Math.round(this.rigid.shift(link.from));
      if (side === "source") place.target = { ...place.target, [key]: place.source[key] + moved };
      else place.source = { ...place.source, [key]: place.target[key] - moved };
    }
    this.#isDisturbed = true;
    if (axis === 0) this.#squeezes.push({ rows: this.graph.breadth(link, "source"), span: Infinity, room: -change });
    return true;
  }

  /** Joins what follows from the edits so far. Returns whether anything did. */
  #joinConsequences(): boolean {
    const { graph } = this, joined = this.#joined;
    this.#open = this.#open.filter((link) => this.#isOpen(link));
    let any = false;
    // What is centred between two things that are placed has gaps to them that change alike.
    const entering = new Map<number, Link[]>();
    for (const link of this.#open) if (!link.isSize) append(entering, joined.find(link.to), link);
    for (const after of this.#open) {
      const isOpposite = (before: Link): boolean =>
        joined.find(before.from) === joined.find(after.to) &&
        Math.abs(this.#change(before) - this.#change(after)) <= 1.1 + this.#slack(after) / 2;
      if (!after.isSize && entering.get(joined.find(after.from))?.some(isOpposite)) any = this.#join(after) || any;
    }
    // So has what is centred on a neighbour whose size changed.
    const middle = (node: number): number => (graph.shift(node & ~1) + graph.shift(node | 1)) / 2;
    const isWhole = (node: number): boolean =>
      joined.find(node & ~1) === joined.find(node | 1) && graph.isSharp(node & ~1) && graph.isSharp(node | 1);
    for (const link of this.#open.length > 0 ? this.across.links : []) {
      const isResized = [link.from, link.to].some((node) =>
        this.rigid.sets.find(node & ~1) !== this.rigid.sets.find(node | 1)
      );
      if (
        isResized && link.from > 1 && link.to > 1 && isWhole(link.from) && isWhole(link.to) &&
        Math.abs(middle(link.from) - middle(link.to)) <= 0.5 + this.#slack(link)
      ) {
        any = this.#join(link) || any;
      }
    }
    if (any) return true;
    // A wide gap can shrink or grow as a side effect. But if a narrow gap beside the same thing changed too, that one is
    // likelier to be the edit, so the thing is left for it to explain.
    const claimed = new Set<number>();
    for (const link of this.#open) {
      if (!this.#isOpen(link)) continue;
      const ends = [joined.find(link.from), joined.find(link.to)].filter((group) => group !== 0);
      const isClaimed = ends.some((group) => claimed.has(group));
      if (this.#isRounding(link, isClaimed) || (this.#isElastic(link) && (link.isSize || !isClaimed))) {
        any = this.#join(link) || any;
      } else if (!link.isSize && link.length <= WIDEST_PADDING) { for (const group of ends) claimed.add(group); }
    }
    return any;
  }

  /** What is pushed by a fraction of a pixel snaps one way or the other. But that must not explain the push away. */
  #isRounding(link: Link, isClaimed: boolean): boolean {
    return (this.#isDisturbed || (this.#hasPush && !isClaimed)) &&
      Math.abs(this.#change(link)) <= (this.#squeezes.length > 0 ? 1.1 : 0.8) + this.#slack(link);
  }

  /** Widths and slack in a row give way when something else there takes up more or less room. */
  #isElastic(link: Link): boolean {
    if (this.graph.axis === 1) {
      // What stands beside a paragraph that wraps anew is centred on it, or stretched with it.
      const isShareOf = (growth: number): boolean =>
        [1, 2].some((shares) => Math.abs(Math.abs(growth) / shares - Math.abs(link.change)) <= 1.5);
      if (this.#rewraps.some(({ source, growth }) => isShareOf(growth) && isNearRows(source, link, this.graph))) {
        return true;
      }
      // When content is pushed down, the empty space under it shrinks first, and its box grows only by the rest.
      const [push, rest] = [this.rigid.shift(link.from), this.rigid.shift(link.to)],
        isFoot = !link.isSize && isEnd(link.to);
      return isFoot && this.#joined.find(link.from) === 0 &&
        Math.max(link.length, link.length + link.change) >= LOOSE && push * rest >= 0 &&
        Math.abs(rest) < Math.abs(push);
    }
    // The empty space after a text cannot explain why its box has another width.
    if (!link.isSize && isEnd(link.to) && this.#joined.find(link.to) !== this.#joined.find(link.to - 1)) return false;
    return this.#isDrift(link) || givesWay(link, this.#change(link), this.#squeezes, this.graph);
  }

  /**
   * Another rasteriser sets a line a little longer or shorter, and the empty space in its row changes by as much. That
   * shifts no whole column, so it must hold in every row along which the two sides of a gap face each other.
   */
  #isDrift(link: Link): boolean {
    const { graph, rigid: { sets } } = this;
    if (!this.noise.isInexact || link.isSize || (link.length < LOOSE && !isEnd(link.to))) return false;
    const isWithinDrift = (gap: Link): boolean => {
      const [top, bottom] = graph.breadth(gap, "source");
      const texts = graph.matches.filter(({ text, source }) => text && source[1] < bottom && top < source[3]);
      const drift = sum(texts, ({ source, target }) => Math.abs(extent(target, 0) - extent(source, 0)));
      return texts.length > 0 && Math.abs(gap.change) <= this.#slack(gap) + drift + 2;
    };
    return isWithinDrift(link) &&
      this.#open.every((other) =>
        sets.find(other.from) !== sets.find(link.from) || sets.find(other.to) !== sets.find(link.to) ||
        isWithinDrift(other)
      );
  }

  /** The two margins of a box's content, if `link` is one and they changed alike. */
  #margins(link: Link): [Link, Link] | undefined {
    const isFirst = isStart(link.from), box = (isFirst ? link.from : link.to) >> 1, { sets } = this.rigid;
    if (
      this.graph.axis !== 0 || link.isSize || (!isFirst && isStart(link.to)) ||
      sets.find(2 * box) !== sets.find(2 * box + 1)
    ) return undefined;
    const others = this.#open.filter((other) =>
      !other.isSize && this.#isOpen(other) && (isFirst ? other.to === 2 * box + 1 : other.from === 2 * box) &&
      Math.abs(this.#change(other) - this.#change(link)) <= 2.5
    );
    const other = minBy(
      others,
      ({ from, to, length }) =>
        Math.abs(length - link.length) + (this.graph.matches[matchOf(isFirst ? from : to)].text ? LOOSE : 0),
    );
    return other && (isFirst ? [link, other] : [other, link]);
  }

  /** Whether a margin has an opposite of the same width, with boxes between them. */
  #isFramed(link: Link): boolean {
    const margins = this.#margins(link);
    return margins !== undefined && Math.abs(margins[0].length - margins[1].length) <= 4 &&
      this.#joined.find(margins[0].to) !== this.#joined.find(margins[1].from) &&
      [margins[0].to, margins[1].from].every((node) => this.graph.matches[matchOf(node)].kind !== "text");
  }

  /** Whether a margin and its opposite are what is left beside boxes of a set width. */
  #isSetWidth(link: Link, least = 0): boolean {
    const margins = this.#margins(link),
      { matches } = this.graph,
      around = matches[(margins?.[0].from ?? 0) >> 1].source;
    const isOfPage = around[2] - around[0] >= 0.6 * matches[0].source[2];
    if (!margins || ((!isOfPage || Math.abs(link.change) <= WIDEST_PADDING_CHANGE) && link.length <= WIDEST_PADDING)) {
      return false;
    }
    return this.#isFramed(link) &&
      this.graph.position(margins[1].from, "source") - this.graph.position(margins[0].to, "source") > least;
  }

  /** Takes an edit as the reason why some links changed. */
  #record(edit: Edit, links: Link[]): void {
    const matches = links.map((link) => matchOf(isEnd(link.to) ? link.from : link.to));
    // One rule sets gaps both in boxes that were given another width and outside them.
    const outer = this.edits.slice(0, this.#outerEdits).find(({ edit: { what, from, to } }) =>
      what === "space" && edit.what === "space" && to! - from! === edit.to! - edit.from!
    );
    if (outer) outer.edit.places.push(...edit.places), outer.matches.push(...matches);
    else this.edits.push({ edit, matches });
    this.#isDisturbed = true;
    for (const link of links) this.#join(link);
  }

  #takeClass(first: Link): void {
    const { graph, noise } = this,
      { axis } = graph,
      tolerance = noise.isInexact ? 1.5 : 1.05,
      margins = this.#margins(first);
    const shortest = ({ length, change }: Link): number => Math.min(length, length + change);
    const dearest = 2 * this.#cost(first) + 24, cheapest = new Map<string, number>();
    const isAlike = (link: Link): boolean =>
      link.isSize === first.isSize && Math.abs(this.#change(link) - this.#change(first)) <= tolerance;
    const links = this.#open.filter((link) => {
      if (
        !this.#isOpen(link) || !isAlike(link) ||
        (this.#cost(link) > dearest && shortest(link) > shortest(first) + 12 && !margins?.includes(link))
      ) {
        return false;
      }
      // Of the links between the same two groups, only the tightest are the edit; the others are its echo.
      const key = `${this.#joined.find(link.from)} ${this.#joined.find(link.to)}`;
      if (!cheapest.has(key)) cheapest.set(key, this.#cost(link));
      return this.#cost(link) <= 1.5 * cheapest.get(key)! + 6;
    });
    const change = Math.round(median(links.map((link) => this.#change(link)))) || Math.sign(first.change);
    const width = margins && this.#isSetWidth(first)
      ? widthEdit(frameBetween(margins, graph, this.rigid), links, this.#open, graph)
      : undefined;
    const edit = width?.edit ?? classEdit(links, change, graph);
    links.push(...width?.sizes ?? []);
    this.#record(edit, links);
    if (axis !== 0) return;
    // A padding shows in many links of one box, and counts once for each side.
    const sides = new Map(links.map((link) => [isStart(link.from) ? link.from : link.to, link]));
    this.#squeezes.push(
      ...width ? [width.squeeze] : [...sides.values()].map((link) => squeezeOf(link, this.#change(link), graph)),
    );
  }
}
