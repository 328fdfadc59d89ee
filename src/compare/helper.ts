// What a second thread can do for a comparison: decode the target, segment an image, count the pixels while the first
// explains them, and draw most of the composite.
import type { Picture } from "../../codecs/decode.ts";
import type { Segmenter } from "../changes/explain.ts";
import type { PlainScene } from "../changes/segment/plain_scene.ts";
import { allocateImage, type Allocator } from "../image/allocator.ts";
import { area } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { type BandQueue, type Canvas, cutIntoBands, drawBands, type DrawnBand, joinBands } from "../render/bands.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import { type CountInput, countInput, type PixelCount } from "./count.ts";
import type { ImageInput } from "./inputs.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

/** Runs stages on another thread, in the order in which they are asked for. */
export interface Helper extends Segmenter {
  loadImage(input: ImageInput, name: string): Promise<Picture>;
  countPixels(input: CountInput): Promise<PixelCount>;
  drawBands(canvas: Canvas, queue: BandQueue, heat?: Heat): Promise<DrawnBand[]>;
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
function sharedCanvas(pair: AlignedPair): Canvas | undefined {
  const { base, baseRows: scanlines } = compositeBase(pair);
  return scanlines && [base.data, scanlines.bytes].every(isShared) ? { base, scanlines } : undefined;
}

/** A composite that two threads draw. The helper starts at once on the rows that will have no heat. */
class SharedComposite {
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

/** The helper's part in one comparison. It segments first, because the explanation waits for that, and then goes on. */
export class SharedWork implements Segmenter {
  #rest?: { counting: Promise<PixelCount>; composite?: SharedComposite };

  private constructor(
    private readonly helper: Helper,
    private readonly pair: AlignedPair,
    private readonly allocator: Allocator,
  ) {}

  static of(helper: Helper | undefined, pair: AlignedPair, allocator: Allocator): SharedWork | undefined {
    return helper && area(pair.region) >= LEAST_AREA ? new SharedWork(helper, pair, allocator) : undefined;
  }

  segment(image: Image, loss: number, pairLoss: number): Promise<PlainScene> {
    const scene = this.helper.segment(shareImage(image, this.allocator), loss, pairLoss);
    this.rest();
    return scene;
  }

  countObjects(image: Image, loss: number): Promise<number> {
    const count = this.helper.countObjects(shareImage(image, this.allocator), loss);
    this.rest();
    return count;
  }

  /** The count of the pixels and the composite, which are begun now if they have not been. */
  rest(): { counting: Promise<PixelCount>; composite?: SharedComposite } {
    if (this.#rest) return this.#rest;
    const { helper, pair, allocator } = this, input = countInput(pair), canvas = sharedCanvas(pair);
    const [a, b] = [input.a, input.b].map((image) => shareImage(image, allocator));
    const counting = helper.countPixels({ ...input, a, b });
    return this.#rest = { counting, composite: canvas && new SharedComposite(helper, canvas, input.spans) };
  }
}
