// What a second thread can do for a comparison: decode the target, segment an image, count the pixels while the first
// explains them, and draw most of the composite.
import type { Picture } from "../../codecs/decode.ts";
import type { Segmenter } from "../changes/explain.ts";
import type { PlainScene } from "../changes/segment/plain_scene.ts";
import { allocateImage, type Allocator } from "../image/allocator.ts";
import { area, type Box } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { type BandQueue, type Canvas, cutIntoBands, drawBands, type DrawnBand, joinBands } from "../render/bands.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import type { Context } from "./context.ts";
import { type CountInput, countInput, countPixels, type PixelCount } from "./count.ts";
import type { ImageInput } from "./inputs.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

/** Runs stages on another thread, in the order in which they are asked for. */
export interface Helper extends Pick<Segmenter, "segment"> {
  loadImage(input: ImageInput, name: string): Promise<Picture>;
  findObjects(image: Image, loss: number): Promise<Box[]>;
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
  readonly #drawn: Promise<DrawnBand[]>[];

  constructor(private readonly helper: Helper, private readonly canvas: Canvas, spans?: RowSpans) {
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

/** The helper's part in one comparison. It segments first, because the explanation waits for that, and then goes on. */
export class SharedWork implements Segmenter {
  #counting?: Promise<PixelCount>;
  #composite?: SharedComposite;

  private constructor(
    private readonly helper: Helper,
    private readonly pair: AlignedPair,
    private readonly context: Context,
  ) {}

  static of(helper: Helper | undefined, pair: AlignedPair, context: Context): SharedWork | undefined {
    return helper && area(pair.region) >= LEAST_AREA ? new SharedWork(helper, pair, context) : undefined;
  }

  segment(image: Image, loss: number, pairLoss: number): Promise<PlainScene> {
    const scene = this.helper.segment(this.#share(image), loss, pairLoss), input = countInput(this.pair);
    this.#counting = this.helper.countPixels({ ...input, a: this.#share(input.a), b: this.#share(input.b) });
    this.composite();
    return scene;
  }

  /** This keeps the helper for long, so the thread that would wait for it counts the pixels and draws. */
  findObjects(image: Image, loss: number): () => Promise<Box[]> {
    const objects = this.helper.findObjects(this.#share(image), loss), composite = this.composite();
    return async () => {
      await this.countPixels();
      await composite?.drawBlank();
      return await objects;
    };
  }

  /** The pixels are counted now, on this thread, if that has not been begun. */
  countPixels(): Promise<PixelCount> {
    return this.#counting ??= Promise.resolve(countPixels(countInput(this.pair), this.context));
  }

  /** The composite, if both threads can draw it. It is begun now, if it has not been. */
  composite(): SharedComposite | undefined {
    const canvas = sharedCanvas(this.pair);
    return this.#composite ??= canvas && new SharedComposite(this.helper, canvas, countInput(this.pair).spans);
  }

  #share(image: Image): Image {
    return shareImage(image, this.context.allocator);
  }
}
