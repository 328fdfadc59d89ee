// Chooses between candidates, in colour and at full size, and decides whether the best is convincing.
import { area, bottomEdge, type Box, fullBox, intersect, rightEdge } from "../image/box.ts";
import { channelGap, luma } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { edges, type Plane, Pyramid } from "./plane.ts";
import { znccAt } from "./zncc.ts";

/** How alike a template and a region of its size are. Each measure is 1 for a perfect fit. */
export interface Fit {
  /** The ZNCC of brightness. */
  brightness: number;
  /** The ZNCC of edges. */
  shape: number;
  /** The same for small tiles that may each slide a little, as content does when padding is off. */
  parts: number;
  /** Falls steeply with the first few strong edges that only one has, as when a single word differs. */
  content: number;
  /** The ZNCC of edges at a level too coarse to read text: an edited label still fits. */
  layout: number;
  /** The share of the outermost pixels that are equal; 0 if those are all one colour, and so prove nothing. */
  frame: number;
  /** How close the colours are. */
  color: number;
}

export const PERFECT: Fit = { brightness: 1, shape: 1, parts: 1, content: 1, layout: 1, frame: 1, color: 1 };

const SAMPLES = 40_000;
/** A colour this far off is simply another colour. */
const OTHER_COLOR = 24;
/** In pixels at half size: a tile, and how far it may slide. */
const TILE = 14, SLIDE = 4;
const TILES = 32;
/** The edge value of a step of about 24 levels. */
const STRONG = 200;

/** The ZNCC of brightness and the closeness of colour, over an even sample of what both have from the top left. */
export function compareColors(a: Image, b: Image): Pick<Fit, "brightness" | "color"> {
  const shared = intersect(fullBox(a), fullBox(b)), [p, q] = [packedPixels(a), packedPixels(b)];
  const step = Math.ceil(Math.sqrt(area(shared) / SAMPLES));
  let count = 0, sumA = 0, sumB = 0, sumAA = 0, sumBB = 0, sumAB = 0, off = 0;
  for (let y = 0; y < shared.height; y += step) {
    for (let x = (y / step) % Math.min(step, shared.width); x < shared.width; x += step, count++) {
      const u = p[y * a.width + x], v = q[y * b.width + x], s = luma(u), t = luma(v);
      sumA += s, sumB += t, sumAA += s * s, sumBB += t * t, sumAB += s * t;
      off += Math.min(OTHER_COLOR, channelGap(u, v));
    }
  }
  const spread = Math.sqrt((sumAA - sumA * sumA / count) * (sumBB - sumB * sumB / count));
  const color = 1 - off / (OTHER_COLOR * count);
  // Flat pictures have no correlation, so their colour stands in for it.
  return { brightness: spread > 1e-3 ? Math.min(1, (sumAB - sumA * sumB / count) / spread) : 2 * color - 1, color };
}

function boxEnergy({ values, width }: Plane, box: Box): number {
  let sum = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let x = box.x; x < rightEdge(box); x++) sum += values[y * width + x];
  }
  return sum;
}

/** The best score of a tile within `reach` of an offset, and that offset. */
function slide(region: Plane, template: Plane, tile: Box, x: number, y: number, reach: number): number[] {
  let best = [-1, 0, 0];
  for (let dy = Math.max(y - reach, -tile.y); dy <= Math.min(y + reach, region.height - bottomEdge(tile)); dy++) {
    for (let dx = Math.max(x - reach, -tile.x); dx <= Math.min(x + reach, region.width - rightEdge(tile)); dx++) {
      const score = znccAt(region, template, dx, dy, tile);
      if (score > best[0]) best = [score, dx, dy];
    }
  }
  return best;
}

/** Of the strong edges in a tile of the template and under it in the region: how many there are, and how many the other lacks. */
function countStrong(region: Plane, template: Plane, tile: Box, dx: number, dy: number): [all: number, lone: number] {
  let all = 0, lone = 0;
  for (let y = tile.y; y < bottomEdge(tile); y++) {
    for (let x = tile.x; x < rightEdge(tile); x++) {
      const p = template.values[y * template.width + x], q = region.values[(y + dy) * region.width + x + dx];
      if (p <= STRONG && q <= STRONG) continue;
      all++;
      lone += +(p < STRONG / 3 || q < STRONG / 3);
    }
  }
  return [all, lone];
}

