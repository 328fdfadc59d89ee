// What speaks for an edit and against it: how it was measured, what it lies on, and the other edits that could have
// brought it about. Nothing here tells an edit from its undoing.
import { median, minBy, sum } from "../../collections.ts";
import { area, bottomEdge, type Box, gapBetween, grow, overlapArea, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { extent, sizeChange, toBox } from "../../image/edges.ts";
import { type BoxPair, type Edit, isLength, RESTYLING_KINDS } from "../edit.ts";
import type { Match } from "../match.ts";
import { visibility } from "../merge.ts";
import { type Correspondence, distinctShifts, STILL } from "../motion/correspondence.ts";
import { distanceApart } from "../motion/search.ts";
import type { NoiseModel } from "../noise/model.ts";
import { isTextured } from "../segment/object.ts";
import { residualOf } from "./residual.ts";

export type Evidence = Record<string, number>;

const KINDS = [
  ...["color text", "color fill", "color border", "text-size", "text-weight", "letter-spacing", "font", "line-height"],
  ...["text", "space x", "space y", "size x", "size y", "alignment", "radius", "shadow", "opacity", "gradient"],
  ...["picture", "presence", "moved", "other"],
];

/** The ways in which one edit can bring others about. */
const INFLUENCES: Record<string, (edit: Edit) => boolean> = {
  width: ({ what, axis }) => what === "size" && axis === 0,
  across: ({ what, axis }) => (what === "space" && axis !== 1) || what === "alignment" || what === "moved",
  down: (edit) => (isLength(edit) && edit.axis !== 0) || edit.what === "line-height",
  type: ({ what }) => RESTYLING_KINDS.has(what),
  content: ({ what }) => /^(added|removed|text)$/.test(what),
  paint: ({ what }) => /^(color|opacity|gradient|shadow|radius)$/.test(what),
};

/** An edit is known by so many of its places, and nothing further off than this has a bearing on it. */
const PLACES = 6, FAR = 600;

function kindOf(edit: Edit): string {
  const { what, of, axis } = edit;
  if (what === "added" || what === "removed") return "presence";
  return isLength(edit) ? `${what} ${axis === 0 ? "x" : "y"}` : what === "color" ? `${what} ${of}` : what;
}

function oneHot(names: string[], chosen: unknown, prefix: string): Evidence {
  return Object.fromEntries(names.map((name) => [`${prefix} ${name}`, Number(name === chosen)]));
}

function amountOf({ what, from = 0, to = 0, shift = STILL }: Edit): number {
  return what === "color" ? channelGap(from, to) : Math.abs(to - from) || distanceApart(shift, STILL);
}

function largestPlaces({ places }: Edit): BoxPair[] {
  return places.toSorted((a, b) => area(b.target) - area(a.target)).slice(0, PLACES);
}

/** 1 for none, and 0 for `FAR` or more. */
function nearness(distance: number): number {
  return 1 - Math.log1p(Math.min(FAR, Math.max(0, distance))) / Math.log1p(FAR);
}

function rowsApart(a: Box, b: Box): number {
  return Math.max(a.y - bottomEdge(b), b.y - bottomEdge(a));
}

function meanOver<Item>(items: Item[], value: (item: Item) => number): number {
  return sum(items, value) / (items.length || 1);
}

function mostOver<Item>(items: Item[], value: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, value(item)), 0);
}

function ownEvidence(edit: Edit): Evidence {
  const { what, subject, from = 0, to = 0, places, leftover, between = [], weight = 1 } = edit;
  const [{ source, target }] = largestPlaces(edit), bounds: string[] = between;
  return {
    ...oneHot(KINDS, kindOf(edit), "kind"),
    ...oneHot(["box", "text", "picture", "rule", "page", "content"], subject, "subject"),
    ...Object.fromEntries(
      ["text", "picture", "rule", "edge", "page"].map((
        name,
      ) => [`by ${name}`, sum(bounds, (own) => Number(own === name))]),
    ),
    places: Math.log(places.length),
    width: Math.log1p(Math.min(source.width, target.width)),
    height: Math.log1p(Math.min(source.height, target.height)),
    widthGap: Math.log1p(Math.abs(source.width - target.width)),
    heightGap: Math.log1p(Math.abs(source.height - target.height)),
    wentAcross: Math.log1p(Math.abs(source.x - target.x)),
    wentDown: Math.log1p(Math.abs(source.y - target.y)),
    amount: Math.log1p(amountOf(edit)),
    base: what === "color" ? 0 : Math.log1p(Math.max(0, Math.min(from, to))),
    weight: Math.log1p(Math.max(0, weight)),
    strength: Math.log1p(leftover?.strength ?? 0),
    pushes: Number(edit.shift !== undefined),
    isSummed: Number(edit.isSummed === true),
    isOfGlyphs: Number(edit.isOfGlyphs === true) + Number(edit.isOfOneGlyph === true),
    isAllRound: Number(what === "space" && edit.axis === undefined),
    visibility: Math.log1p(visibility(edit)),
  };
}

