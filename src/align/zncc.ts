// Zero-mean normalised cross-correlation (Lewis, "Fast normalized cross-correlation", 1995): the products come from an
// FFT, and the scene's local sums from summed-area tables (Crow, 1984).
import { area, type Box } from "../image/box.ts";
import { createGrid, Fft, type Grid } from "./fft.ts";
import type { Plane } from "./plane.ts";

/** A window whose values vary less than this has no pattern, and correlates with nothing. */
const LEAST_VARIANCE = 0.25;

/** The ZNCC of a box of the template with the scene, where the template's corner lies at (x, y). */
export function znccAt(scene: Plane, template: Plane, x: number, y: number, part?: Box): number {
  const { width, height } = part ?? template, left = part?.x ?? 0, top = part?.y ?? 0;
  const s = scene.values, t = template.values;
  // These pass 2³¹. Starting at -0 has V8 compile them as floats at once, and not again after each overflow.
  let sumS = -0, sumT = -0, sumSS = -0, sumTT = -0, sumST = -0;
  for (let row = top; row < top + height; row++) {
    const apart = (y + row) * scene.width + x - row * template.width;
    for (let i = row * template.width + left, end = i + width; i < end; i++) {
      const p = s[i + apart], q = t[i];
      if ((p | q) === 0) continue;
      sumS += p, sumT += q, sumSS += p * p, sumTT += q * q, sumST += p * q;
    }
  }
  const count = width * height;
  const varianceS = sumSS - sumS * sumS / count, varianceT = sumTT - sumT * sumT / count;
  if (Math.min(varianceS, varianceT) <= LEAST_VARIANCE * count) return 0;
  return (sumST - sumS * sumT / count) / Math.sqrt(varianceS * varianceT);
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(2, atLeast)));
}

/** The tile side that does the least work along one axis: larger tiles overlap less, but cost more for each sample. */
function tileSide(template: number, scene: number): number {
  const work = (side: number): number =>
    Math.ceil((scene - template + 1) / (side - template + 1)) * side * (4 + Math.log2(side));
  let best = powerOfTwo(template);
  for (let side = 2 * best; side <= powerOfTwo(scene) && side <= Math.max(128, 4 * template); side *= 2) {
    if (work(side) < work(best)) best = side;
  }
  return best;
}

/** Receives the scores of the template's corner at each of `places`, row by row. The array is used again. */
export type ScoreVisitor = (places: Box, scores: Float32Array) => void;

/** Correlates a template with tiles of a scene, so that memory follows the template's size and not the scene's. */
class Correlator {
  readonly fft: Fft;
  readonly #samples: Grid;
  readonly #spectrum: Grid;
  readonly #pattern: Grid;
  readonly #sums: Float64Array;
  readonly #squares: Float64Array;
  readonly #scores: Float32Array;
  readonly #variance: number = 0;

  constructor(readonly scene: Plane, readonly template: Plane) {
    const { width, height } = this.fft = new Fft(
      tileSide(template.width, scene.width),
      tileSide(template.height, scene.height),
    );
    [this.#samples, this.#spectrum, this.#pattern] = [0, 1, 2].map(() => createGrid(width * height));
    [this.#sums, this.#squares] = [0, 1].map(() => new Float64Array((width + 1) * (height + 1)));
    this.#scores = new Float32Array(width * height);
    const mean = template.values.reduce((sum, value) => sum + value, 0) / area(template);
    for (let i = 0; i < template.values.length; i++) {
      const value = template.values[i] - mean;
      this.#samples.re[(i / template.width | 0) * width + i % template.width] = value;
      this.#variance += value * value;
    }
    this.fft.forward(this.#samples, this.#pattern);
  }

  /** The template is real, so two tiles ride through one transform, as its real and imaginary parts. */
  run(tiles: Box[], visit: ScoreVisitor): void {
    const samples = this.#samples, { re, im } = this.#spectrum, pattern = this.#pattern;
    const parts = [samples.re.fill(0), samples.im.fill(0)];
    tiles.forEach((places, i) => this.#load(places, parts[i]));
    this.fft.forward(samples, this.#spectrum);
    for (let i = 0; i < re.length; i++) {
      const real = re[i] * pattern.re[i] + im[i] * pattern.im[i];
      im[i] = im[i] * pattern.re[i] - re[i] * pattern.im[i];
      re[i] = real;
    }
    this.fft.inverse(this.#spectrum, samples);
    tiles.forEach((places, i) => visit(places, this.#normalize(places, parts[i])));
  }

  #load(places: Box, into: Float64Array): void {
    const { scene, template } = this, width = places.width + template.width - 1;
    for (let y = 0; y < places.height + template.height - 1; y++) {
      const from = (places.y + y) * scene.width + places.x, to = y * this.fft.width;
      for (let x = 0; x < width; x++) into[to + x] = scene.values[from + x];
    }
  }

  #tabulate(places: Box): void {
    const { scene, template } = this, sums = this.#sums, squares = this.#squares, stride = this.fft.width + 1;
    for (let y = 0; y < places.height + template.height - 1; y++) {
      const from = (places.y + y) * scene.width + places.x, to = (y + 1) * stride + 1;
      for (let x = 0, sum = 0, square = 0; x < places.width + template.width - 1; x++) {
        const value = scene.values[from + x];
        sums[to + x] = sums[to + x - stride] + (sum += value);
        squares[to + x] = squares[to + x - stride] + (square += value * value);
      }
    }
  }

  #normalize(places: Box, products: Float64Array): Float32Array {
    this.#tabulate(places);
    const { template, fft } = this, sums = this.#sums, squares = this.#squares, count = area(template);
    const across = template.width, down = template.height * (fft.width + 1);
    const scale = this.#variance > LEAST_VARIANCE * count ? 1 / (area(fft) * Math.sqrt(this.#variance)) : 0;
    for (let y = 0; y < places.height; y++) {
      for (let x = 0, at = y * (fft.width + 1); x < places.width; x++, at++) {
        const sum = sums[at + down + across] - sums[at + down] - sums[at + across] + sums[at];
        const variance = squares[at + down + across] - squares[at + down] - squares[at + across] + squares[at] -
          sum * sum / count;
        this.#scores[y * places.width + x] = variance > LEAST_VARIANCE * count
          ? products[y * fft.width + x] * scale / Math.sqrt(variance)
          : 0;
      }
    }
    return this.#scores;
  }
}

/** Scores every place of a template in a scene that is no smaller, a tile of places at a time. */
export function correlate(scene: Plane, template: Plane, visit: ScoreVisitor): void {
  const correlator = new Correlator(scene, template);
  const [columns, rows] = [scene.width - template.width + 1, scene.height - template.height + 1];
  const [across, down] = [correlator.fft.width - template.width + 1, correlator.fft.height - template.height + 1];
  const tiles: Box[] = [];
  for (let y = 0; y < rows; y += down) {
    for (let x = 0; x < columns; x += across) {
      tiles.push({ x, y, width: Math.min(across, columns - x), height: Math.min(down, rows - y) });
    }
  }
  for (let i = 0; i < tiles.length; i += 2) correlator.run(tiles.slice(i, i + 2), visit);
}
