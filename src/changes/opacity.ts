// A faded element keeps one share of every contrast in it. So edits that all kept the same share are one opacity.
import { median, quantile, sum } from "../collections.ts";
import { area, type Box, contains, fullBox, gapBetween, grow, intersect, type Point } from "../image/box.ts";
import { colorGap, contrast, dot, hueOf, type Rgb, unpack } from "../image/canvas.ts";
import { channelGap, luma, medianColor } from "../image/color.ts";
import type { BoxPair, Edit } from "./edit.ts";
import type { Correspondence } from "./motion/correspondence.ts";
import type { NoiseModel } from "./noise/model.ts";
import { Difference } from "./rest/difference.ts";
import { colorsAround } from "./segment/ground.ts";
import { toColor } from "./text/strokes.ts";

/** The least and the most of its contrast that a faded thing keeps. */
const FAINTEST = 0.08, STRONGEST = 0.9;
/** Two shares are one if their logarithms differ by less than this. */
const ALIKE = 0.2;
/** An edge is a step of so many levels, and so many tell a share. */
const STEEP = 64, FEWEST_EDGES = 40;
const MOST_SAMPLES = 1000;
/** Neighbouring pixels that are this alike are at no edge. */
const CALM = 8;

/** The factor that takes some differences of colour to others, if one does to within `limit`. Over 1 if they grew. */
function commonShare(from: Rgb[], to: Rgb[], limit: number): number | undefined {
  const total = (a: Rgb[], b: Rgb[]): number => sum(a.keys(), (i) => dot(a[i], b[i]));
  const [strong, weak] = total(from, from) > total(to, to) ? [from, to] : [to, from];
  const share = total(strong, weak) / total(strong, strong);
  const misses = weak.map((color, i) => colorGap(color, strong[i].map((value) => share * value)));
  const isFade = share >= FAINTEST && share <= STRONGEST && quantile(misses, 0.85) <= limit;
  return isFade ? strong === from ? share : 1 / share : undefined;
}

/** A pixel that differs, with its colour in each image. */
interface Sample {
  at: Point;
  from: number;
  to: number;
}

/** The colour that is left as it is by a fade that takes one colour to another, if there is such a colour. */
function colorKept(before: Rgb, after: Rgb, share: number): number | undefined {
  const fixed = after.map((value, c) => (value - share * before[c]) / (1 - share));
  return fixed.every((value) => value > -CALM && value < 255 + CALM)
    ? toColor(fixed.map((value) => Math.max(0, Math.min(255, value))))
    : undefined;
}

/** A picture can hide its ground in both images, but all its colours move towards it. */
function fixedColor(samples: Sample[]): number | undefined {
  const byLuma = samples.toSorted((a, b) => luma(a.from) - luma(b.from)), third = Math.floor(samples.length / 3);
  const meanOf = (some: Sample[], key: "from" | "to"): Rgb =>
    [0, 1, 2].map((c) => sum(some, (sample) => unpack(sample[key])[c]) / some.length);
  const [from, to] = (["from", "to"] as const).map((key) => {
    const dark = meanOf(byLuma.slice(0, third), key);
    return meanOf(byLuma.slice(-third), key).map((value, c) => value - dark[c]);
  });
  return colorKept(meanOf(samples, "from"), meanOf(samples, "to"), dot(from, to) / dot(from, from));
}

/** The share that all that differs in a place has kept of its contrast with what is behind it. */
function groundShare(found: Correspondence, { what, places: [place] }: Edit, noise: NoiseModel): number | undefined {
  const difference = new Difference(found, place, noise, 0), { points } = difference, { source } = found;
  if (points.length < FEWEST_EDGES) return undefined;
  const step = Math.ceil(points.length / MOST_SAMPLES);
  const samples = points.filter((_, i) => i % step === 0).map((at) => ({
    at,
    from: difference.pixel("source", at.x, at.y),
    to: difference.pixel("target", at.x, at.y),
  }));
  const seen = medianColor(colorsAround(source, intersect(grow(place.source, 2), fullBox(source.image))));
  const share = shareAgainst(difference, samples, seen);
  // See-through text stays as it is over any fill, so it would pass for the ground of one.
  if (share !== undefined || what === "color" || points.length < MOST_SAMPLES) return share;
  const hidden = fixedColor(samples);
  return hidden === undefined ? undefined : shareAgainst(difference, samples, hidden);
}

