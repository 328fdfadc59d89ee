// Decides how two images of different sizes relate, by trying each scale and each way of laying one on the other.
import { area, fullBox, intersect, type Point, scaleBox, type Size, translate } from "../image/box.ts";
import { type Image, readOnlyCrop } from "../image/image.ts";
import { reducedSize, resample } from "../image/resample.ts";
import { threeDecimals } from "../pixels/cluster.ts";
import { compareColors, isConvincing } from "./fit.ts";
import { fitsIn, locate, type Location, PreparedImage } from "./locate.ts";
import { type Overlay, type Place, type Placement, type View, wholeView } from "./overlay.ts";
import { endsAlike, isPageLike, sharedEdges } from "./page.ts";

export interface Hints {
  mode: "auto" | "locate" | "page";
  /** Template pixels per scene pixel. */
  scale?: number;
  near?: Point;
  /** Keep the tops of two versions of a page together. */
  fromTop?: boolean;
}

type Role = Placement["templateImage"];
type ImagePair = Record<Role, PreparedImage>;

/** One way of relating the two, and how well it works. Its overlay is only built if it wins. */
interface Hypothesis {
  rank: number;
  convincing: boolean;
  /** So good that no other scale need be tried. */
  certain: boolean;
  /** The two are taken for one page, and have one width at this scale. That is seldom chance, however unlike they look. */
  isAsWide?: boolean;
  /** They are as wide, and have most edges in common. No search for a component would do better. */
  isSamePage?: boolean;
  /** For a component, where it was found. */
  corner?: Point;
  overlay: () => Overlay;
}

/** Source pixels per target pixel, likeliest first. */
const RATIOS = [1, 2, 1 / 2, 3, 1 / 3, 1.5, 1 / 1.5];
/** A template smaller than this, at the coarser scale, fits too much to tell its scale by. */
const LEAST_SIDE = 8;
/** Another scale has to fit this much better than the images' own. */
const SCALE_HANDICAP = 0.03;
/** A place this close in rank to the best makes it ambiguous; with `near`, one this close may be preferred to it. */
const NEARLY = 0.03, ALIKE = 0.45;
/** With this share of their edges in common, two images are one page. */
const SAME_PAGE = 0.35, SURELY_SAME_PAGE = 0.7;
/** An image with less than this share of the other's area is a component, wherever it lies. */
const LEAST_PAGE_SHARE = 0.25;
const LEAST_PAGE_WIDTH = 320;

const OTHER: Record<Role, Role> = { source: "target", target: "source" };

function znccConfidence(zncc: number): number {
  return threeDecimals((zncc + 1) / 2);
}

function toPlace({ x, y, fit }: Location): Place {
  return { x, y, confidence: znccConfidence(fit.brightness) };
}

/** Both images whole at the coarser scale, with their tops together, or their bottoms if most of the page moved. */
function pageHypothesis(pair: ImagePair, ratio: number, templateImage: Role, fromTop: boolean = false): Hypothesis {
  const makeView = (own: Image, other: Image, step: number): View => {
    const size = reducedSize(own, step);
    // A side that is only a rounding away from the other image's is the same side.
    for (const side of ["width", "height"] as const) {
      if (step > 1 && Math.abs(size[side] - other[side]) <= 1) size[side] = other[side];
    }
    return { ...wholeView(resample(own, step, size)), step };
  };
  const source = makeView(pair.source.image, pair.target.image, Math.max(1, ratio));
  const target = makeView(pair.target.image, pair.source.image, Math.max(1, 1 / ratio));
  const sameSize = source.image.width === target.image.width && source.image.height === target.image.height;
  const taller = target.image.height - source.image.height;
  // A see-through mock is filled from the page at the same place, so it stays at the top.
  const fromBottom = !fromTop && pair.source.opaque && source.image.width === target.image.width &&
    endsAlike(source.image, target.image);
  const skipped = { source: fromBottom ? Math.max(0, -taller) : 0, target: fromBottom ? Math.max(0, taller) : 0 };
  const below = ({ image }: View, rows: number): Image =>
    readOnlyCrop(image, { ...fullBox(image), y: rows, height: image.height - rows });
  const { brightness } = compareColors(below(source, skipped.source), below(target, skipped.target));
  const scene = OTHER[templateImage];
  const edges = sharedEdges(source.image, target.image), shared = edges ?? 1;
  const placement: Placement = {
    x: 0,
    y: Math.round((skipped[scene] - skipped[templateImage]) * { source, target }[scene].step),
    confidence: znccConfidence(brightness),
    strategy: sameSize ? "scale" : "page",
    templateImage,
    scale: templateImage === "source" ? ratio : 1 / ratio,
  };
  // Text drawn at another scale keeps few of its exact edges, but its brightness still correlates.
  const convincing = shared >= SAME_PAGE || (ratio !== 1 && brightness >= 0.6);
  const isAsWide = source.image.width === target.image.width && source.image.width >= LEAST_PAGE_WIDTH;
  return {
    rank: 0.5 + Math.max(shared, brightness) / 2,
    convincing,
    isAsWide,
    isSamePage: isAsWide && (edges ?? 0) >= SURELY_SAME_PAGE,
    certain: ratio === 1 ? convincing : sameSize && brightness >= 0.9,
    overlay: () => ({ source, target, placement, found: true, ...fromBottom && { skipped } }),
  };
}

