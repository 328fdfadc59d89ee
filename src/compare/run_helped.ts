// The same comparison with a second thread, which decodes the target, counts the pixels while this one explains them,
// and draws most of the composite.
import { area } from "../image/box.ts";
import { type Canvas, cutIntoBands, drawBands, joinBands } from "../render/bands.ts";
import type { CompareResult } from "../results/comparison.ts";
import { type AlignedPair, alignPair, baseOf } from "./aligned_pair.ts";
import { conclude, findEdits } from "./analyze.ts";
import { countingOf, countPixels } from "./count.ts";
import { type ImageInput, loadImage } from "./inputs.ts";
import type { Settings } from "./options.ts";
import { heatmapPng } from "./pictures.ts";
import { resultOf } from "./run.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

interface Stages {
  loadImage: typeof loadImage;
  countPixels: typeof countPixels;
  drawBands: typeof drawBands;
}

/** Runs stages on another thread, in the order in which they are asked for. */
export type Helper = {
  [Name in keyof Stages]: (...args: Parameters<Stages[Name]>) => Promise<Awaited<ReturnType<Stages[Name]>>>;
};

/** What both threads can draw on, if that is worth it. Copying pixels that are not shared would cost what it saves. */
function sharedCanvas(pair: AlignedPair): Canvas | undefined {
  const { a, b, region } = pair, { base, baseRows: scanlines } = baseOf(pair);
  if (!scanlines || area(region) < LEAST_AREA) return undefined;
  const isShared = [a.data, b.data, scanlines.bytes].every(({ buffer }) => buffer instanceof SharedArrayBuffer);
  return isShared ? { base, scanlines } : undefined;
}

/** If this fails, the helper may still be at work in the memory of this comparison. */
export async function runHelped(
  source: ImageInput,
  target: ImageInput,
  settings: Settings,
  helper: Helper,
): Promise<CompareResult> {
  const loading = helper.loadImage(target, "the target");
  const pair = alignPair(await loadImage(source, "the source"), await loading, settings);
  const counting = countingOf(pair), canvas = sharedCanvas(pair);
  if (!canvas) return await resultOf(conclude(pair, findEdits(pair), countPixels(counting)), settings);

  const { blank, heated } = cutIntoBands(canvas, counting.spans);
  const counted = helper.countPixels(counting), theirBlank = helper.drawBands(canvas, blank);
  const analysis = conclude(pair, findEdits(pair), await counted);

  const theirHeated = helper.drawBands(canvas, heated, analysis.heat);
  const heatmap = heatmapPng(analysis);
  const ours = [await drawBands(canvas, heated, analysis.heat), await drawBands(canvas, blank)];
  const composite = joinBands(canvas, [...ours, await theirBlank, await theirHeated].flat());
  return await resultOf(analysis, settings, { heatmap, composite });
}
