// One place as both images have it, however either was cut up.
import { area, type Box, boxBetween, fullBox, grow, intersect, type Point, translate } from "../../image/box.ts";
import { Canvas, mix, type Rgb, unpack } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import type { BoxPair, Side } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";

/** A larger place is sampled. */
const MOST_POINTS = 20_000;

export function pointsIn(box: Box): Point[] {
  return Array.from({ length: area(box) }, (_, i) => ({ x: box.x + i % box.width, y: box.y + (i / box.width | 0) }));
}

/** It is empty if there are none. */
export function boxAroundPoints(points: Point[]): Box {
  let { x: left, y: top } = points[0] ?? { x: 0, y: 0 }, right = left, bottom = top;
  for (const { x, y } of points) {
    left = Math.min(left, x), top = Math.min(top, y), right = Math.max(right, x + 1), bottom = Math.max(bottom, y + 1);
  }
  return boxBetween(left, top, right, bottom);
}

/** Its points are the source's. */
export class Difference {
  /** The pixels that differ, and the box around them. */
  readonly points: Point[] = [];
  readonly box: Box;
  /** One pixel in so many is looked at, each way. */
  readonly stride: number;
  readonly #canvases: Record<Side, Canvas>;
  readonly #shift: Point;

  /** `margin` takes in the faint fringe of what differs. */
  constructor(found: Correspondence, { source, target }: BoxPair, readonly noise: NoiseModel, margin: number = 2) {
    this.#canvases = { source: new Canvas(found.source.image, 1), target: new Canvas(found.target.image, 1) };
    const shift = this.#shift = { x: target.x - source.x, y: target.y - source.y };
    const shared = intersect(
      intersect(grow(source, margin), fullBox(found.source.image)),
      translate(fullBox(found.target.image), -shift.x, -shift.y),
    );
    const stride = this.stride = Math.max(1, Math.round(Math.sqrt(area(shared) / MOST_POINTS)));
    const a = found.source.packed, b = found.target.packed, { levels } = noise;
    for (let y = shared.y; y < shared.y + shared.height; y += stride) {
      const here = y * found.source.image.width, there = (y + shift.y) * found.target.image.width + shift.x;
      for (let x = shared.x; x < shared.x + shared.width; x += stride) {
        if (a[here + x] !== b[there + x] && channelGap(a[here + x], b[there + x]) > levels) this.points.push({ x, y });
      }
    }
    this.box = stride > 1 || this.points.length === 0 ? shared : boxAroundPoints(this.points);
  }

  pixel(side: Side, x: number, y: number): number {
    return side === "source"
      ? this.#canvases.source.at(x, y)
      : this.#canvases.target.at(x + this.#shift.x, y + this.#shift.y);
  }

  /** The colour at a point between the centres of pixels. */
  blend(side: Side, x: number, y: number): Rgb {
    const left = Math.floor(x - 0.5), top = Math.floor(y - 0.5);
    const inRow = (row: number): Rgb =>
      mix(unpack(this.pixel(side, left, row)), unpack(this.pixel(side, left + 1, row)), x - 0.5 - left);
    return mix(inRow(top), inRow(top + 1), y - 0.5 - top);
  }

  gapAt(x: number, y: number): number {
    return channelGap(this.pixel("source", x, y), this.pixel("target", x, y));
  }

  differs(x: number, y: number): boolean {
    return this.gapAt(x, y) > this.noise.levels;
  }

  isCornerOfImage({ x, y }: Point): boolean {
    return x % this.#canvases.source.width === 0 && y % this.#canvases.source.height === 0;
  }

  /** Where the pixels that differ are. */
  get place(): BoxPair {
    return { source: this.box, target: translate(this.box, this.#shift.x, this.#shift.y) };
  }
}
