// V8 compiles a function well only once it has run for a while, so a first comparison takes several times as long as
// a later one. A server is idle before its first call, and spends that time comparing pictures of its own.
import { inlinePictures } from "../compare/annotated.ts";
import { comparePictures, loadPair, type PipelineContext } from "../compare/pipeline.ts";
import type { Settings } from "../compare/options.ts";
import { crop, type Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import type { Findings } from "../results/comparison.ts";
import { drawSamplePage, encodeLikeBrowser, type PageVariant } from "./sample_page.ts";

/** One comparison. It touches no file. */
export type Exercise = (context: PipelineContext) => Promise<Findings>;

const ROUNDS = 3;

function exercise(source: Uint8Array, target: Uint8Array, settings: Settings): Exercise {
  return async (context) => {
    const analysis = await comparePictures(...await loadPair(source, target, context), settings, context);
    await analysis.draw();
    context.checkpoint();
    if (settings.images) inlinePictures(analysis, context.allocator);
    return analysis.findings;
  };
}

/** The kinds of call, commonest first. Each picture is drawn when it is first needed. */
async function* kinds(settings: Settings, checkpoint: () => void): AsyncGenerator<Exercise> {
  const draw = (variant: PageVariant): Image => {
    checkpoint();
    return resample(drawSamplePage(variant), 2);
  };
  const screenshot = (variant: PageVariant, channels: 3 | 4 = 3): Uint8Array =>
    encodeLikeBrowser(draw(variant), channels);
  const page = screenshot({}), edited = screenshot({ edited: true });
  yield exercise(page, edited, { ...settings, images: true });
  yield exercise(page, screenshot({ gap: 24 }, 4), settings);
  const mock = draw({ drift: 1 });
  yield exercise(encodeLikeBrowser(mock, 4), edited, settings);
  yield exercise(
    encodeLikeBrowser(crop(draw({ edited: true }), { x: 122, y: 48, width: 166, height: 146 }), 3),
    page,
    settings,
  );
  const { default: jpeg } = await import("jpeg-js");
  checkpoint();
  yield exercise(jpeg.encode(mock, 85).data, edited, settings);
}

/** `checkpoint` throws to end the drawing of their pictures. */
export async function* exercises(settings: Settings, checkpoint: () => void): AsyncGenerator<Exercise> {
  const all: Exercise[] = [];
  for await (const kind of kinds(settings, checkpoint)) {
    all.push(kind);
    yield kind;
  }
  for (let round = 1; round < ROUNDS; round++) yield* all;
}
