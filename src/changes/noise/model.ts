/** What the files say of how two images may differ though they show the same. */
export interface Provenance {
  /** Each image's JPEG quantisation step, or 0 if it is lossless. */
  loss: { source: number; target: number };
  /** The image, if any, that was drawn at another scale and resampled. */
  resampled?: "source" | "target";
  /** One of them came through a colour profile. */
  converted: boolean;
  /** Other parts of them, with fine detail, are known to be equal. */
  isDrawnAlike?: boolean;
}

/** The noise between two images: what their files say, and what their text shows. */
export interface NoiseModel {
  /** The coarser quantisation step of the two. */
  loss: number;
  converted: boolean;
  /** The two were drawn by different rasterisers, or one was compressed or resampled. Else a pixel is a pixel. */
  foreign: boolean;
  /** The image whose thin strokes are truer. */
  sharper: "source" | "target";
  /** Two flat colours this close are one. */
  colorFloor: number;
  /** How far from its true place an edge, and a line of text, may be drawn. */
  edgeSlack: number;
  textSlack: number;
  /** Two words that are set alike differ if their mismatch is over this. */
  wordLimit: number;
}

/** Another size or weight leaves a word's mismatch under this, and other letters take it over. */
export const RESTYLED_WORD_LIMIT = 1.1;

/** What the text that both images have says about their rasterisers. */
export interface TextEvidence {
  /** Lines that have the very same shape in both, and those that are set alike but drawn differently. */
  exactLines: number;
  redrawnLines: number;
  /** The mismatch that nine in ten words which are set alike stay under. */
  usualMismatch: number;
}

export function estimateNoise(
  { loss: losses, resampled, converted, isDrawnAlike }: Provenance,
  text?: TextEvidence,
): NoiseModel {
  const loss = Math.max(losses.source, losses.target);
  const foreign = loss > 0 || resampled !== undefined ||
    (!isDrawnAlike && text !== undefined && text.redrawnLines > text.exactLines);
  return {
    loss,
    converted,
    foreign,
    sharper: losses.target > losses.source || (loss === 0 && resampled === "target") ? "source" : "target",
    // Chromium dithers by one level either way, but not a whole surface. Other programs round a blend their own way.
    colorFloor: loss > 0 ? 3 + 0.2 * loss : foreign || converted ? 3 : 1,
    // One program snaps an edge to a pixel where another blends it, and hinting moves a baseline by up to a pixel.
    edgeSlack: foreign ? 0.65 : 0.3,
    textSlack: foreign ? 1.05 : 0.3,
    wordLimit: Math.min(RESTYLED_WORD_LIMIT, 0.3 + 2.5 * (text?.usualMismatch ?? Infinity)),
  };
}
