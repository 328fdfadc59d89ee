// Finds a template in a scene at one given scale.
import { commonest } from "../collections.ts";
import { flatten, solidBounds } from "../image/alpha.ts";
import { area, type Box, fullBox, grow, intersect, type Point, type Size } from "../image/box.ts";
import { BLACK, WHITE } from "../image/color.ts";
import { type Image, packedPixels, readOnlyCrop } from "../image/image.ts";
import { reducedSize, resample } from "../image/resample.ts";
import { findCopies, findPatches, FLAT, isFlat } from "./exact.ts";
import { type Fit, isConvincing, measureFit, PERFECT, rankFit } from "./fit.ts";
import { alignOutline } from "./outline.ts";
import { brightness, edges, type Feature, Pyramid } from "./plane.ts";
import { search } from "./search.ts";

/** A place for the template's top left corner, in the scene's pixels. */
export interface Location extends Point {
  fit: Fit;
  rank: number;
}

/** An image in either role, with what has been worked out about it so far. */
export class PreparedImage {
  readonly #pyramids: Map<Feature, Pyramid> = new Map();
  #body?: Box;

  constructor(readonly image: Image, readonly opaque: boolean) {}

  /** The box without the transparent margin and soft shadow. */
  get body(): Box {
    return this.#body ??= this.opaque ? fullBox(this.image) : solidBounds(this.image);
  }

  pyramid(feature: Feature): Pyramid {
    if (!this.#pyramids.has(feature)) {
      this.#pyramids.set(feature, new Pyramid(this.opaque ? this.image : flatten(this.image, WHITE), feature));
    }
    return this.#pyramids.get(feature)!;
  }
}

/** Scaling can round a side up by this much past the scene's. */
const ROUNDING = 1;
/** How many of the best matches have their outline checked. */
const SQUARED = 3;
/** Fewer pixels than this resemble something on any page, so only an exact copy counts. */
const LEAST_AREA = 49;

export function fitsIn(template: Size, scene: Size, scale: number): boolean {
  const { width, height } = reducedSize(template, scale), slack = scale === 1 ? 0 : ROUNDING;
  return width <= scene.width + slack && height <= scene.height + slack;
}

/** The commonest colour of a region under the template's transparent pixels. */
function colorBehind(template: Image, region: Image): number {
  const mask = packedPixels(template);
  return commonest(packedPixels(region).filter((_, at) => mask[at] >>> 24 <= 64)) ?? WHITE;
}

/** The body of a template, made ready for one scene at one scale. */
class TemplateMatcher {
  /** The body at the scene's scale, to search with. */
  readonly #sought: Image;
  /** The body at the coarser of the two scales, to judge by. */
  readonly #judged: Pyramid;
  readonly #clear: number = 0;

  constructor(body: Image, opaque: boolean, readonly scale: number, bounds: Size) {
    this.#sought = resample(body, scale, intersect(fullBox(reducedSize(body, scale)), fullBox(bounds)));
    this.#judged = new Pyramid(scale >= 1 ? this.#sought : body, edges);
    if (!opaque) this.#clear = packedPixels(body).reduce((count, rgba) => count + +(rgba >>> 24 < 255), 0) / area(body);
  }

  matches(scene: PreparedImage, takeCopies: boolean): Location[] {
    const sought = this.#sought;
    if (this.#clear === 0) {
      const patches = (slack: number): Location[] =>
        findPatches(scene.image, sought, packedPixels(sought)[0], slack)
          // Anything blank fits in an empty margin, so the colour has to end where the template does.
          .filter(({ sides }) => sides === 4).map(({ x, y }) => ({
            x,
            y,
            fit: PERFECT,
            rank: 1,
          }));
      const exact = isFlat(sought, 0)
        ? patches(0)
        : this.scale === 1 && takeCopies
        ? findCopies(scene.image, sought).map((place) => ({ ...place, fit: PERFECT, rank: 1 }))
        : [];
      if (exact.length > 0) return exact;
      if (isFlat(sought, FLAT)) return patches(FLAT);
      if (area(sought) < LEAST_AREA) return [];
    }
    // Ink on transparency has edges against white or against black, whatever its colour.
    const backdrops = this.#clear > 0.3 ? [WHITE, BLACK] : [WHITE];
    const looks = this.#clear === 0 ? [sought] : backdrops.map((backdrop) => flatten(sought, backdrop));
    const using = (feature: Feature): Location[] =>
      looks.flatMap((look) =>
        search(
          scene.pyramid(feature),
          look === this.#judged.image && feature === edges ? this.#judged : new Pyramid(look, feature),
        )
      ).map((place) => this.#judge(scene, place)).sort((a, b) => b.rank - a.rank)
        .map((match, i) => i < SQUARED ? this.#squareUp(scene, match) : match);
    const found = using(edges);
    return found.some(({ fit }) => isConvincing(fit)) || !this.#isSoft() ? found : [...found, ...using(brightness)];
  }

  /** Whether the template has too few edges to be found by them. */
  #isSoft(): boolean {
    const { values } = this.#judged.level(0);
    return values.length < 64 || values.reduce((count, value) => count + +(value > 150), 0) < values.length / 100;
  }

  /** Edited or padded content pulls a match off its true place; the template's own outline then knows better. */
  #squareUp(scene: PreparedImage, match: Location): Location {
    if (match.fit.layout < 0.5) return match;
    const place = alignOutline(scene.image, this.#sought, match);
    if (place.x === match.x && place.y === match.y) return match;
    const squared = this.#judge(scene, place);
    return squared.rank > match.rank
      ? squared
      : { ...match, ...place, fit: { ...match.fit, frame: squared.fit.frame } };
  }

  #judge(scene: PreparedImage, { x, y }: Point): Location {
    const { image } = this.#judged;
    const seen = readOnlyCrop(scene.pyramid(edges).image, { ...fullBox(this.#sought), x, y });
    const region = resample(seen, Math.max(1, 1 / this.scale), image);
    const template = this.#clear === 0 ? this.#judged : new Pyramid(flatten(image, colorBehind(image, region)), edges);
    const fit = measureFit(template, region);
    return { x, y, fit, rank: rankFit(fit) };
  }
}

/** The places where a template fits a scene best, best first. With `near`, also the best places around that point. */
export function locate(template: PreparedImage, scene: PreparedImage, scale: number, near?: Point): Location[] {
  const { body } = template,
    matcher = new TemplateMatcher(readOnlyCrop(template.image, body), template.opaque, scale, scene.image);
  const matches = matcher.matches(scene, true);
  const size = reducedSize(body, scale);
  const around = near && intersect(
    grow({ x: Math.round(near.x), y: Math.round(near.y), width: 1, height: 1 }, size.width + 32, size.height + 32),
    fullBox(scene.image),
  );
  if (around && fitsIn(size, around, 1)) {
    const close = matcher.matches(new PreparedImage(readOnlyCrop(scene.image, around), scene.opaque), false);
    matches.push(...close.map((match) => ({ ...match, x: match.x + around.x, y: match.y + around.y })));
  }
  const [marginX, marginY] = [Math.round(body.x / scale), Math.round(body.y / scale)];
  return matches.map((match) => ({ ...match, x: match.x - marginX, y: match.y - marginY })).sort((a, b) =>
    b.rank - a.rank
  );
}
