// Perceived colour distance: Kotsarenko and Ramos, "Measuring perceived color difference using YIQ NTSC transmission
// color space in mobile applications" (2010).

/** The distance of the two colours that lie furthest apart. */
export const MAX_DISTANCE = 35215;

/** The distance above which a pixel differs. */
export function distanceLimit(threshold: number): number {
  return MAX_DISTANCE * threshold * threshold;
}

export function brightness(r: number, g: number, b: number): number {
  return 0.29889531 * r + 0.58662247 * g + 0.11448223 * b;
}

function yiq(r: number, g: number, b: number): number {
  const y = brightness(r, g, b);
  const i = 0.59597799 * r - 0.27417610 * g - 0.32180189 * b;
  const q = 0.21147017 * r - 0.52261711 * g + 0.31114694 * b;
  return 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q;
}

/** Translucent pixels are judged over black and over white, so that neither colour can hide on its own kind. */
function translucentDistance(a: number, b: number): number {
  const alphaA = (a >>> 24) / 255, alphaB = (b >>> 24) / 255;
  const red = (a & 255) * alphaA - (b & 255) * alphaB;
  const green = ((a >> 8) & 255) * alphaA - ((b >> 8) & 255) * alphaB;
  const blue = ((a >> 16) & 255) * alphaA - ((b >> 16) & 255) * alphaB;
  const white = 255 * (alphaB - alphaA);
  return Math.max(yiq(red, green, blue), yiq(red + white, green + white, blue + white));
}

/** The distance between two packed pixels. */
export function distance(a: number, b: number): number {
  if ((a & b) >>> 24 !== 255) return translucentDistance(a, b);
  return yiq((a & 255) - (b & 255), ((a >> 8) & 255) - ((b >> 8) & 255), ((a >> 16) & 255) - ((b >> 16) & 255));
}
