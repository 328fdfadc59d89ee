import { PARAMETERS } from "../parameters.ts";

/** What the files say of how two images may differ though they show the same. */
export interface Provenance {
  /** Each image's JPEG quantisation step, or 0 if it is lossless. */
  loss: { source: number; target: number };
  /** The image, if any, that was drawn at another scale and resampled. */
  resampled?: "source" | "target";
  /** One of them came through a colour profile. */
  converted: boolean;
  /** The two were captured with one browser and one way of drawing text, so the pixels are not asked. */
  isOneRasteriser?: boolean;
  /** They are bands of an inexact pair, in which an edit is being checked. */
  isCheck?: boolean;
}

/** The provenance of a pair whose images have changed parts. */
export function reversed({ loss, resampled, ...rest }: Provenance): Provenance {
  return {
    ...rest,
    loss: { source: loss.target, target: loss.source },
    resampled: resampled && (resampled === "source" ? "target" : "source"),
  };
}

/** The noise between two images: what their files say, and what their text shows. */
export interface NoiseModel {
  /** The coarser quantisation step of the two. */
  loss: number;
  /** The two were drawn by different rasterisers, or one was compressed or resampled. Else a pixel is a pixel. */
  isInexact: boolean;
  /** They are only the rows around an edit, whose text says nothing of what the rasterisers do to all text. */
  isCheck: boolean;
  /** The image whose thin strokes are truer. */
  sharper: "source" | "target";
  /** Two flat colours this close are one. */
  colorFloor: number;
  /** How far a pixel at an edge may be from all around its counterpart: in levels, and as a share of their range. */
  levels: number;
  share: number;
  /** How far from its true place an edge, and a line of text, may be drawn. */
  edgeSlack: number;
  textSlack: number;
}

/** `isRedrawn` says that the text which both have is drawn otherwise in each. */
export function estimateNoise(provenance: Provenance, isRedrawn: boolean): NoiseModel {
  const { loss: losses, resampled, converted, isCheck = false } = provenance;
  const loss = Math.max(losses.source, losses.target),
    isInexact = loss > 0 || resampled !== undefined || isRedrawn || isCheck;
  // Chromium dithers by one level either way, but not a whole surface. Other programs round a blend their own way.
  const colorFloor = loss > 0 ? 3 + 0.2 * loss : isInexact || converted ? 3 : 1;
  return {
    loss,
    isInexact,
    isCheck,
    sharper: losses.target > losses.source || (loss === 0 && resampled === "target") ? "source" : "target",
    colorFloor,
    levels: isInexact ? PARAMETERS.inexactLevels + PARAMETERS.levelsPerLoss * loss : converted ? 6 : 2,
    share: isInexact ? PARAMETERS.inexactShare : 0,
    // One program snaps an edge to a pixel where another blends it, and hinting moves a baseline by up to a pixel.
    edgeSlack: isInexact ? 0.65 : 0.3,
    textSlack: isInexact ? 1.05 : 0.3,
  };
}
