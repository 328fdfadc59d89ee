// Names what happened in regions where nothing large moved.
import { area, bottomEdge, type Box, fullBox, grow, intersect, translate } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { cloneImage, crop, type Image, pixelWords } from "../image/image.ts";
import { distance } from "../pixels/distance.ts";
import { differingSpans } from "../pixels/row_spans.ts";
import { weighNoise } from "./balance.ts";
import { CELL, type Cells, cellsMarked, claimRims, markCells, type Region, regionsOf, sampleOf } from "./cells.ts";
import { isCorner } from "./corners.ts";
import type { Edit } from "./edit.ts";
import { EDIT, Evidence } from "./evidence.ts";
import { mainColor, surroundings } from "./ink.ts";
import { findNudge } from "./nudge.ts";
import { type ColorMap, dominantMap, formOf, growthOf, isSpreadOver, mapTest } from "./recolor.ts";
import { changedPixels, type Edges, hug, type Residue, type Survey, survey } from "./survey.ts";
import { type Tolerance, toleranceFor } from "./tolerance.ts";

/** How many recolourings are peeled off one region to see what lies under them. */
const MAX_DEPTH = 3;
/** After this many regions in a row that were no nudge, the page differs in some other way and none is sought. */
const MAX_FRUITLESS = 16;
/** Large regions are judged by a sample of their cells: this many for the page, shared out within the two bounds. */
const SAMPLED_CELLS = 640, LEAST_SAMPLE = 8, MOST_SAMPLE = 48;

/** Learns from the marks whether the pair is noisy after all, and if so judges its edits again with that in mind. */
export function residueOf(evidence: Evidence, cells: Cells): Residue {
  const { source, target, tolerance } = evidence;
  if (tolerance.quiet && claimRims(cells)) return { evidence, cells, clean: true };
  if (tolerance.quiet) {
    evidence = new Evidence(source, target, toleranceFor({ ...tolerance, smoothed: true }));
    for (const cell of cellsMarked(cells, EDIT)) cells.marks[cell] = evidence.judge(cells.boxOf(cell), 0, 0);
  }
  weighNoise(evidence, cells);
  return { evidence, cells, clean: false };
}

/** Compares two images of one size, with nothing moved. */
export function residueBetween(expected: Image, target: Image, tolerance: Tolerance): Residue {
  const evidence = new Evidence(expected, target, tolerance);
  return residueOf(evidence, markCells(evidence, differingSpans(expected, target)));
}

/** Whether both images draw the same outlines. A border in its box's own colour still shares its outer half. */
function keepsShape({ inner, rim }: Survey): boolean {
  return inner.inBoth + rim.inBoth >= 0.35 * Math.max(inner.inA + rim.inA, inner.inB + rim.inB);
}

/** Whether what one image shows inside the box is still there in the other, as text is when a fill appears behind it. */
function keepsContent({ inner }: Survey): boolean {
  return inner.inBoth >= 24 && inner.inBoth >= 0.7 * Math.min(inner.inA, inner.inB);
}

/** Which image alone has content in the region, if only one does. */
function presence({ inner, rim }: Survey): "added" | "removed" | undefined {
  const onlyIn = (own: keyof Edges, other: keyof Edges): boolean =>
    inner[other] + rim[other] < 0.25 * (inner[own] + rim[own]) ||
    (inner[own] > rim[own] / 4 && inner[other] < 0.1 * inner[own]);
  return onlyIn("energyB", "energyA") ? "added" : onlyIn("energyA", "energyB") ? "removed" : undefined;
}

class Classifier {
  #fruitless = 0;

  constructor(readonly residue: Residue, readonly limit: number, readonly depth: number, readonly sample: number) {}

