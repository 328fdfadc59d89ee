/** Looks for a part of the page's screenshot in the design, near where it should be and at a like size. */

import { areaOf, type Edges, expand, extent, hullOf, middle, scaled, sharedArea, shift } from "../image/edges.ts";
import type { TextCandidate } from "./assign.ts";
import type { Source } from "./measure_texts.ts";
import { climb, type Pattern, type PatternFit, patternOf, placed, type Pose } from "../align/pattern.ts";
import { Scanner } from "../align/scan.ts";

/** About how many points stand for a picture, to find it and to place it. */
const COARSE = 260, FINE = 1600;
/** Correlations: for a picture to be there, and for no better place to be looked for. */
const LEAST = 0.66, CERTAIN = 0.9;
const RATIOS = [1, 1.08, 0.93, 1.17, 0.86, 1.26, 0.79, 1.36, 0.74, 1.47, 0.68, 1.6, 0.62, 0.55];
const FAR_RATIOS = [1.75, 1.9, 2.05, 2.2, 2.4, 2.6, 0.5, 0.45];
/** A larger picture is known by its middle, since a design may crop it otherwise. */
export const LARGEST_ICON = 64;

export interface PictureSearch {
  edges: Edges;
  /** What lies on it in the page. */
  covers: Edges[];
  guesses: Edges[];
  /** How many times the page has it there, as it has the stars of a rating. */
  count: number;
}

/** The places where the whole of `edges` may lie in the design. */
export function findPicture(
  { edges, covers, guesses, count }: PictureSearch,
  design: Source,
  page: Source,
): TextCandidate[] {
  const { scale } = design.canvas, { scanner } = design.reader, [width, height] = [extent(edges, 0), extent(edges, 1)];
  const inShot = (each: Edges): Edges => scaled(shift(each, -page.origin[0], -page.origin[1]), scale),
    own = inShot(edges);
  const isIcon = Math.min(width, height) <= LARGEST_ICON,
    within = isIcon ? expand(own, scale) : expand(own, -0.12 * width * scale, -0.12 * height * scale);
  const origin = { x: middle(own, 0), y: middle(own, 1), size: scale },
    skips = covers.map((cover) => expand(inShot(cover), 2 * scale));
  const patternWith = (points: number): Pattern => {
    const step = Scanner.stepNear(Math.sqrt(areaOf(within) / points));
    return patternOf(page.reader.scanner.picture.bandPass(within, step), within, origin, {
      // The filter carries a cover's edge this far.
      skips: skips.map((skip) => expand(skip, 2 * step)),
    });
  };
  const fine = patternWith(FINE),
    whole = (pose: Pose): Edges => scaled(placed([-width / 2, -height / 2, width / 2, height / 2], pose), 1 / scale);
  const refine = (pose: Pose): PatternFit => {
    const step = Math.max(1, fine.pitch * pose.size),
      patch = scanner.picture.bandPass(expand(placed(fine.edges, pose), 6 * step), step);
    const [fixed, free] = [
      climb(patch, fine, { ...pose, size: Math.abs(pose.size / scale - 1) < 0.06 ? scale : pose.size }, {}, 0.06),
      climb(patch, fine, pose, { size: true }, 0.06),
    ];
    return Math.abs(free.score) > Math.abs(fixed.score) + 0.015 ? free : fixed;
  };
  // An icon may be drawn light on dark in one and dark on light in the other.
  const strength = ({ score }: PatternFit): number => isIcon ? Math.max(score, -score - 0.1) : score;
  const poses = guesses.map((guess): Pose => ({
    x: middle(guess, 0) * scale,
    y: middle(guess, 1) * scale,
    size: scale,
    tracking: 0,
  }));
  const fits = poses.map(refine);
  const cost = (fit: PatternFit): number =>
    -strength(fit) + 0.25 * Math.abs(Math.log(fit.size / scale)) +
    0.04 * Math.log1p(
        Math.min(...poses.map(({ x, y }) => Math.hypot(x - fit.x, y - fit.y))) / scale / Math.min(width, height),
      );
  const coarse = patternWith(COARSE), centres = hullOf(poses.map(({ x, y }) => [x, y, x, y]));
  const near = expand(centres, (120 + width) * scale, (100 + 1.2 * height) * scale),
    band: Edges = [0, near[1], design.canvas.image.width, near[3]];
  for (const [ratios, window] of [[[1], near], [RATIOS, near], [[1], band], [FAR_RATIOS, near]] as const) {
    // Where one of several is expected, any of them may fit.
    if (fits.slice(count > 1 ? poses.length : 0).filter((fit) => strength(fit) >= CERTAIN).length >= count) break;
    const rough = ratios.flatMap((ratio) =>
      scanner.scan(coarse, { size: ratio * scale, tracking: 0 }, window, 8 + 4 * count, { size: ratios.length > 1 })
    );
    const best = rough.filter((fit) => strength(fit) >= LEAST).sort((a, b) => cost(a) - cost(b));
    fits.push(
      ...best.filter((fit, i) =>
        best.slice(0, i).every((other) => sharedArea(whole(fit), whole(other)) < areaOf(whole(fit)) / 2)
      ).slice(0, 2 + 4 * count).map(refine),
    );
  }
  // The fewer its points, the better a picture fits by chance.
  const isExpected = ({ x, y }: PatternFit): boolean =>
    poses.some((pose) => Math.hypot(pose.x - x, pose.y - y) <= Math.min(width, height) * scale);
  return fits.filter((fit) => strength(fit) >= (!isIcon ? LEAST : isExpected(fit) ? LEAST + 0.12 : CERTAIN - 0.03)).map(
    (fit) => ({
      edges: whole(fit),
      // A picture that lies behind others does not compete with them.
      inks: covers.length === 0 ? [whole(fit)] : [],
      evidence: (strength(fit) - 0.55) / 0.4 * (2 + Math.log2(Math.max(8, Math.min(width, height))) / 1.5) -
        3 * Math.abs(Math.log(fit.size / scale)),
    }),
  );
}
