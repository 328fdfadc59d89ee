// What differs between two pictures or two rules.
import { sum } from "../../collections.ts";
import { bottomEdge, type Box, rightEdge, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { lossyGap } from "../noise/ringing.ts";
import { showsSame } from "../noise/texture.ts";
import { lookDistance } from "../pair/look.ts";
import { overlaysOnEither } from "../pair/overlays.ts";
import type { Pairing } from "../pair/pairing.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { inkOf } from "./ink.ts";
import { ALL_SHARP, type Match, NONE_SHARP, shiftEdges, toEdges } from "./match.ts";
import { findRecoloring } from "./recoloring.ts";
import { wholeSpan } from "./strip.ts";
import { inkColor, measureStrokes, strength, toColor, toVector } from "./strokes.ts";

/** A picture that is scaled or cropped anew, or lies on another background, looks no more unlike than this. */
const SAME_PICTURE = 0.06;

function meanColor({ words, image }: Scene, box: Box): number {
  const samples = Array.from(
    { length: 400 },
    (_, i) =>
      toVector(
        words[
          (box.y + Math.floor(box.height * (i + 0.5) / 400)) * image.width + box.x +
          Math.floor(box.width * (i * 153 % 400 + 0.5) / 400)
        ],
      ),
  );
  return toColor([0, 1, 2].map((channel) => sum(samples, (color) => color[channel]) / samples.length));
}

function isNearCorner(patch: Box, box: Box): boolean {
  const reach = Math.min(box.width, box.height) / 4;
  return Math.min(patch.x - box.x, rightEdge(box) - rightEdge(patch)) <= reach &&
    Math.min(patch.y - box.y, bottomEdge(box) - bottomEdge(patch)) <= reach;
}

export function measurePicture(pairing: Pairing, a: SceneObject, b: SceneObject, judge: PatchJudge): Match {
  const { noise } = judge, source = toEdges(a.box), places = [{ source: a.box, target: b.box }];
  const match: Match = {
    kind: "picture",
    source,
    target: toEdges(b.box),
    sharp: ALL_SHARP,
    slack: noise.textSlack,
    objects: [a],
    edits: [],
    isJudged: true,
  };
  const [wider, taller] = [b.box.width - a.box.width, b.box.height - a.box.height],
    [left, top] = [b.box.x - a.box.x, b.box.y - a.box.y];
  // A pale rim may count as a part of it in one image only, so it is tried by its centre and by its corners.
  const shifts = [[left + (wider >> 1), top + (taller >> 1)], [left, top], [left + wider, top + taller], [0, 0]];
  for (
    const [dx, dy] of a.regular && b.regular
      ? shifts
      : [...shifts, ...pairing.likelyShifts(a, "source").slice(0, 2).map(({ x, y }) => [x, y])]
  ) {
    const both = union(b.box, { ...a.box, x: a.box.x + dx, y: a.box.y + dy });
    if (Math.abs(dx - left) > 2 + Math.abs(wider) || Math.abs(dy - top) > 2 + Math.abs(taller)) continue;
    const holes = overlaysOnEither(pairing.target, b.box, pairing.source, a.box, dx, dy);
    if (showsSame(dx === 0 && dy === 0 ? judge : judge.lenient(), both, dx, dy, holes)) {
      return { ...match, target: shiftEdges(source, dx, dy) };
    }
  }
  if (!a.regular || !b.regular) {
    // Its outline is unsure, so only its colours can tell whether it is another, unless it has not moved.
    const [{ x, y }] = pairing.likelyShifts(a, "source"), hasMoved = Math.abs(x) > 1 || Math.abs(y) > 1;
    const isSame = hasMoved && channelGap(meanColor(pairing.source, a.box), meanColor(pairing.target, b.box)) <= 32;
    return { ...match, sharp: NONE_SHARP, edits: isSame ? [] : [{ what: "picture", subject: "picture", places }] };
  }
  const isResized = Math.max(Math.abs(wider), Math.abs(taller)) > (noise.foreign ? 2 : 1), [dx, dy] = shifts[0];
  const isAlike = lookDistance(pairing.source, a, pairing.target, b) <= (isResized ? 2 : 1) * SAME_PICTURE;
  // A picture that covers its box is cropped anew when the box takes another shape, but keeps its colours.
  if (isResized) {
    return isAlike ||
        channelGap(meanColor(pairing.source, a.box), meanColor(pairing.target, b.box)) <= 12 &&
          Math.min(a.box.width, a.box.height) > 48
      ? match
      : { ...match, edits: [{ what: "picture", subject: "picture", places }] };
  }
  const recolored = findRecoloring(judge, b.box, dx, dy),
    isOnOtherColor = channelGap(a.color, b.color) > noise.colorFloor + noise.loss;
  const edits: Edit[] = isOnOtherColor && isAlike
    ? []
    : recolored
    ? [{ what: "color", of: "fill", subject: "picture", ...recolored, weight: 1e3, places }]
    : [{
      what: judge.disagreeing(b.box, dx, dy).every((patch) => isNearCorner(patch, b.box)) && b.box.height > 40
        ? "radius"
        : "picture",
      subject: "picture",
      places,
    }];
  return { ...match, target: shiftEdges(source, left + wider / 2, top + taller / 2), edits };
}

export function measureRule(pairing: Pairing, a: SceneObject, b: SceneObject, judge: PatchJudge): Match {
  const { noise } = judge;
  const [own, other] = [
    measureStrokes(wholeSpan(inkOf(pairing.source, a))),
    measureStrokes(wholeSpan(inkOf(pairing.target, b))),
  ];
  const source = toEdges(a.box),
    target = toEdges(b.box),
    across = a.box.width > a.box.height ? 1 : 0,
    edits: Edit[] = [];
  const [lengthA, lengthB] = [a, b].map(({ box }) => Math.max(box.width, box.height));
  const [depthA, depthB] = [a, b].map(({ box }) => Math.min(box.width, box.height));
  if (Math.abs(depthA - depthB) <= (noise.foreign ? 2 : 0)) {
    const shift = across === 1 ? other.y - own.y : other.x - own.x;
    target[across] = source[across] + shift, target[across + 2] = source[across + 2] + shift;
    // Blur spreads a line over more pixels and keeps its ink, so both are taken to be as thick as the thinner.
    const depth = Math.min(strength(own.total) / own.peak / lengthA, strength(other.total) / other.peak / lengthB);
    const from = inkColor(own, noise.foreign ? strength(own.total) / lengthA / depth : own.peak);
    const to = inkColor(other, noise.foreign ? strength(other.total) / lengthB / depth : other.peak),
      gap = noise.loss > 0 ? lossyGap : channelGap;
    const limit = noise.colorFloor + 1 + gap(own.background, other.background) +
      (noise.foreign ? 3 + 0.25 * gap(from, own.background) : 0);
    // A bar may have several colours, as one that shows progress does.
    const part = depthA > 4 ? findRecoloring(judge, b.box, b.box.x - a.box.x, b.box.y - a.box.y) : undefined;
    if (part && gap(part.from, part.to) > noise.colorFloor + 2) {
      edits.push({
        what: "color",
        of: "fill",
        subject: "rule",
        ...part,
        weight: 1e3,
        places: [{ source: a.box, target: b.box }],
      });
    } else if (gap(from, to) > limit) {
      edits.push({
        what: "color",
        of: depth > 3 ? "fill" : "border",
        subject: "rule",
        from,
        to,
        places: [{ source: a.box, target: b.box }],
      });
    }
  }
  return {
    kind: "rule",
    source,
    target,
    // JPEG fades the ends of a pale line.
    sharp: own.peak > 12 * noise.loss ? ALL_SHARP : [across === 0, across === 1, across === 0, across === 1],
    slack: noise.foreign ? noise.textSlack : noise.edgeSlack,
    objects: [a],
    edits,
    isJudged: false,
  };
}
