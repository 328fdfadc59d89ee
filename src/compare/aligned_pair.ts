import type { Picture } from "../../codecs/decode.ts";
import type { Scanlines } from "../../codecs/format.ts";
import type { Overlay, Skipped } from "../align/overlay.ts";
import { relate } from "../align/relate.ts";
import { type Box, fullBox, intersect, type Size, translate } from "../image/box.ts";
import { type Image, readOnlyCrop } from "../image/image.ts";
import { differingSpans, type PairSpans } from "../pixels/row_spans.ts";
import type { Alignment } from "../results/comparison.ts";
import { type Context, runStage } from "./context.ts";
import { findIgnored, type Ignored } from "./ignored.ts";
import type { Settings } from "./settings.ts";

/** The caller's settings, and those that only our own faces need. */
export interface PipelineSettings extends Settings {
  /** Count two versions of a page with their tops together, even if their bottoms match better. */
  fromTop?: boolean;

  /** Compare transparency like any colour, where it would else mean "whatever is behind the mock". */
  literalAlpha?: boolean;

  /** It is on record that one browser drew both, with one way of drawing text. */
  isOneRasteriser?: boolean;
}

/** Two pictures made ready to compare: laid over each other, with what is left out and where they differ at all. */
export interface AlignedPair {
  source: Picture;
  target: Picture;
  settings: PipelineSettings;
  overlay: Overlay;
  alignment?: Alignment;
  /** What the two views share, and each of them cut to it. These may be the pictures' own pixels. */
  region: Box;
  a: Image;
  b: Image;
  /** The rows at the top of each view that lie above the region. */
  skipped: Skipped;
  ignored: Ignored;
  /** Where the views differ. If rows are skipped, `bottom` is there, and is for the region. */
  spans: PairSpans;
}

/** The image whose transparency stands for whatever page is behind it, if there is one. */
function seeThroughSide(source: Picture, target: Picture, { placement }: Overlay): "source" | "target" | undefined {
  if (placement?.strategy === "locate") {
    return ({ source, target })[placement.templateImage].opaque ? undefined : placement.templateImage;
  }
  return !source.opaque && target.opaque ? "source" : undefined;
}

function toSize({ width, height }: Size): Size {
  return { width, height };
}

export function alignPair(source: Picture, target: Picture, settings: PipelineSettings, context: Context): AlignedPair {
  const started = performance.now();
  const overlay = runStage(context, "align", () => relate(source, target, settings));
  const alignment = overlay.placement && {
    ...overlay.placement,
    alignmentTimeMs: Math.round(performance.now() - started),
    originalDimensions: { source: toSize(source), target: toSize(target) },
  };
  const region = intersect(fullBox(overlay.source.image), fullBox(overlay.target.image));
  const skipped = overlay.skipped ?? { source: 0, target: 0 };
  const seeThrough = settings.literalAlpha ? undefined : seeThroughSide(source, target, overlay);
  const ignored = findIgnored(overlay, region, skipped, settings.ignore, seeThrough);
  const [a, b] = [
    readOnlyCrop(ignored.source, translate(region, 0, skipped.source)),
    readOnlyCrop(ignored.target, translate(region, 0, skipped.target)),
  ];
  const asDecoded = overlay.source.image === source && overlay.target.image === target &&
    target.reference?.of === source;
  const equalRows = asDecoded ? target.reference?.rows : undefined;
  const spans = runStage(context, "pixels", () => ({
    top: differingSpans(ignored.source, ignored.target, equalRows),
    bottom: skipped.source + skipped.target > 0 ? differingSpans(a, b) : undefined,
  }));
  return { source, target, settings, overlay, alignment, region, a, b, skipped, ignored, spans };
}

/** What the composite shows under the heat, with the source's filtered rows if they are the same. */
export function compositeBase({ source, alignment, a, b }: AlignedPair): { base: Image; baseRows?: Scanlines } {
  const base = alignment?.strategy === "locate" && alignment.templateImage === "source" ? b : a;
  const isSource = base.data.buffer === source.data.buffer && base.data.byteOffset === source.data.byteOffset;
  return { base, baseRows: isSource ? source.scanlines : undefined };
}
