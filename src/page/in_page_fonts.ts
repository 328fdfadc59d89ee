/**
 * Code that runs in the page, to list its fonts and draw words in them. Each function is sent there as its own source,
 * so it may use nothing from outside its body.
 */
import type { PageIndex } from "./in_page_layout.ts";
import type { Font } from "./layout.ts";

export interface Typeface {
  /** As `font-family` gives it. */
  family: string;
  /** For 100, 200 and so on: the usual weight that draws the same letters. */
  weights: number[];
  /** Its first choice, if the browser has no such font. */
  missing?: string;
  /** Equal for families that draw the same letters. */
  signature: string;
}

/** Loads every weight of the families that the page uses or declares, since a trial cannot wait for one. */
export async function listTypefaces(index: PageIndex): Promise<Typeface[]> {
  const used = new Set(index.texts.map(({ style }) => style.fontFamily));
  const firstOf = (family: string): string => family.split(",")[0].replace(/["']/g, "").trim();
  const firsts = new Set([...used].map(firstOf));
  const declared = [...document.fonts].map(({ family }) => firstOf(family)).filter((name) => !firsts.has(name));
  const families = [...new Set([...used, ...declared.slice(0, 8).map((name) => JSON.stringify(name))])];
  const usual = [400, 700, 600, 500, 300, 800, 200, 900, 100], sample = "Hamburgefonstiv";
  await Promise.allSettled(
    families.flatMap((family) => usual.map((weight) => document.fonts.load(`${weight} 16px ${family}`, sample))),
  );
  const pen = new OffscreenCanvas(40, 40).getContext("2d", { willReadFrequently: true })!;
  const signature = (family: string, weight: number = 400): string => {
    pen.font = `${weight} 40px ${family}`;
    pen.clearRect(0, 0, 40, 40);
    pen.fillText("a", 2, 32);
    return `${pen.measureText(sample).width} ${
      pen.getImageData(0, 0, 40, 40).data.reduce((sum, value) => sum + value)
    }`;
  };
  return families.map((family) => {
    const first = firstOf(family), signatures = new Map(usual.map((weight) => [weight, signature(family, weight)]));
    const isMissing = !/^(-apple-system|ui-|system-ui|serif|sans-serif|monospace|cursive)/.test(first) &&
      ["serif", "monospace"].every((fallback) =>
        signature(`${JSON.stringify(first)}, ${fallback}`) === signature(fallback)
      );
    const faces = [...document.fonts].filter((face) => firstOf(face.family) === first).map(({ weight }) =>
      Number(weight)
    );
    return {
      family,
      weights: usual.toSorted().map((weight) =>
        [...faces, ...usual].find((other) => signatures.get(other) === signatures.get(weight))!
      ),
      ...isMissing && ![...document.fonts].some((face) => firstOf(face.family) === first && face.status === "loaded") &&
        { missing: first },
      signature: signatures.get(400)!,
    };
  });
}

/** A word's ink, with `em` pixels to the em. */
export interface DrawnWord {
  width: number;
  height: number;
  /** Where its baseline starts. */
  x: number;
  y: number;
  /** Where each of its characters ends, from `x`. */
  advances: number[];
  /** One byte of coverage for each pixel, in base64. */
  alpha: string;
}

export function drawWords(
  index: PageIndex,
  { em, words }: { em: number; words: [text: string, font: Font][] },
): DrawnWord[] {
  // Only a canvas in the document takes font features from its style.
  const canvas = index.canvas ??= Object.assign(document.createElement("canvas"), { width: 40 * em, height: 3 * em });
  const graphemes = new Intl.Segmenter();
  document.head.append(canvas);
  const pen = canvas.getContext("2d", { willReadFrequently: true })!;
  const drawn = words.map(([text, { family, size, weight, style, tracking, features }]): DrawnWord => {
    // At its own size, since a variable font has other shapes at another.
    const zoom = em / size;
    canvas.style.cssText = features;
    pen.font = `${style} ${weight} ${size}px ${family}`;
    [pen.letterSpacing, pen.textRendering, pen.direction] = [`${tracking * size}px`, "geometricPrecision", "ltr"];
    const metrics = pen.measureText(text);
    const x = Math.ceil(zoom * metrics.actualBoundingBoxLeft) + 1,
      y = Math.ceil(zoom * metrics.actualBoundingBoxAscent) + 1;
    const width = Math.max(1, Math.min(canvas.width, x + Math.ceil(zoom * metrics.actualBoundingBoxRight) + 1));
    const height = Math.max(1, Math.min(canvas.height, y + Math.ceil(zoom * metrics.actualBoundingBoxDescent) + 1));
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    pen.setTransform(zoom, 0, 0, zoom, x, y);
    pen.fillText(text, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    let alpha = "";
    for (let at = 3; at < data.length; at += 4) alpha += String.fromCharCode(data[at]);
    const advances = [...graphemes.segment(text)].map(({ index, segment }) =>
      zoom * pen.measureText(text.slice(0, index + segment.length)).width
    );
    return { width, height, x, y, advances, alpha: btoa(alpha) };
  });
  canvas.remove();
  return drawn;
}
