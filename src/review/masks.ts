/** Masks as boxes in a screenshot. */
import { area, type Box, boxBetween, contains, fullBox, intersect, type Size, subtract } from "../image/box.ts";
import type { AppliedMask, Mask, MaskLength } from "../results/review.ts";
import { type Metadata, recordedBoxes } from "../store/metadata.ts";
import { oneLine, quote } from "../text.ts";

/** Past this share of the page, a pass says little. */
const COVERS_THE_PAGE = 0.9;

function pixels(length: MaskLength, whole: number): number {
  if (typeof length === "string") return Math.round(parseFloat(length) / 100 * whole);
  return Math.round(length < 1 ? length * whole : length);
}

function maskBox(mask: Exclude<Mask, string>, { width, height }: Size): Box {
  if ("top" in mask) return boxBetween(0, 0, width, pixels(mask.top, height));
  if ("bottom" in mask) return boxBetween(0, height - pixels(mask.bottom, height), width, height);
  if ("left" in mask) return boxBetween(0, 0, pixels(mask.left, width), height);
  if ("right" in mask) return boxBetween(width - pixels(mask.right, width), 0, width, height);
  const [x, y] = [pixels(mask.x, width), pixels(mask.y, height)];
  return { x, y, width: pixels(mask.width, width), height: pixels(mask.height, height) };
}

/** What a selector's elements paint on either side, less what is drawn over them on either. */
function paintedBoxes(selector: string, baseline: Metadata, capture: Metadata): Omit<AppliedMask, "source">[] {
  const now = recordedBoxes(selector, capture.maskRects);
  // Where the element was is masked too, or one that grew narrower would show at its old edge.
  const old = recordedBoxes(selector, baseline.maskRects);
  const covers = [baseline, capture].flatMap(({ maskCovers }) => recordedBoxes(selector, maskCovers));
  return distinct([...now, ...old]).flatMap((box) =>
    subtract(box, covers).map((part) =>
      now.some((own) => contains(own, box)) ? part : { ...part, former: true as const }
    )
  );
}

function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The share of the page under any box, sampled on a grid so that overlaps count once. */
function coveredShare(boxes: Box[], size: Size): number {
  const GRID = 100;
  const cells = new Uint8Array(GRID * GRID);
  const cell = (at: number, whole: number): number => Math.round(at / whole * GRID);
  for (const { x, y, width, height } of boxes) {
    for (let row = cell(y, size.height); row < cell(y + height, size.height); row++) {
      cells.fill(1, row * GRID + cell(x, size.width), row * GRID + cell(x + width, size.width));
    }
  }
  return cells.reduce((sum, covered) => sum + covered, 0) / cells.length;
}

/** The boxes to leave out of a capture of this size, from the config and from the call that took it. */
export function resolveMasks(
  configured: Mask[],
  metadata: { baseline: Metadata; capture: Metadata },
  size: Size,
): { masks: AppliedMask[]; warnings: string[] } {
  const { baseline, capture } = metadata;
  const inConfig = new Set(configured.map((mask) => JSON.stringify(mask)));
  const masks: AppliedMask[] = [];
  const warnings: string[] = [];
  const onPage = <T extends Box>(boxes: T[]): T[] =>
    boxes.map((box) => ({ ...box, ...intersect(box, fullBox(size)) })).filter(area);

  for (const spec of distinct([...configured, ...capture.masks ?? [], ...capture.maskSelectors ?? []])) {
    const origin = inConfig.has(JSON.stringify(spec)) ? "config" : "call";
    if (typeof spec === "string") {
      const isMatched = recordedBoxes(spec, capture.maskRects).length > 0;
      if (!isMatched) warnings.push(`The mask ${quote(spec)} matched nothing when the page was captured.`);
      const boxes = isMatched ? onPage(paintedBoxes(spec, baseline, capture)) : [];
      for (const box of distinct(boxes)) masks.push({ ...box, source: { type: "selector", spec, origin } });
    } else {
      const [box] = onPage([maskBox(spec, size)]);
      if (box) masks.push({ ...box, source: { type: "x" in spec ? "region" : "edge", spec, origin } });
      else warnings.push(`The mask ${oneLine(JSON.stringify(spec))} covers no part of the page.`);
    }
  }
  const share = coveredShare(masks, size);
  if (share >= COVERS_THE_PAGE) {
    warnings.push(`Masks cover ${Math.round(share * 100)}% of the page, so little or nothing is compared.`);
  }
  return { masks, warnings };
}

/** The masks with some boxes taken out of those that come from selectors. */
export function reopen(masks: AppliedMask[], boxes: Box[]): AppliedMask[] {
  return masks.flatMap(({ source, ...box }) =>
    subtract(box, source.type === "selector" ? boxes : []).map((part) => ({ ...box, ...part, source }))
  );
}
