// Finds a thin line of the source in the target, however long it has become, and compares their colours.
import { totalOf } from "../../align/rims.ts";
import { minBy } from "../../collections.ts";
import { bottomEdge, grow, type Point } from "../../image/box.ts";
import { Canvas, colorGap, contrast, medianOf, type Rgb, unpack } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import {
  type Edges,
  expand,
  extent,
  isInsideOut,
  mapEdges,
  middle,
  outward,
  shift,
  toBox,
  toEdges,
} from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import { ALL_SHARP, type Match, NONE_SHARP } from "../match.ts";
import { disagreement } from "../motion/agreement.ts";
import { type Correspondence, isCopy } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { THICKEST } from "../rest/recoloring.ts";
import { PARAMETERS } from "../parameters.ts";
import type { SceneObject } from "../segment/object.ts";
import { hueBeyond } from "./borders.ts";
import { followsBackground, toColor } from "../text/strokes.ts";

/** A line is looked for this far from where its neighbours say, and goes on past gaps this long. */
const REACH = 20, LONGEST_GAP = 10;
/** So far past the straight part of a side, a corner has not yet bent out of sight. */
const BEND = 1;
/** One program blurs a dotted line into a solid one. So many pixels of either have the same ink. */
const DOTS = 6;

interface Section {
  ground: Rgb;
  /** The sum of its pixels' differences from the ground, where their middle is, and the largest. */
  total: Rgb;
  centre: number;
  peak: number;
}

/** Across the middle of a line that may lie at these edges. Each sample is the mean of a `run` of pixels along it. */
function sectionOf(canvas: Canvas, edges: Edges, across: number, isUnderline: boolean, run: number): Section {
  const along = 1 - across, first = Math.round(edges[across]) - 2;
  const sampleAt = (k: number, share: number): number => {
    const start = edges[along] + (extent(edges, along) - run + 1) * share;
    const colors = Array.from({ length: run }, (_, i) => unpack(canvas.on(across, first + k + 0.5, start + i)));
    return toColor(totalOf(colors).map((total) => total / run));
  };
  const colors = Array.from(
    { length: Math.round(extent(edges, across)) + 4 },
    (_, k) => medianOf(Array.from({ length: 9 }, (_, i) => sampleAt(k, 0.1 + 0.1 * i))),
  );
  // An underline, or a line along the rim of the image, has ground on one side only.
  const ground = first < 0 || isUnderline ? colors.at(-1)! : colors[0],
    far = first + colors.length > canvas.size(across) ? ground : colors.at(-1)!;
  const gaps = colors.map((color, k) =>
      first + k < 0 || (isUnderline && k === 0) || first + k >= canvas.size(across)
        ? 0
        : Math.min(colorGap(color, ground), colorGap(color, far))
    ),
    weight = gaps.reduce((a, b) => a + b) || 1;
  const total = [0, 1, 2].map((c) =>
    colors.reduce((total, color, k) => total + (gaps[k] > 0 ? color[c] - ground[c] : 0), 0)
  );
  return {
    ground,
    total,
    centre: first + 0.5 + gaps.reduce((total, gap, k) => total + gap * k, 0) / weight,
    peak: Math.max(...gaps),
  };
}

/** Where a line ends, going one way from a place on it. */
function endOf(
  canvas: Canvas,
  { centre, peak }: Section,
  across: number,
  depth: number,
  from: number,
  way: number,
): number {
  let last = from;
  for (let at = from; Math.abs(at - last) <= LONGEST_GAP && at >= 0 && at < canvas.size(1 - across); at += way) {
    const own = canvas.on(across, centre, at),
      beside = Math.min(
        ...[-1, 1].map((side) => channelGap(own, canvas.on(across, centre + side * (depth / 2 + 2), at))),
      );
    if (beside >= 0.3 * peak) last = at;
  }
  return last;
}

