// What a second thread can do for a comparison: decode the target, count the pixels while the first explains them, and
// draw most of the composite.
import type { Picture } from "../../codecs/decode.ts";

import { allocateImage, type Allocator } from "../image/allocator.ts";
import { area } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import {
  type BandQueue,
  cutIntoBands,
  drawBands,
  type DrawnBand,
  joinBands,
  type SharedCanvas,
} from "../render/bands.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import type { Context } from "./context.ts";
import { type CountInput, countInput, type PixelCount } from "./count.ts";
import type { ImageInput } from "./inputs.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

/** Runs stages on another thread, in the order in which they are asked for. */
export interface Helper {
  loadImage(input: ImageInput, name: string): Promise<Picture>;

  countPixels(input: CountInput): Promise<PixelCount>;
  drawBands(canvas: SharedCanvas, queue: BandQueue, heat?: Heat): Promise<DrawnBand[]>;
}

function isShared({ buffer }: Uint8Array): boolean {
  return buffer instanceof SharedArrayBuffer;
}

/** An image where the helper can see it. A message would copy it too, but into memory that has yet to be mapped. */
function shareImage(image: Image, allocator: Allocator): Image {
  const { width, height, data } = image;
  if (isShared(data)) return { width, height, data };
  const copy = allocateImage(allocator, width, height);
  copy.data.set(data);
  return copy;
}

/** What both threads can draw on, if the source's own rows are there for it. */
function sharedCanvas(pair: AlignedPair): SharedCanvas | undefined {
  const { base, baseRows: scanlines } = compositeBase(pair);
  return scanlines && [base.data, scanlines.bytes].every(isShared) ? { base, scanlines } : undefined;
}

/** A composite that two threads draw. The helper starts at once on the rows that will have no heat. */
class SharedComposite {
  readonly #queues: Record<"blank" | "heated", BandQueue>;
  readonly #drawn: Promise<DrawnBand[]>[];

  constructor(private readonly helper: Helper, private readonly canvas: SharedCanvas, spans: RowSpans) {
    this.#queues = cutIntoBands(canvas, spans);
    this.#drawn = [helper.drawBands(canvas, this.#queues.blank)];
  }

  /** Draws those of the same rows that the helper has not got to. */
  async drawBlank(): Promise<void> {
    this.#drawn.push(drawBands(this.canvas, this.#queues.blank));
    await this.#drawn.at(-1);
  }

  /** Has the helper go on to the other rows. */
  start(heat: Heat): void {
    this.#drawn.push(this.helper.drawBands(this.canvas, this.#queues.heated, heat));
  }

  /** Draws what the helper has not got to, and returns the PNG file. */
  async finish(heat: Heat): Promise<Uint8Array> {
    const heated = await drawBands(this.canvas, this.#queues.heated, heat);
    await this.drawBlank();
    return joinBands(this.canvas, [heated, ...await Promise.all(this.#drawn)].flat());
  }
}

/** The helper's part in one comparison, which it starts at once. */
export interface SharedWork {
  counting: Promise<PixelCount>;
  /** Present if both threads can draw it. */
  composite?: SharedComposite;
}

export function shareWork(
  helper: Helper | undefined,
  pair: AlignedPair,
  { allocator }: Context,
): SharedWork | undefined {
  if (!helper || area(pair.region) < LEAST_AREA) return undefined;
  const input = countInput(pair), canvas = sharedCanvas(pair);
  const counting = helper.countPixels({
    ...input,
    a: shareImage(input.a, allocator),
    b: shareImage(input.b, allocator),
  });
  return { counting, composite: canvas && new SharedComposite(helper, canvas, input.spans) };
}
