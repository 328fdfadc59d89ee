// The same comparison with a second thread, which decodes the target, counts the pixels while this one explains them,
// and draws part of the composite. Where the pixels are not in shared memory, copying would cost what it saves.
import type { Picture } from "../../codecs/decode.ts";
import { area } from "../image/box.ts";
import { type Band, type Banded, drawBands, inBands, joinBands } from "../render/bands.ts";
import { type Analysis, conclude, findEdits } from "./analyze.ts";
import { type Counted, type Counting, countingOf, countPixels } from "./count.ts";
import { type ImageInput, loadImage } from "./inputs.ts";
import { layOut } from "./layout.ts";
import type { Settings } from "./options.ts";
import { heatmapOf, type PictureFiles, picturesOf } from "./pictures.ts";
import type { CompareResult } from "./result.ts";
import { resultOf } from "./run.ts";

/** Under this many pixels, a stage is over before the other thread has heard of it. */
const LEAST_AREA = 200_000;

/** Runs these stages on another thread, one at a time. */
export interface Helper {
  loadImage(input: ImageInput, name: string): Promise<Picture>;
  countPixels(counting: Counting): Promise<Counted>;
  drawBands(composite: Banded): Promise<Band[]>;
}

function areShared(...arrays: Uint8Array[]): boolean {
  return arrays.every(({ buffer }) => buffer instanceof SharedArrayBuffer);
}

/** Works here while the helper works there. Even a failure waits for both, since they use the same memory. */
async function beside<Theirs, Ours>(theirs: Promise<Theirs>, work: () => Ours): Promise<[Awaited<Ours>, Theirs]> {
  const [here, there] = await Promise.allSettled([Promise.resolve().then(work), theirs]);
  if (here.status === "rejected") throw here.reason;
  if (there.status === "rejected") throw there.reason;
  return [here.value, there.value];
}

async function analyzeHelped(source: Picture, target: Picture, settings: Settings, helper: Helper): Promise<Analysis> {
  const layout = layOut(source, target, settings), counting = countingOf(layout);
  const [edits, pixels] = area(layout.region) >= LEAST_AREA && areShared(layout.a.data, layout.b.data)
    ? await beside(helper.countPixels(counting), () => findEdits(layout))
    : [findEdits(layout), countPixels(counting)];
  return conclude(layout, edits, pixels);
}

async function drawHelped(analysis: Analysis, helper: Helper): Promise<PictureFiles> {
  const { base, heat, baseRows } = analysis;
  if (!baseRows || area(heat) < LEAST_AREA || !areShared(base.data, heat.rows, baseRows.bytes)) {
    return picturesOf(analysis);
  }
  const composite = inBands(base, heat, baseRows);
  const [{ heatmap, ours }, theirs] = await beside(
    helper.drawBands(composite),
    async () => ({ heatmap: heatmapOf(analysis), ours: await drawBands(composite) }),
  );
  return { heatmap, composite: joinBands(composite, [...ours, ...theirs]) };
}

export async function runHelped(
  source: ImageInput,
  target: ImageInput,
  settings: Settings,
  helper: Helper,
): Promise<CompareResult> {
  const pair = await beside(helper.loadImage(target, "the target"), () => loadImage(source, "the source"));
  const analysis = await analyzeHelped(...pair, settings, helper);
  return await resultOf(analysis, settings, await drawHelped(analysis, helper));
}