export function matchRule(
  found: Correspondence,
  object: SceneObject,
  noise: NoiseModel,
  copied?: Point,
): Match | undefined {
  const { box } = object,
    source = toEdges(box),
    shifts: Point[] = copied ? [copied] : found.likelyShifts(box, "source", object.parent).slice(0, 3);
  const match = {
    kind: "rule" as const,
    source,
    sharp: ALL_SHARP,
    slack: noise.isInexact ? noise.textSlack : noise.edgeSlack,
    objects: [object],
    edits: [],
  };
  const isFree = (edges: Edges): boolean => !found.occupant(toBox(edges), object);
  // An underline is as long as its words, and says nothing of the layout.
  const words = found.overlapping("source", { ...box, y: box.y - 4, height: 4 }).find(({ objects, source }) =>
    objects[0].kind === "text" && source.width >= 0.5 * box.width
  );
  if (words) {
    match.sharp = NONE_SHARP,
      shifts.unshift({ x: words.target.x - words.source.x, y: bottomEdge(words.target) - bottomEdge(words.source) });
  }
  const same = copied ??
    shifts.find((by) => isCopy(found.source, found.target, grow(box, 3), by) && isFree(shift(source, by.x, by.y)));
  if (same) return { ...match, target: shift(source, same.x, same.y) };
  const across = Number(box.width > box.height),
    along = 1 - across,
    depth = extent(source, across),
    [a, b] = [found.source, found.target].map(({ image }) => new Canvas(image, 1));
  const isUnderline = words !== undefined && across === 1;
  const sectionAt = (canvas: Canvas, edges: Edges): Section =>
    // A section at an end must not reach back into the line.
    sectionOf(canvas, edges, across, isUnderline, noise.isInexact && extent(edges, along) >= 4 * DOTS ? DOTS : 1);
  const own = sectionAt(a, source),
    isThere = (section: Section): boolean => section.peak > Math.max(noise.colorFloor, 0.08 * own.peak);
  const tries = [
    ...shifts,
    ...Array.from({ length: REACH }, (_, i) => (i % 2 ? -1 : 1) * (2 + 2 * (i >> 1))).map((by) => ({
      x: shifts[0].x + by * along,
      y: shifts[0].y + by * across,
    })),
  ];
  const guess = tries.map(({ x, y }) => shift(source, x, y)).find((edges, i) => {
    const section = sectionAt(b, edges);
    return isThere(section) && isFree(edges) && (words || found.overlapping("target", toBox(edges)).length === 0) &&
      (i < shifts.length || colorGap(section.total, own.total) < 0.4 * own.peak * depth);
  });
  if (!guess || !isThere(own)) return undefined;
  const centred = Math.round(sectionAt(b, guess).centre - own.centre + source[across] - guess[across]),
    other = sectionAt(b, shift(guess, centred * along, centred * across));
  const target = mapEdges((side) => {
    const way = side < 2 ? -1 : 1;
    if (side % 2 === across) return source[side] + other.centre - own.centre;
    const end = toBox(
      expand(
        mapEdges((each) => each % 2 === along ? source[side] : source[each]),
        8 * across + 2 * along,
        8 * along + 2 * across,
      ),
    );
    const by = { x: guess[0] - source[0] + centred * along, y: guess[1] - source[1] + centred * across };
    // A progress bar is paler at one end.
    const tip = sectionAt(a, mapEdges((each) => each === (side ^ 2) ? source[side] - 8 * way : source[each])),
      paleness = tip.peak > 2 * noise.levels ? Math.min(1, tip.peak / own.peak) : 1;
    const traced = (canvas: Canvas, section: Section, from: Edges): number =>
      endOf(canvas, { ...section, peak: paleness * section.peak }, across, depth, Math.round(middle(from, along)), way);
    // An end that looks the same where it is expected need not be traced.
    if (
      disagreement(found.source, found.target, end, by, {
        levels: Math.max(noise.colorFloor + noise.loss, 0.4 * paleness * own.peak),
        share: 0,
      }).share < 0.015
    ) return guess[side];
    return source[side] + traced(b, other, guess) - traced(a, own, source);
  });
  if (isInsideOut(target)) return undefined;
  // Blur spreads a line over more pixels and keeps its ink, so both are taken to be as thick as the thinner.
  const thickness = Math.max(
    1,
    Math.round(minBy([own, other].map(({ total, peak }) => colorGap(total, [0, 0, 0]) / peak), (each) => each)!),
  );
  const [from, to, before, after] = [
    ...[own, other].map(({ ground, total }) => ground.map((value, c) => value + total[c] / thickness)),
    own.ground,
    other.ground,
  ]
    .map(toColor);

  const limitAt = (share: number): number =>
    noise.colorFloor + 1 + (noise.isInexact ? 3 + noise.loss + share * channelGap(from, before) : 0);
  // Two programs give a line other amounts of ink, but hardly another hue.
  const hue = hueBeyond(contrast(to, from), contrast(from, before));
  const isRecolored =
    (channelGap(from, to) > limitAt(PARAMETERS.ruleInk) || (noise.isInexact && hue > limitAt(PARAMETERS.ruleHue))) &&
    !followsBackground(from, to, before, after, limitAt(PARAMETERS.ruleHue));
  // One of another length and another colour is another line.
  if (isRecolored && Math.abs(Math.log(extent(target, along) / extent(source, along))) > 0.7) return undefined;
  const edits: Edit[] = [{
    what: "color",
    of: thickness > THICKEST ? "fill" : "border",
    subject: "rule",
    from,
    to,
    backdrops: [before, after],
    places: [{ source: box, target: toBox(target) }],
  }];
  // The side of a box ends where its corner starts to bend, which says nothing of its length.
  const isBent = (side: number): boolean =>
    ([[a, source], [b, target]] as const).some(([canvas, edges]) => {
      const past = edges[side] + outward(side) * BEND;
      const beyond = mapEdges((each) => each % 2 === across ? edges[each] : past + outward(each));
      return sectionAt(canvas, beyond).peak > 0.2 * Math.min(own.peak, other.peak);
    });
  // JPEG fades the ends of a pale line.
  const hasEnd = (side: number): boolean => own.peak > 12 * noise.loss && !isBent(side);
  return {
    ...match,
    target,
    sharp: match.sharp.map((isSharp, side) => isSharp && (side % 2 === across || hasEnd(side))),
    edits: isRecolored ? edits : [],
  };
}
