/**
 * A comparator for `toMatchScreenshot` in Vitest's browser mode, with which a failure says what changed.
 *
 * ```ts ignore
 * import { comparator } from "@onionskin/onionskin/vitest";
 *
 * // In vitest.config.ts, as test.browser.expect.toMatchScreenshot:
 * const toMatchScreenshot = { comparatorName: "onionskin", comparators: { onionskin: comparator } };
 * ```
 *
 * @module
 */
import { loadImage } from "../compare/inputs.ts";
import { parseOptions } from "../compare/options.ts";
import { comparePictures } from "../compare/pipeline.ts";
import { type Box, fullBox } from "../image/box.ts";
import { copyBox, createImage, crop } from "../image/image.ts";
import { describeMismatch } from "../present/mismatch.ts";
import { compositeImage } from "../render/heatmap.ts";
import { sameBytes } from "../store/snapshot_files.ts";

export type { Box, Point, Size } from "../image/box.ts";

/** A screenshot as Vitest decodes it. */
export interface Screenshot {
  /** Its size. */
  metadata: { width: number; height: number };
  /** Red, green, blue and alpha for each pixel. */
  data: Uint8Array | Uint8ClampedArray;
}

/** What `comparatorOptions` may hold. */
export type ComparatorOptions = {
  /** From 0 to 1; lower is more sensitive. Default 0.1. */
  threshold?: number;
  /** Fail on a coherent change that stays under the threshold. Default true. */
  includeFaint?: boolean;
  /** Boxes to leave out, in the screenshot's pixels. */
  ignore?: Box[];
};

/** What Vitest is told. */
export interface ComparatorResult {
  /** False if the size differs or something changed. Rendering noise passes. */
  pass: boolean;
  /** The heatmap over the reference, as pixels. */
  diff: Uint8Array | null;
  /** What changed. */
  message: string | null;
}

/**
 * Compares a screenshot with its reference. Vitest also calls it on two screenshots in a row, until they agree.
 *
 * @throws {OnionskinError} If an option is not valid.
 */
export async function comparator(
  reference: Screenshot,
  actual: Screenshot,
  { createDiff, ...options }: ComparatorOptions & { createDiff: boolean },
): Promise<ComparatorResult> {
  // Both are of one element, so neither is looked for in the other, nor scaled to fit it.
  const settings = parseOptions({ ...options, mode: "page", scale: 1 });
  const [source, target] = await Promise.all(
    [reference, actual].map(({ metadata, data }) => loadImage({ ...metadata, data }, "the screenshot")),
  );
  const isSameSize = source.width === target.width && source.height === target.height;
  if (isSameSize ? sameBytes(source.data, target.data) : !createDiff) {
    return { pass: isSameSize, diff: null, message: null };
  }
  const { result, heat } = await comparePictures(source, target, { ...settings, fromTop: true, literalAlpha: true });
  const pass = isSameSize && result.verdict !== "changed";
  if (pass || !createDiff) return { pass, diff: null, message: null };

  // Vitest takes the diff to be of the reference's size, and the heat covers only what both have.
  const shared = fullBox(heat), diff = createImage(source.width, source.height);
  copyBox(source, fullBox(source), diff, 0, 0);
  copyBox(compositeImage(crop(source, shared), heat), shared, diff, 0, 0);
  return { pass, diff: diff.data, message: describeMismatch(result, [source, target]) };
}