/** The template and the part of the scene under it, at the coarser scale, without what hangs over the scene's edge. */
function viewsAt(template: Image, scene: Image, place: Point, scale: number): [template: View, scene: View] {
  const covered = intersect({ ...place, ...reducedSize(template, scale) }, fullBox(scene));
  const within = scaleBox(translate(covered, -place.x, -place.y), scale);
  const used = intersect(
    area(covered) === area(reducedSize(template, scale)) ? fullBox(template) : within,
    fullBox(template),
  );
  const size = scale >= 1 ? covered : used;
  const makeView = (image: Image, box: typeof used, step: number): View => ({
    image: resample(readOnlyCrop(image, box), step, size),
    origin: { x: box.x, y: box.y },
    step,
  });
  return [makeView(template, used, Math.max(1, scale)), makeView(scene, covered, Math.max(1, 1 / scale))];
}

/** Either its parts are all there or, as when JPEG has blurred them, it is the same picture in brightness and colour. */
function isCertain({ rank, fit: { parts, brightness, layout, color } }: Location): boolean {
  return (parts >= 0.88 && rank >= 0.7) || (parts >= 0.7 && brightness >= 0.95 && layout >= 0.85 && color >= 0.85);
}

function componentHypothesis(pair: ImagePair, templateImage: Role, scale: number, near?: Point): Hypothesis {
  const [template, scene] = [pair[templateImage], pair[OTHER[templateImage]]];
  const matches = locate(template, scene, scale, near), size = reducedSize(template.image, scale);
  let [chosen] = matches;
  if (near && chosen) {
    // The point may be the component's corner or anywhere on it.
    const away = ({ x, y }: Point): number =>
      Math.hypot(
        Math.max(0, x - near.x, near.x - x - size.width + 1),
        Math.max(0, y - near.y, near.y - y - size.height + 1),
      );
    const alike = matches.filter(({ rank, fit }) => rank >= matches[0].rank - ALIKE && isConvincing(fit));
    chosen = alike.reduce((nearest, match) => away(match) < away(nearest) - 2 ? match : nearest, chosen);
  }
  const isElsewhere = ({ x, y }: Point): boolean =>
    Math.abs(x - chosen.x) > Math.min(12, size.width / 2) || Math.abs(y - chosen.y) > Math.min(12, size.height / 2);
  const second = matches.find((match) => isElsewhere(match) && match.rank >= chosen.rank - NEARLY);
  const convincing = chosen !== undefined && isConvincing(chosen.fit);
  const overlay = (): Overlay => {
    const place = chosen ? toPlace(chosen) : { x: 0, y: 0, confidence: znccConfidence(0) };
    const [own, under] = viewsAt(template.image, scene.image, place, scale);
    const placement: Placement = { ...place, strategy: "locate", templateImage, scale };
    if (second && convincing) placement.runnerUp = toPlace(second);
    const [source, target] = templateImage === "source" ? [own, under] : [under, own];
    return { source, target, placement, found: convincing };
  };
  const certain = convincing && isCertain(matches[0]);
  return { rank: matches[0]?.rank ?? 0, convincing, certain, corner: chosen, overlay };
}