/** What the source has at a place, and how the glyphs there fit. */
function groundEvidence(found: Correspondence, { source }: BoxPair): Evidence {
  const near = grow(source, 4),
    objects = found.source.grid.overlapping(near),
    pairs = found.overlapping("source", near);
  const shareOf = (boxes: { box: Box }[]): number =>
    Math.min(1, sum(boxes, ({ box }) => overlapArea(box, near)) / area(near));
  const texts = objects.filter(({ kind }) => kind === "text"), shifts = found.neighbourShifts(source, "source");
  const misfits = pairs.flatMap(({ fit }) => fit?.glyphs.map(({ misfit }) => Math.min(1, misfit)) ?? []);
  const words = pairs.flatMap(({ words = [] }) => words);
  return {
    onPicture: shareOf(objects.filter(({ kind }) => kind === "picture")),
    onTexture: shareOf(objects.filter(isTextured)),
    onRagged: shareOf(objects.filter((object) => isTextured(object) && !object.regular)),
    onText: shareOf(texts),
    painted: meanOver(texts, ({ paint }) => Number(paint !== undefined)),
    textSpread: meanOver(texts, ({ spread }) => Number(spread > 2)),
    textLength: Math.log1p(mostOver(texts, ({ box }) => box.width / box.height)),
    lost: meanOver(texts, (line) => Number(!found.of(line))),
    copied: meanOver(pairs, ({ isCopy }) => Number(isCopy === true)),
    scraps: Math.log1p(found.source.grid.overlapping(grow(source, 32)).filter(({ box }) => area(box) < 200).length),
    glyphs: Math.log1p(misfits.length),
    usualMisfit: median([0, ...misfits]),
    worstMisfit: mostOver(misfits, Number),
    words: Math.log1p(words.length),
    mismatch: meanOver(words, ({ mismatch }) => Math.min(3, mismatch)),
    seam: Math.log1p(mostOver(shifts, (shift) => distanceApart(shift, shifts[0]))),
    atRim: Number(source.x <= 2 || source.y <= 2 || bottomEdge(source) >= found.source.image.height - 2),
  };
}

/** How many things went as far as a length changed, and how well those beside it are known. */
function layoutEvidence(edit: Edit, matches: Match[], { source, target }: Correspondence): Evidence {
  const axis = edit.axis ?? 1, amount = amountOf(edit), [place] = largestPlaces(edit);
  const shiftOf = (match: Match, side: number = axis): number => Math.abs(match.target[side] - match.source[side]);
  const moved = matches.filter((match) => shiftOf(match) > 1.5);
  const along = moved.filter((match) => [0.5, 1, 2].some((times) => Math.abs(shiftOf(match) - times * amount) <= 1));
  const beside = matches.filter(({ source: edges }) => {
    const box = toBox(edges);
    return gapBetween(box, place.source) <= 3 && overlapArea(grow(box, -4), grow(place.source, 3)) < area(place.source);
  });
  const nearest = (some: Match[]): number =>
    mostOver(some, ({ target }) => nearness(rowsApart(toBox(target), place.target)));
  const growth = Math.abs(target.image.height - source.image.height);
  return {
    moved: moved.length / (matches.length || 1),
    along: Math.log1p(along.length),
    alongText: Math.log1p(sum(along, ({ text, source }) => text ? extent(source, 0) / 100 : 0)),
    alongShare: along.length / (moved.length || 1),
    growth: Math.log1p(growth),
    isGrowth: Number(amount > 0 && [1, edit.places.length].some((times) => Math.abs(growth - times * amount) <= 1)),
    beside: Math.log1p(beside.length),
    smallestBeside: Math.log1p(area(toBox(minBy(beside, ({ source }) => area(toBox(source)))?.source ?? [0, 0, 0, 0]))),
    texturedBeside: meanOver(beside, ({ objects: [own] }) => Number(own.spread > 2 || own.kind === "picture")),
    sharpBeside: meanOver(beside, ({ sharp }) => sharp.filter(Boolean).length / 4),
    editedBeside: meanOver(beside, ({ edits }) => Number(edits.length > 0)),
    rewrapped: nearest(matches.filter(({ wrapsAnew }) => wrapsAnew)),
    resized: nearest(matches.filter(({ kind, source, target }) => kind === "box" && sizeChange(source, target) > 3)),
    scaled: nearest(matches.filter(({ kind, source, target }) => kind === "picture" && sizeChange(source, target) > 3)),
  };
}

