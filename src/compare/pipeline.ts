// The one pipeline: decode, align, count and explain, draw, write. The library, the command and the tool run all of it;
// the review reads and writes its own files, and runs the part between.
import type { Picture } from "../../codecs/decode.ts";
import { OnionskinError } from "../errors.ts";
import { encodeComposite, encodeHeatmap } from "../render/heatmap.ts";
import type { Analysis } from "../results/analysis.ts";
import type { CompareResult } from "../results/comparison.ts";
import { alignPair, compositeBase, type PipelineSettings } from "./aligned_pair.ts";
import { conclude, explainAligned } from "./analyze.ts";
import { type Context, DEFAULT_CONTEXT, runStage } from "./context.ts";
import { countInput, countPixels } from "./count.ts";
import { type Helper, shareWork } from "./helper.ts";
import { type ImageInput, loadImage } from "./inputs.ts";
import { writePictures } from "./output_folder.ts";

export interface PipelineContext extends Context {
  /** A second thread. After a failure it may still be at work in this comparison's memory. */
  helper?: Helper;
}

export type PictureFiles = Record<"heatmap" | "composite", Uint8Array>;

export interface Comparison extends Analysis {
  /** The heatmap, and the heatmap over the base, as PNG files. */
  draw(): Promise<PictureFiles>;
}

export async function loadPair(
  source: ImageInput,
  target: ImageInput,
  context: PipelineContext,
): Promise<[Picture, Picture]> {
  const { allocator, helper, checkpoint, onStage } = context, started = performance.now();
  const loading = helper?.loadImage(target, "the target");
  const first = await loadImage(source, "the source", { allocator });
  checkpoint();
  const second = await (loading ?? loadImage(target, "the target", { allocator, reference: first }));
  onStage?.("decode", performance.now() - started);
  return [first, second];
}

/** Compares two decoded pictures. It touches no file. */
export async function comparePictures(
  source: Picture,
  target: Picture,
  settings: PipelineSettings,
  context: PipelineContext = DEFAULT_CONTEXT,
): Promise<Comparison> {
  const pair = alignPair(source, target, settings, context),
    work = shareWork(context.helper, pair, context);
  const edits = explainAligned(pair, context), shared = work?.composite;
  const analysis = conclude(pair, edits, await work?.counting ?? countPixels(countInput(pair), context));

  const { heat } = analysis, { base, baseRows } = compositeBase(pair);
  // Drawing overwrites them.
  if (baseRows) source.scanlines = undefined;
  const draw = async (): Promise<PictureFiles> => {
    shared?.start(heat);
    const heatmap = runStage(context, "heatmap", () => encodeHeatmap(heat));
    const composite = await shared?.finish(heat) ??
      runStage(context, "composite", () => encodeComposite(base, heat, baseRows));
    return { heatmap, composite };
  };
  let drawn: Promise<PictureFiles> | undefined;
  return { ...analysis, draw: () => drawn ??= draw() };
}

/** A whole comparison. If its pictures cannot be written, the findings still come, with a note. */
export async function runPipeline(
  source: ImageInput,
  target: ImageInput,
  settings: PipelineSettings,
  context: PipelineContext = DEFAULT_CONTEXT,
): Promise<{ result: CompareResult; analysis: Analysis; images: [Picture, Picture] }> {
  const images = await loadPair(source, target, context);
  const analysis = await comparePictures(...images, settings, context);
  const result: CompareResult = { ...analysis.result }, files = await analysis.draw();
  context.checkpoint();
  try {
    const paths = writePictures(files, settings.outDir);
    result.heatmapPath = paths.heatmap;
    result.compositePath = paths.composite;
  } catch (error) {
    if (!(error instanceof OnionskinError)) throw error;
    result.notes = [...result.notes ?? [], `The heatmap and composite were not written. ${error.message}`];
  }
  if (settings.images) result.pictures = (await import("./annotated.ts")).inlinePictures(analysis, context.allocator);
  if (settings.zoom) {
    const zoomed = (await import("./annotated.ts")).zoomedPictures(analysis, settings.zoom);
    if (zoomed.length > 0) result.pictures = [...zoomed, ...result.pictures ?? []];
    else result.notes = [...result.notes ?? [], "The box to zoom to lies outside what was compared of the target."];
  }
  return { result, analysis, images };
}
