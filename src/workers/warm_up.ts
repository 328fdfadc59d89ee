// V8 compiles a function well only once it has run for a while, so a first comparison takes several times as long as
// a later one. A server is idle before its first call, and spends that time comparing pictures of its own.
import { inlinePictures } from "../compare/annotated.ts";
import { comparePictures, loadPair, type PipelineContext } from "../compare/pipeline.ts";
import { DEFAULTS, type Settings } from "../compare/settings.ts";
import { createImage, crop, type Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import type { Findings } from "../results/comparison.ts";
import { drawSamplePage, encodeLikeBrowser, type PageVariant } from "./sample_page.ts";

/** One comparison. It touches no file. */
export type Exercise = (context: PipelineContext) => Promise<Findings>;

function exercise(source: Uint8Array, target: Uint8Array, settings: Settings = DEFAULTS): Exercise {
  return async (context) => {
    const analysis = await comparePictures(...await loadPair(source, target, context), settings, context);
    await analysis.draw();
    context.checkpoint();
    if (settings.images) inlinePictures(analysis, context.allocator);
    return analysis.result;
  };
}

/** Two images, one above the other. */
function stack(top: Image, bottom: Image): Image {
  const both = createImage(top.width, top.height + bottom.height);
  both.data.set(top.data);
  both.data.set(bottom.data, top.data.length);
  return both;
}

/**
 * The commonest call comes first, in case time is short, and last, because each new kind of input undoes some compiling.
 * Pictures are drawn when they are first needed, and `checkpoint` throws to end that.
 */
export async function* exercises(checkpoint: () => void): AsyncGenerator<Exercise> {
  const draw = (variant: PageVariant): Image => {
    checkpoint();
    return resample(drawSamplePage(variant), 2);
  };
  const encode = (image: Image, channels: 3 | 4 = 3): Uint8Array => {
    checkpoint();
    return encodeLikeBrowser(image, channels);
  };
  const page = draw({}), edited = draw({ edited: true }), rest = stack(page, page);
  const long = [encode(stack(page, rest)), encode(stack(edited, rest))] as const;
  const edit = exercise(...long), shown = exercise(...long, { ...DEFAULTS, images: true });
  yield* [edit, shown, edit];

  const [before, after] = [encode(page), encode(edited)], design = draw({ drift: 1 });
  const others = [
    exercise(before, encode(draw({ gap: 24 }), 4)),
    exercise(encode(design, 4), after),
    exercise(encode(crop(edited, { x: 122, y: 48, width: 166, height: 146 })), before),
  ];
  yield* others;
  const { default: jpeg } = await import("jpeg-js");
  checkpoint();
  yield exercise(jpeg.encode(design, 85).data, after);
  // Much of the explaining runs only a few times in a call, so it takes many short ones to get that compiled.
  const short = Array<Exercise>(30).fill(exercise(before, after));
  yield* [...others, shown, shown, ...Array<Exercise>(6).fill(edit), ...short];
}
