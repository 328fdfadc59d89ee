// Reads PNG's cICP chunk, which names a colour space by the code points of ITU-T H.273.
import { srgbToLinear } from "../src/image/color.ts";
import type { Profile } from "./icc_profile.ts";

type Vector = number[];

/** The x and y of red, green and blue, for the primaries whose white is D65. */
const PRIMARIES: Record<number, Vector[] | undefined> = {
  1: [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06]], // BT.709 and sRGB
  5: [[0.64, 0.33], [0.29, 0.6], [0.15, 0.06]], // BT.601, 625 lines
  6: [[0.63, 0.34], [0.31, 0.595], [0.155, 0.07]], // BT.601, 525 lines
  9: [[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]], // BT.2020
  12: [[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]], // Display P3
};
const SRGB = 1, D65 = [0.3127, 0.329];

const PQ = 16, HLG = 18;
/** The white of ordinary content within an HDR picture (ITU-R BT.2408): in nits, and as an HLG signal. */
const WHITE_NITS = 203, WHITE_HLG = 0.75;

function pqToLinear(value: number): number {
  const power = value ** (32 / 2523);
  return (Math.max(0, power - 107 / 128) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305) * 10_000 / WHITE_NITS;
}

function hlgToLinear(value: number): number {
  const scene = (v: number): number =>
    v <= 0.5 ? v * v / 3 : (Math.exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return (scene(value) / scene(WHITE_HLG)) ** 1.2;
}

const gamma = (power: number) => (value: number): number => value ** power;

/** Video's curves are those of its displays (BT.1886), as in browsers. */
const TRANSFERS: Record<number, ((value: number) => number) | undefined> = {
  1: gamma(2.4),
  4: gamma(2.2),
  5: gamma(2.8),
  6: gamma(2.4),
  8: gamma(1),
  13: srgbToLinear,
  14: gamma(2.4),
  15: gamma(2.4),
  [PQ]: pqToLinear,
  [HLG]: hlgToLinear,
};

function determinant([a, b, c]: Vector[]): number {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/** How much of each of three vectors makes up a fourth, by Cramer's rule. */
function solve(basis: Vector[], sum: Vector): Vector {
  return basis.map((_, i) => determinant(basis.with(i, sum)) / determinant(basis));
}

/** Red, green and blue in XYZ, as bright as makes them add up to white. */
function colorants(primaries: Vector[]): Vector[] {
  const [white, ...basis] = [D65, ...primaries].map(([x, y]) => [x / y, 1, (1 - x - y) / y]);
  return solve(basis, white).map((weight, i) => basis[i].map((value) => value * weight));
}

/** The profile that a chunk stands for, or nothing if it names a colour space that is not known here. */
export function readCicp([primaries, transfer, matrix, fullRange]: Uint8Array): Profile | undefined {
  const [chromaticities, toLinear] = [PRIMARIES[primaries], TRANSFERS[transfer]];
  if (!chromaticities || !toLinear || matrix !== 0 || !(fullRange <= 1)) return undefined;
  const [black, white] = fullRange ? [0, 255] : [16, 235];
  const curve = Float64Array.from(
    { length: 256 },
    (_, value) => toLinear(Math.min(1, Math.max(0, (value - black) / (white - black)))),
  );
  const columns = colorants(chromaticities).map((xyz) => solve(colorants(PRIMARIES[SRGB]!), xyz));
  return { curves: [curve, curve, curve], matrix: [0, 1, 2].flatMap((row) => columns.map((column) => column[row])) };
}

export function isHdr([, transfer]: Uint8Array): boolean {
  return transfer === PQ || transfer === HLG;
}