/** Undefined unless two colours or more bear it out. */
function shareAgainst(difference: Difference, samples: Sample[], ground: number): number | undefined {
  const { noise } = difference;
  const [from, to] = (["from", "to"] as const).map((key) => samples.map((sample) => contrast(sample[key], ground)));
  const ratios = from.map((own, i) => dot(own, to[i]) / (dot(own, own) || 1)), share = median(ratios);
  const misses = from.map((own, i) => colorGap(own.map((value) => share * value), to[i]) / Math.max(1, share));
  const kept = [...from.keys()].filter((i) => misses[i] <= noise.levels + 1), least = Math.min(share, 1 / share);
  if (kept.length < 0.7 * from.length || least < FAINTEST || least > STRONGEST) return undefined;
  // Each of these would have stayed as it was if only the main colour had been given another value.
  const main = [0, 1, 2].map((c) => median(kept.map((i) => from[i][c])));
  const isAnother = (i: number): boolean => {
    const { at: { x, y }, from: own } = samples[i];
    const isSolid = [[1, 0], [-1, 0], [0, 1], [0, -1]]
      .every(([u, v]) => channelGap(own, difference.pixel("source", x + u, y + v)) <= CALM);
    // At an edge, the main colour is blended with the ground.
    const cover = isSolid ? 1 : dot(from[i], main) / (dot(main, main) || 1);
    const doubt = isSolid ? 2 + noise.colorFloor + 2 * misses[i] : 8 + 2 * noise.levels;
    const apart = colorGap(from[i], main.map((value) => value * cover));
    // It must still show in the fainter image, or one fill could have taken the place of both.
    return apart * (1 - least) > doubt && apart * Math.min(1, share) > noise.colorFloor + 1;
  };
  return kept.filter(isAnother).length >= 0.02 * kept.length + 2 ? share : undefined;
}

/** The share that the steps at the edges within a place have kept, if the colours on both sides of them changed. */
function edgeShare(found: Correspondence, place: BoxPair, noise: NoiseModel): number | undefined {
  const difference = new Difference(found, place, noise, -3);
  const edges = difference.points.filter(({ x, y }) => difference.differs(x + 2, y)).map(({ x, y }) =>
    (["source", "target"] as const).map((side) =>
      contrast(difference.pixel(side, x, y), difference.pixel(side, x + 2, y))
    )
  );
  // The image that has the thing more solid has the fewer edges of what is behind it.
  const [share] = [0, 1].flatMap((solid) => {
    const steep = edges.filter((steps) => colorGap(steps[solid], [0, 0, 0]) >= STEEP);
    const share = steep.length >= FEWEST_EDGES &&
      commonShare(steep.map(([from]) => from), steep.map(([, to]) => to), 0.25 * STEEP);
    return share && share < 1 === (solid === 0) ? share : [];
  });
  return share;
}

/** By how many levels the ground behind an edit may be off the colour that stands for it. */
function groundSlack(found: Correspondence, { places: [{ source }] }: Edit): number {
  return found.source.grid.overlapping(source).some(({ paint }) => paint !== undefined) ? 3 * CALM : 0;
}

function colorShare(found: Correspondence, edit: Edit, noise: NoiseModel): number | undefined {
  const { what, of, from, to, backdrops } = edit;
  if (what !== "color" || !backdrops || channelGap(from!, backdrops[0]) < 24) return undefined;
  const limit = noise.colorFloor + 1 + (of === "fill" ? 0 : 3 + 3 * noise.loss + (noise.isInexact ? 6 : 0));
  return commonShare([contrast(from!, backdrops[0])], [contrast(to!, backdrops[1])], limit + groundSlack(found, edit));
}

