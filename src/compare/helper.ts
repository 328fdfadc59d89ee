// What a second thread can do for a comparison: decode the target, segment an image, count the pixels while the first
// explains them, and draw most of the composite.
import type { Picture } from "../../codecs/decode.ts";
import type { Segmenter } from "../changes/explain.ts";
import { allocateImage, type Allocator } from "../image/allocator.ts";
import { area } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { type BandQueue, type Canvas, cutIntoBands, drawBands, type DrawnBand, joinBands } from "../render/bands.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import type { CountInput, PixelCount } from "./count.ts";
import type { ImageInput } from "./inputs.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

/** Runs stages on another thread, in the order in which they are asked for. */
export interface Helper extends Segmenter {
  loadImage(input: ImageInput, name: string): Promise<Picture>;
  countPixels(input: CountInput): Promise<PixelCount>;
  drawBands(canvas: Canvas, queue: BandQueue, heat?: Heat): Promise<DrawnBand[]>;
}

/** Whether a pair is worth a second thread. */
export function isLarge({ region }: AlignedPair): boolean {
  return area(region) >= LEAST_AREA;
}

function isShared({ buffer }: Uint8Array): boolean {
  return buffer instanceof SharedArrayBuffer;
}

/** An image where the helper can see it. A message would copy it too, but into memory that has yet to be mapped. */
export function shareImage(image: Image, allocator: Allocator): Image {
  const { width, height, data } = image;
  if (isShared(data)) return { width, height, data };
  const copy = allocateImage(allocator, width, height);
  copy.data.set(data);
  return copy;
}

/** The helper as a segmenter of images that may lie anywhere. */
export function sharingSegmenter(helper: Helper, allocator: Allocator): Segmenter {
  return {
    segment: (image, loss, pairLoss) => helper.segment(shareImage(image, allocator), loss, pairLoss),
    countObjects: (image, loss) => helper.countObjects(shareImage(image, allocator), loss),
  };
}

/** What both threads can draw on, if the source's own rows are there for it. */
export function sharedCanvas(pair: AlignedPair): Canvas | undefined {
  const { base, baseRows: scanlines } = compositeBase(pair);
  return scanlines && [base.data, scanlines.bytes].every(isShared) ? { base, scanlines } : undefined;
}

/** A composite that two threads draw. The helper starts at once on the rows that will have no heat. */
export class SharedComposite {
  readonly #queues: Record<"blank" | "heated", BandQueue>;
  readonly #theirs: Promise<DrawnBand[]>[];

  constructor(private readonly helper: Helper, private readonly canvas: Canvas, spans?: RowSpans) {
    this.#queues = cutIntoBands(canvas, spans);
    this.#theirs = [helper.drawBands(canvas, this.#queues.blank)];
  }

  /** Has the helper go on to the other rows. */
  start(heat: Heat): void {
    this.#theirs.push(this.helper.drawBands(this.canvas, this.#queues.heated, heat));
  }

  /** Draws what the helper has not got to, and returns the PNG file. */
  async finish(heat: Heat): Promise<Uint8Array> {
    const { canvas } = this, { blank, heated } = this.#queues;
    const ours = [await drawBands(canvas, heated, heat), await drawBands(canvas, blank)];
    return joinBands(canvas, [...ours, ...await Promise.all(this.#theirs)].flat());
  }
}