function contentScore([all, lone]: number[]): number {
  return 1 - Math.min(1, (lone / Math.max(1, all) / 0.2) ** 0.4);
}

function fitOfParts(template: Pyramid, region: Pyramid): Pick<Fit, "parts" | "content"> {
  const half = template.level(1), tiles: { box: Box; energy: number }[] = [];
  // A margin leaves room to slide, and leaves out the frame, which all of a component's siblings have too.
  const inside = { x: SLIDE / 2, y: SLIDE / 2, width: half.width - SLIDE, height: half.height - SLIDE };
  for (let y = inside.y; y < bottomEdge(inside) - 3; y += TILE) {
    for (let x = inside.x; x < rightEdge(inside) - 3; x += TILE) {
      const box = intersect({ x, y, width: TILE, height: TILE }, inside);
      tiles.push({ box, energy: boxEnergy(half, box) });
    }
  }
  const busy = tiles.sort((a, b) => b.energy - a.energy).filter(({ energy }) => energy > tiles[0].energy / 4);
  const strong = [0, 0];
  let total = 0, weight = 0;
  for (let i = 0; i < busy.length; i += Math.max(1, busy.length / TILES)) {
    const { box, energy } = busy[Math.floor(i)];
    const whole = { x: 2 * box.x, y: 2 * box.y, width: 2 * box.width, height: 2 * box.height };
    let best = slide(region.level(0), template.level(0), whole, 0, 0, 0);
    if (best[0] < 0.9) {
      const [, dx, dy] = slide(region.level(1), half, box, 0, 0, SLIDE);
      best = slide(region.level(0), template.level(0), whole, 2 * dx, 2 * dy, 1);
    }
    total += energy * best[0];
    weight += energy;
    countStrong(region.level(0), template.level(0), whole, best[1], best[2]).forEach((count, k) => strong[k] += count);
  }
  // Tiles are a sample and may miss the one word that differs, so they never vouch for all of the content.
  return weight > 0 ? { parts: total / weight, content: 0.8 * contentScore(strong) } : { parts: 0, content: 0 };
}

function fitOfFrame(template: Image, region: Image): number {
  const [p, q] = [packedPixels(template), packedPixels(region)], { width, height } = template, frame: number[] = [];
  for (let x = 0; x < width; x++) frame.push(x, (height - 1) * width + x);
  for (let y = 0; y < height; y++) frame.push(y * width, y * width + width - 1);
  if (frame.every((at) => channelGap(p[at], p[0]) <= 3)) return 0;
  return frame.filter((at) => channelGap(p[at], q[at]) <= 3).length / frame.length;
}

/** Measures a template, given as its pyramid of edges, against a region of its size. */
export function measureFit(template: Pyramid, image: Image): Fit {
  const region = new Pyramid(image, edges);
  const at = (level: number): number => znccAt(region.level(level), template.level(level), 0, 0);
  const shape = at(0);
  const coarse = Math.min(3, Math.max(0, Math.floor(Math.log2(Math.min(image.width, image.height) / 8))));
  const content = contentScore(countStrong(region.level(0), template.level(0), fullBox(template.level(0)), 0, 0));
  const slid = content > 0.6 ? { parts: 0, content: 0 } : fitOfParts(template, region);
  const parts = Math.max(shape, slid.parts);
  return {
    ...compareColors(template.image, image),
    shape,
    parts,
    content: Math.max(content, slid.content),
    layout: at(coarse),
    frame: fitOfFrame(template.image, image),
  };
}

/** Orders fits. Content leads, so that a recoloured component beats a sibling that kept the colour but reads otherwise. */
export function rankFit({ brightness, shape, parts, content, layout, color }: Fit): number {
  return 0.15 * shape + 0.25 * parts + 0.28 * content + 0.12 * layout + 0.17 * color + 0.03 * brightness;
}

/** Whether a fit is the same thing, however edited, and not merely something of its kind. */
export function isConvincing({ brightness, shape, parts, layout, frame, color }: Fit): boolean {
  const sameParts = layout >= 0.5 && parts >= (color >= 0.6 ? 0.72 : 0.82);
  const sameFrame = (layout >= 0.86 && color >= 0.88) || (frame >= 0.85 && layout >= 0.7 && color >= 0.75);
  return shape >= 0.78 || sameParts || sameFrame || (brightness >= 0.9 && color >= 0.7);
}