/** The hypothesis that the sizes allow if the source has `ratio` pixels for each of the target's. */
function hypothesisAt(pair: ImagePair, ratio: number, { mode, scale, near, fromTop }: Hints): Hypothesis | undefined {
  const roleScale = (role: Role): number => role === "source" ? ratio : 1 / ratio;
  const roles = (["source", "target"] as const).filter((role) => !scale || Math.abs(roleScale(role) - scale) < 1e-9);
  const inner = roles.find((role) => fitsIn(pair[role].body, pair[OTHER[role]].image, roleScale(role)));
  // An export with a transparent margin is a component, whatever its size.
  const hasMargin = inner && area(pair[inner].body) < area(pair[inner].image) && pair[OTHER[inner]].opaque;
  const pageLike = isPageLike(reducedSize(pair.source.image, ratio), pair.target.image, ratio === 1 ? 0 : 2);
  const asPage = mode === "page" ? pageLike || ratio === 1 || scale : mode === "auto" && pageLike && !hasMargin;
  if (asPage) return pageHypothesis(pair, ratio, inner ?? roles[0], fromTop);
  if (!inner || mode === "page") return undefined;
  const { width, height } = reducedSize(pair[inner].body, Math.max(1, roleScale(inner)));
  if (ratio !== 1 && !scale && Math.min(width, height) < LEAST_SIDE) return undefined;
  const component = componentHypothesis(pair, inner, roleScale(inner), near);
  if (mode === "locate" || hasMargin || near) return component;
  // A large image that matches at the top left, or nowhere though it is as wide, is a page that grew or shrank a lot.
  const own = reducedSize(pair[inner].image, roleScale(inner)), other = pair[OTHER[inner]].image;
  const isAtCorner = component.convincing && component.corner!.x <= 1 && component.corner!.y <= 1;
  if (
    area(own) < LEAST_PAGE_SHARE * area(other) ||
    !(isAtCorner || (!component.convincing && Math.abs(own.width - other.width) <= 1))
  ) return component;
  const page = pageHypothesis(pair, ratio, inner, true);
  return { ...isAtCorner ? component : page, overlay: () => ({ ...page.overlay(), couldBePart: true }) };
}

/** Images of one aspect ratio may be one frame that was shrunk to fit, by any amount. */
function withFittedRatio(source: Size, target: Size): number[] {
  const ratio = source.width / target.width,
    isUsual = RATIOS.some((usual) => Math.abs(source.width / usual - target.width) <= 2);
  const isFitted = !isUsual &&
    Math.abs(source.height / ratio - target.height) <= Math.max(1.5 * Math.max(1, 1 / ratio), 0.01 * target.height);
  return isFitted && ratio >= 1 / 8 && ratio <= 8 ? [1, ratio, ...RATIOS.slice(1)] : RATIOS;
}

/** Lays two images over each other. It never fails: at worst the overlay says that nothing was found. */
export function relate(
  source: Image & { opaque: boolean },
  target: Image & { opaque: boolean },
  hints: Hints,
): Overlay {
  const { scale, mode } = hints;
  if (source.width === target.width && source.height === target.height && (scale ?? 1) === 1) {
    return { source: wholeView(source), target: wholeView(target), found: true };
  }
  const pair = { source: new PreparedImage(source, source.opaque), target: new PreparedImage(target, target.opaque) };
  const ratios = scale ? [...new Set([scale, 1 / scale])] : withFittedRatio(source, target);
  // An export of a whole page is told by its width, at a fraction of the cost of searching one image for the other.
  const byWidth = ratios.find((ratio) => Math.abs(source.width / ratio - target.width) <= 2) ?? ratios[0];
  const isExport = byWidth !== ratios[0] && isPageLike(reducedSize(source, byWidth), target, 2);
  const whole = isExport ? hypothesisAt(pair, byWidth, hints) : undefined;
  if (whole?.isSamePage) return whole.overlay();
  let plainest: Hypothesis | undefined, asWide: Hypothesis | undefined, best: Hypothesis | undefined, bestRank = 0;
  for (const ratio of ratios) {
    const hypothesis = (ratio === byWidth ? whole : undefined) ?? hypothesisAt(pair, ratio, hints);
    if (ratio === ratios[0] || scale) plainest ??= hypothesis;
    if (hypothesis?.certain && hypothesis.rank > bestRank) return hypothesis.overlay();
    if (hypothesis?.isAsWide) asWide ??= hypothesis;
    // Shrunk far enough, a sparse page looks like any heading.
    const isOutweighed = plainest?.isAsWide && hypothesis?.corner;
    const rank = hypothesis?.convincing && !isOutweighed
      ? hypothesis.rank - (ratio === ratios[0] ? 0 : SCALE_HANDICAP)
      : 0;
    if (rank > bestRank) [best, bestRank] = [hypothesis, rank];
  }
  const hypothesis = best ?? asWide ?? plainest;
  // Neither fits inside the other, so they can only be two versions of a page.
  return hypothesis?.overlay() ??
    { ...pageHypothesis(pair, ratios[0], "source", true).overlay(), found: mode !== "locate" };
}
