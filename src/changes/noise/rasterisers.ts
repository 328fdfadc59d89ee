// Whether two lossless images had their text drawn by different rasterisers. An edit can touch all the text there is, above
// all in a picture of one component, so it is not enough that every line differs: its glyphs must have other shapes.
import { quantile, sum } from "../../collections.ts";
import { area, bottomEdge, type Box, fullBox, grow, intersect, rightEdge } from "../../image/box.ts";
import { luma } from "../../image/color.ts";
import type { Correspondence, Pair } from "../motion/correspondence.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { hasStayed } from "../text/glyphs.ts";

/** The least mean strength of a line's fringes, and the least step at which ink shows on bare ground, in levels. */
const FAINTEST_FRINGE = 4, FAINTEST_SHADOW = 12;
/** A narrower glyph is a stem or a dot, which any rasteriser may draw alike. */
const NARROWEST_GLYPH = 4;

function warmth(rgba: number): number {
  return (rgba & 255) - (rgba >> 16 & 255);
}

/**
 * Subpixel smoothing gives a stroke a warm edge and a cool one. This is the mean warmth of a line's pixels that their
 * luminance does not account for, as it does in any blend of two colours.
 */
function fringesOf({ image: { width }, packed }: Raster, box: Box): number {
  let count = 0, l = 0, w = 0, ll = 0, lw = 0, ww = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let at = y * width + box.x, end = at + box.width; at < end; at++, count++) {
      const level = luma(packed[at]), own = warmth(packed[at]);
      l += level, w += own, ll += level * level, lw += level * own, ww += own * own;
    }
  }
  const unexplained = ww - w * w / count - (lw - l * w / count) ** 2 / Math.max(1, ll - l * l / count);
  return Math.sqrt(Math.max(0, unexplained) / count);
}

function hasFringesInOne(found: Correspondence, { source, target }: Pair): boolean {
  const [less, more] = [
    fringesOf(found.source, source),
    fringesOf(found.target, intersect(target, fullBox(found.target.image))),
  ].sort((a, b) => a - b);
  return more > 2 * less + FAINTEST_FRINGE;
}

/** Whether a line that stayed only gained ink, or only lost it, and on bare ground too: as by a shadow. Hinting moves ink. */
function isShaded({ source, target }: Correspondence, { objects: [{ color }], source: line }: Pair): boolean {
  const box = [source, target].map(({ image }) => fullBox(image)).reduce(intersect, grow(line, 1));
  let net = 0, gross = 0, onGround = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let x = box.x; x < rightEdge(box); x++) {
      const a = source.packed[y * source.image.width + x], b = target.packed[y * target.image.width + x];
      const step = luma(b) - luma(a);
      net += step, gross += Math.abs(step);
      onGround += Number((a === color || b === color) && Math.abs(step) >= FAINTEST_SHADOW);
    }
  }
  return Math.abs(net) > PARAMETERS.oneWayShare * gross && 100 * onGround > area(box);
}

/** Whether a line has the very shapes of its glyphs, though it has another colour, ground, tracking or shadow. */
function keepsShapes(found: Correspondence, pair: Pair): boolean {
  const { objects: [{ spread }], fit, isCopy = false } = pair;
  if (!fit) return isCopy;
  const glyphs = fit.glyphs.filter(({ from, to }) => to - from >= NARROWEST_GLYPH),
    misfits = glyphs.map(({ misfit }) => misfit);
  if (spread > 2) {
    // A line that stayed has the same details behind it, and they excuse nothing.
    const isInPlace = hasStayed({ x: pair.target.x - pair.source.x, y: pair.target.y - pair.source.y });
    return quantile(isInPlace ? glyphs.map(({ leftover }) => leftover) : misfits, 0.5) <
      PARAMETERS.exactMisfitOnTexture;
  }
  // Glyphs that went apart lie otherwise among the pixels, and only some lie as they did.
  const hasSlid = fit.glyphs.some(({ dx }) => dx !== Math.round(fit.glyphs[0].dx));
  return hasSlid
    ? quantile(misfits, 0.2) < PARAMETERS.exactMisfitAfterSliding
    : quantile(misfits, 0.5) < PARAMETERS.exactMisfit || isShaded(found, pair);
}

export function isRedrawn(found: Correspondence): boolean {
  const kept = found.pairs.filter(({ objects: [{ kind, box }], source, target, fit, isCopy }) =>
    kind === "text" && box.width >= 2 * box.height && (fit || isCopy) &&
    Math.abs(target.width - source.width) <= 1 + 0.03 * source.width
  );
  // Any program copies the lettering in a picture, and the details that pass for some. But they are not most of a page's text.
  const isLettering = ({ objects: [{ spread }], isCopy }: Pair): boolean => isCopy === true && spread > 2;
  const areMost = sum(kept, (line) => (isLettering(line) ? 1 : -1) * line.source.width) > 0;
  const lines = kept.filter((line) => areMost || !isLettering(line));
  const lengthOf = (test: (line: Pair) => boolean): number => sum(lines, (line) => test(line) ? line.source.width : 0);
  const all = lengthOf(() => true);
  if (4 * lengthOf((line) => !line.isCopy && hasFringesInOne(found, line)) > all) return true;
  // One rasteriser may draw a line anew that moved across by a fraction, so the lines that stayed have the first say.
  const stayed = lines.filter(({ source, target }) => Math.abs(target.x - source.x) <= 2);
  if (stayed.length >= 4 && stayed.filter(({ isCopy }) => isCopy).length >= 0.8 * stayed.length) return false;
  return 7 * lengthOf(({ isCopy }) => isCopy === true) < all && 2 * lengthOf((line) => keepsShapes(found, line)) < all;
}