  classify(region: Region, gaps: Box[]): Edit[] {
    const { evidence, clean } = this.residue;
    const found = survey(region, this.residue, this.sample), { box, pixels } = found;
    const faint = this.#isFaint(pixels) &&
      (found.sampled === 1 || this.#isFaint(changedPixels(region.cells, this.residue, found.cut)));
    const map = dominantMap(found, evidence);
    const isShading = found.smooth && !(map?.solid && map.share > (clean ? 0.5 : 0.2));
    if (!map || isShading) return [{ kind: "changed", box, faint, looksLike: "shading" }];
    const colorIn = (words: Int32Array): number | undefined => mainColor(words, sampleOf(pixels, 200), 0.5);
    const displacing = 2 * gaps.reduce((sum, gap) => sum + area(intersect(gap, box)), 0) > area(box);
    if (displacing) return [{ kind: "added", box, faint, color: colorIn(evidence.b), displacing }];

    const follows = mapTest(map, evidence, clean);
    const probes = sampleOf(pixels, 400), fit = probes.filter(follows).length / probes.length;
    const sameShape = keepsShape(found) || (map.solid && keepsContent(found));
    if (
      sameShape && fit >= (evidence.tolerance.resampled ? 0.78 : 0.9) && isSpreadOver(map, found, evidence) &&
      !growthOf(map, found, evidence)
    ) {
      return this.#recolored(region, found, map, follows);
    }
    const byEdges = presence(found), kind = byEdges && (this.#againstBackground(map, box) ?? byEdges);
    // A small icon that appears is much like a crescent, but for the colours beside it.
    if (isCorner(found, evidence) && (!kind || growthOf(map, found, evidence) === "spread")) {
      return [{ kind: "changed", box, faint, corner: true }];
    }
    if (kind) return [{ kind, box, faint, color: colorIn(kind === "added" ? evidence.b : evidence.a) }];
    const nudge = this.#fruitless < MAX_FRUITLESS ? findNudge(found, evidence, clean) : undefined;
    this.#fruitless = nudge ? 0 : this.#fruitless + 1;
    if (nudge) return nudge.map((edit) => ({ ...edit, faint }));
    if (map.solid && (sameShape || map.share > 0.7) && !growthOf(map, found, evidence)) {
      return this.#recolored(region, found, map, follows);
    }
    return [{ kind: "changed", box, faint }];
  }

  /** A line drawn through text hides more edges than it brings, so the colour around it has the last word. */
  #againstBackground({ from, to, share }: ColorMap, box: Box): "added" | "removed" | undefined {
    const { target } = this.residue.evidence;
    const around = share >= 0.3 ? surroundings(target, grow(box, 0, box.height <= 3 ? 12 : 0)) : undefined;
    return around === from ? "added" : around === to ? "removed" : undefined;
  }

  #isFaint(pixels: number[]): boolean {
    const { a, b } = this.residue.evidence;
    return pixels.every((at) => distance(a[at], b[at]) <= this.limit);
  }

  #recolored(region: Region, found: Survey, map: ColorMap, follows: (at: number) => boolean): Edit[] {
    const { evidence: { a, b }, cells, clean } = this.residue, { from, to } = map;
    const near = channelGap(from, to) / 4;
    const isOwn = (at: number): boolean => channelGap(a[at], from) <= near && channelGap(b[at], to) <= near;
    // Under noise the cells along a fill's edge may not stand out, though its own pixels there are plain to see.
    const reach = clean ? region.cells : cells.within(intersect(grow(region.box, CELL), fullBox(cells.size)));
    const box = (map.solid && hug(reach, cells, isOwn)) || found.box;
    const form = formOf(map, found, box, cells.size.width);
    const edit: Edit = { kind: "recolored", box, from, to, form, faint: distance(from, to) <= this.limit };
    return map.solid && this.depth < MAX_DEPTH ? [edit, ...this.#beneath(region, found, map, follows)] : [edit];
  }

  /** The edits that are left in a region once its recolouring is set aside. */
  #beneath(region: Region, { cut }: Survey, { from, to }: ColorMap, follows: (at: number) => boolean): Edit[] {
    const { evidence: { a, b, target, tolerance }, cells } = this.residue, { width } = target;
    const stray: number[] = [], strayCells: number[] = [];
    for (const cell of region.cells) {
      const box = cells.boxOf(cell), before = stray.length;
      for (let y = box.y; y < bottomEdge(box); y++) {
        for (let at = y * width + box.x, end = at + box.width; at < end; at++) {
          if (a[at] === from && b[at] === to) continue;
          if (channelGap(a[at], b[at]) > Math.min(cut, 16 + tolerance.pixelFloor) && !follows(at)) stray.push(at);
        }
      }
      if (stray.length > before) strayCells.push(cell);
    }
    if (stray.length < 6) return [];
    const frame = intersect(grow(hug(strayCells, cells, () => true)!, 8), fullBox(target));
    const actual = crop(target, frame), expected = cloneImage(actual), words = pixelWords(expected);
    for (const at of stray) {
      words[((at / width | 0) - frame.y) * frame.width + at % width - frame.x] = a[at] === from ? to : a[at];
    }
    return classifyAll(residueBetween(expected, actual, tolerance), this.limit, [], this.depth + 1)
      .map((edit) => ({ ...edit, box: translate(edit.box, frame.x, frame.y) }));
  }
}

/**
 * Classifies every region of a residue. `limit` is the colour distance under which an edit is faint. What lies
 * in `gaps` has no counterpart, and so was added.
 */
export function classifyAll(residue: Residue, limit: number, gaps: Box[] = [], depth: number = 0): Edit[] {
  const marked = cellsMarked(residue.cells, EDIT), inGaps = new Set<number>();
  for (const gap of gaps) {
    for (const cell of residue.cells.within(gap)) if (residue.cells.marks[cell] === EDIT) inGaps.add(cell);
  }
  const [within, without] = [true, false].map((inGap) =>
    regionsOf(residue.cells, marked.filter((cell) => inGaps.has(cell) === inGap))
  );
  const sample = Math.max(
    LEAST_SAMPLE,
    Math.min(MOST_SAMPLE, Math.floor(SAMPLED_CELLS / (within.length + without.length))),
  );
  const classifier = new Classifier(residue, limit, depth, sample);
  return [
    ...within.flatMap((region) => classifier.classify(region, gaps)),
    ...without.flatMap((region) => classifier.classify(region, [])),
  ];
}
