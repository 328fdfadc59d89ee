// Coarse to fine: every place is scored at a coarse level, and many of the best are followed down to single pixels.
import { area, fullBox, grow, intersect, type Point, type Size } from "../image/box.ts";
import { HillClimber, type ScoredPlacement } from "./hill_climber.ts";
import type { Plane, Pyramid } from "./plane.ts";
import { correlate } from "./zncc.ts";

const COARSEST = 5;
/** Each level follows as many candidates as fit in this many template samples, and more on a larger page, within two counts. */
const SAMPLES_PER_LEVEL = 150_000;
const MOST_CANDIDATES = 400;
const FINALISTS = 8;
/** At a coarse level the true place can trail the best by this much, from how it falls between the samples. */
const TRAIL = 0.45;
/** At half size a true place keeps at least this share of its score. */
const HALF_SIZE_LOSS = 0.72;
/** With its padding off, only its frame or its content lines up at one time. That matters if nothing fits outright. */
const SPLIT_LOSS = 0.55;

/** The coarsest level at which the template still has a recognisable shape. */
function startLevel({ width, height }: Size): number {
  const isRich = (level: number): boolean => {
    const [columns, rows] = [(width - 1) >> level, (height - 1) >> level];
    return Math.min(columns, rows) >= (level === 1 ? 5 : 4) && columns * rows >= (level === 1 ? 30 : 120);
  };
  let level = 0;
  while (level < COARSEST && isRich(level + 1)) level++;
  return level;
}

function best(candidates: ScoredPlacement[], count: number): ScoredPlacement[] {
  const distinct = new Map(candidates.map((candidate) => [`${candidate.x},${candidate.y}`, candidate]));
  const sorted = [...distinct.values()].sort((a, b) => b.score - a.score || a.y - b.y || a.x - b.x);
  return sorted.slice(0, count).filter(({ score }) => score >= sorted[0].score - TRAIL);
}

/** The highest local maxima of the correlation. */
function peaks(scene: Plane, template: Plane, count: number): ScoredPlacement[] {
  let found: ScoredPlacement[] = [], floor = 0.05;
  correlate(scene, template, ({ x: left, y: top, width, height }, scores) => {
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at++) {
        const score = scores[at];
        if (score <= floor || (x > 0 && scores[at - 1] >= score) || (y > 0 && scores[at - width] >= score)) continue;
        if ((x < width - 1 && scores[at + 1] > score) || (y < height - 1 && scores[at + width] > score)) continue;
        found.push({ x: left + x, y: top + y, score });
      }
    }
    if (found.length < 4 * count) return;
    found = best(found, count);
    floor = found.length === count ? found[count - 1].score : Math.max(floor, found[0].score - TRAIL);
  });
  return best(found, count);
}

function lastPlace(scene: Size, template: Size): Point {
  return { x: scene.width - template.width, y: scene.height - template.height };
}

/** Refines a candidate to the pixel, reading only the part of the scene around it. */
function refine(scene: Pyramid, template: Pyramid, climber: HillClimber, { x, y }: Point): ScoredPlacement {
  const limit = lastPlace(scene.image, template.image);
  const start = { x: Math.min(x, limit.x), y: Math.min(y, limit.y) };
  const window = intersect(grow({ ...fullBox(template.image), ...start }, 3), fullBox(scene.image));
  const from = { x: start.x - window.x, y: start.y - window.y };
  const top = climber.climb(scene.feature(scene.image, window, 0), from, lastPlace(window, template.image));
  return { x: window.x + top.x, y: window.y + top.y, score: top.score };
}

/** The few places where a template fits a scene best, best first. Both are pyramids of one feature, at one scale. */
export function search(scene: Pyramid, template: Pyramid): ScoredPlacement[] {
  // The full-size level comes first, so that the coarser ones are made from it.
  const finest = new HillClimber(template.level(0));
  let level = startLevel(template.image);
  if (area(template.level(level)) === 0) return [];
  const affordable = (at: number): number =>
    Math.min(
      MOST_CANDIDATES,
      Math.max(FINALISTS, Math.floor((SAMPLES_PER_LEVEL + area(scene.image) / 8) / area(template.level(at)))),
    );
  let candidates = peaks(scene.level(level), template.level(level), affordable(Math.max(0, level - 1)));
  const finalists = Math.min(affordable(0), 6 * FINALISTS);
  if (level === 0) return candidates.slice(0, finalists);
  while (--level > 0) {
    const [plane, pattern] = [scene.level(level), template.level(level)],
      limit = lastPlace(plane, pattern),
      climber = new HillClimber(pattern);
    // Each level is four times the work, and sharpens the scores: what trails far behind now will not catch up.
    const worthy = candidates.filter(({ score }) => level > 1 || score >= 0.65 * candidates[0].score);
    candidates = best(
      worthy.map(({ x, y }) => climber.climb(plane, { x: 2 * x, y: 2 * y }, limit)),
      affordable(level - 1),
    );
  }
  const refined: ScoredPlacement[] = [];
  let top = 0;
  for (const { x, y, score } of candidates) {
    if (score < (top >= 0.95 ? HALF_SIZE_LOSS : SPLIT_LOSS) * top) break;
    refined.push(refine(scene, template, finest, { x: 2 * x, y: 2 * y }));
    top = Math.max(top, refined.at(-1)!.score);
  }
  return best(refined, finalists);
}