/** `edits` are in the order in which they were found, which for those of the layout is the likeliest first. */
function rivalEvidence(edit: Edit, edits: Edit[], placesOf: Map<Edit, BoxPair[]>): Evidence {
  const others = edits.filter((other) => other !== edit), own = placesOf.get(edit)!, amount = amountOf(edit);
  const boxOf = ({ source, target }: BoxPair): Box => union(source, target);
  const nearest = (some: Edit[], measure: (a: Box, b: Box) => number): number =>
    meanOver(
      own,
      (place) =>
        mostOver(some, (other) => mostOver(placesOf.get(other)!, (each) => measure(boxOf(place), boxOf(each)))),
    );
  const akin = others.filter((other) => isLength(edit) ? isLength(other) : other.what === edit.what);
  const evidence: Evidence = {
    others: Math.log1p(others.length),
    akin: Math.log1p(akin.length),
    earlier: Math.log1p(akin.filter((other) => edits.indexOf(other) < edits.indexOf(edit)).length),
    plainer: Math.log1p(others.filter((other) => visibility(other) > visibility(edit)).length),
    plainest: Math.log1p(mostOver(others, visibility)),
    akinPlaces: Math.log1p(mostOver(akin, ({ places }) => places.length)),
    akinAmount: Math.log1p(mostOver(akin, amountOf)),
    isShare: Number(
      akin.some((other) => [1, 2, 3, 4].some((parts) => Math.abs(amountOf(other) / parts - amount) <= 1)),
    ),
    akinNear: nearest(akin, (a, b) => nearness(gapBetween(a, b))),
    covered: nearest(others, (a, b) => overlapArea(a, b) / (area(a) || 1)),
    covering: nearest(others, (a, b) => overlapArea(a, b) / (area(b) || 1)),
  };
  for (const [name, hasInfluence] of Object.entries(INFLUENCES)) {
    const some = others.filter(hasInfluence);
    evidence[`${name} near`] = nearest(some, (a, b) => nearness(gapBetween(a, b)));
    evidence[`${name} in rows`] = nearest(some, (a, b) => nearness(rowsApart(a, b)));
    evidence[`${name} plainest`] = Math.log1p(mostOver(some, visibility));
  }
  return evidence;
}

function pixelEvidence(edit: Edit, found: Correspondence): Evidence {
  const [place] = largestPlaces(edit), { source, target } = edit.places.length === 1 && edit.leftover || place;
  const own = { x: target.x - source.x, y: target.y - source.y };
  const box = place.core ? { ...place.core, x: place.core.x - own.x, y: place.core.y - own.y } : source;
  // What a length or a move says is that things are not where they were.
  const isOfPlace = isLength(edit) || edit.what === "moved" || edit.what === "alignment";
  return residualOf(found, box, isOfPlace ? [STILL] : distinctShifts([own, found.likelyShifts(box)[0], STILL]));
}

/** The evidence for each of some merged edits. */
export function gatherEvidence(edits: Edit[], found: Correspondence, matches: Match[], noise: NoiseModel): Evidence[] {
  const placesOf = new Map(edits.map((edit) => [edit, largestPlaces(edit)]));
  return edits.map((edit) => ({
    isInexact: Number(noise.isInexact),
    loss: Math.log1p(Math.min(12, noise.loss)),
    ...ownEvidence(edit),
    ...groundEvidence(found, placesOf.get(edit)![0]),
    ...layoutEvidence(edit, matches, found),
    ...rivalEvidence(edit, edits, placesOf),
    ...pixelEvidence(edit, found),
  }));
}