/** A band from rim to rim shows no ground, only its neighbours. But two fills that touch, and kept a share of their contrast, say what it is. */
function withHiddenGround(edits: Edit[], noise: NoiseModel): Edit[] {
  const fills = edits.filter(({ of, subject }) => of === "fill" && subject === "box");
  const [first] = fills, boxOf = ({ places: [{ target }] }: Edit): Box => target;
  const second = fills.find((other) =>
    channelGap(other.from!, first.from!) >= STEEP / 2 && gapBetween(boxOf(first), boxOf(other)) <= 2
  );
  const share = second &&
    commonShare([contrast(first.from!, second.from!)], [contrast(first.to!, second.to!)], noise.colorFloor + 1);
  const ground = share && colorKept(unpack(first.from!), unpack(first.to!), share);
  return ground ? edits.map((edit) => fills.includes(edit) ? { ...edit, backdrops: [ground, ground] } : edit) : edits;
}

export function withOpacity(told: Edit[], found: Correspondence, noise: NoiseModel): Edit[] {
  const edits = withHiddenGround(told, noise);
  const faded = edits.flatMap((edit) => {
    const { what, places: [place] } = edit, ofColor = colorShare(found, edit, noise);
    const ofPicture = (what === "gradient" || what === "picture" ? edgeShare(found, place, noise) : undefined) ??
      (/color|picture|gradient|other|added|removed/.test(what) ? groundShare(found, edit, noise) : undefined);
    const share = ofPicture ?? ofColor;
    // Blur and hinting alter a contrast too.
    return share && Math.abs(Math.log(share)) > (noise.isInexact ? 0.2 : 0)
      ? { edit, share, isMotley: ofPicture !== undefined, box: edit.places[0].target }
      : [];
  }).sort((a, b) => area(b.box) - area(a.box));
  const alike = faded.filter(({ share }) => Math.abs(Math.log(share / faded[0].share)) <= ALIKE);
  // Whatever lies behind a button, the contrast of its label fades as the button does.
  const groundsOf = ({ of, backdrops, from, places }: Edit): Edit[] =>
    of === "text" && backdrops && hueOf(contrast(from!, backdrops[0])) > 48 && channelGap(...backdrops) > 24
      ? edits.filter((other) =>
        (other.of === "fill" || other.what === "gradient") && contains(other.places[0].target, places[0].target)
      )
      : [];
  const grounds = new Set(alike.flatMap(({ edit }) => groundsOf(edit)));
  // One colour alone may as well have been given another value.
  const isShown = grounds.size > 0 ||
    alike.some(({ edit, isMotley }) =>
      isMotley || channelGap(edit.from!, alike[0].edit.from ?? edit.from!) > 24 + 8 * noise.loss
    );
  if (!isShown) return edits;
  const share = median(alike.map(({ share }) => share));
  // A pale fill has too little contrast to tell a share, but enough to bear one out.
  const isBorneOut = (edit: Edit): boolean => {
    const { what, from, to, backdrops } = edit;
    return what === "color" && backdrops !== undefined &&
      colorGap(contrast(from!, backdrops[0]).map((value) => share * value), contrast(to!, backdrops[1])) <=
        noise.colorFloor + 1 + groundSlack(found, edit);
  };
  const members = edits.filter((edit) =>
    grounds.has(edit) || isBorneOut(edit) || alike.some((each) => each.edit === edit)
  )
    .map((edit) => ({ edit, box: edit.places[0].target })).sort((a, b) => area(b.box) - area(a.box));
  const outermost = members.filter(({ box }, i) =>
    !members.slice(0, i).some((outer) => contains(grow(outer.box, 3), box))
  );
  const isAbsorbed = (edit: Edit): boolean =>
    members.some((each) => each.edit === edit) ||
    (edit.leftover !== undefined || /color|shadow|gradient/.test(edit.what)) &&
      outermost.some(({ box }) => contains(grow(box, 16), edit.places[0].target)) ||
    // A faded picture is cut into other pieces, though each of its pixels is where it was.
    edit.subject !== "text" &&
      edit.places.every(({ target }) => alike.some(({ box, isMotley }) => isMotley && contains(grow(box, 2), target)));
  return [...edits.filter((edit) => !isAbsorbed(edit)), {
    what: "opacity",
    subject: "box",
    from: Math.min(1, 1 / share),
    to: Math.min(1, share),
    places: outermost.map(({ edit }) => edit.places[0]),
  }];
}
