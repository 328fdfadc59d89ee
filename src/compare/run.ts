// A whole comparison on one thread: inputs in; findings and pictures out.
import { OnionskinError } from "../errors.ts";
import { giveBack } from "../image/buffer_pool.ts";
import type { CompareResult } from "../results/comparison.ts";
import { type Analysis, analyze } from "./analyze.ts";
import { type ImageInput, loadPair, memoryOf } from "./inputs.ts";
import type { Settings } from "./options.ts";
import { writePictures } from "./output_folder.ts";
import { type PictureFiles, picturesOf } from "./pictures.ts";

/** Adds the pictures to what was found. If they cannot be written, the findings still come, with a note. */
export async function resultOf(
  analysis: Analysis,
  { outDir, images }: Settings,
  files: PictureFiles = picturesOf(analysis),
): Promise<CompareResult> {
  const result: CompareResult = { ...analysis.findings };
  try {
    const paths = writePictures(files, outDir);
    result.heatmapPath = paths.heatmap;
    result.compositePath = paths.composite;
  } catch (error) {
    if (!(error instanceof OnionskinError)) throw error;
    result.notes = [...result.notes ?? [], `The heatmap and composite were not written. ${error.message}`];
  }
  if (images) result.pictures = (await import("./annotated.ts")).inlinePictures(analysis);
  return result;
}

export async function runAlone(source: ImageInput, target: ImageInput, settings: Settings): Promise<CompareResult> {
  const pair = await loadPair(source, target);
  const memory = memoryOf(pair);
  const result = await resultOf(analyze(...pair, settings), settings);
  giveBack(...memory);
  return result;
}
