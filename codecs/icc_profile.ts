// Reads matrix and grey ICC profiles (ICC.1:2010, sections 7 and 10).
import { dataView, tagAt } from "./format.ts";

/** How a file's values become light in sRGB's primaries. */
export interface Profile {
  /** For red, green and blue: the light for each of the 256 values. */
  curves: Float64Array[];
  /** Row by row, from the profile's primaries to sRGB's. */
  matrix: number[];
}

/** From XYZ under D50, the space that profiles meet in, to linear sRGB (Bradford adaptation). */
export const XYZ_TO_SRGB: number[][] = [
  [3.1338561, -1.6168667, -0.4906146],
  [-0.9787684, 1.9161415, 0.0334540],
  [0.0719453, -0.2289914, 1.4052427],
];
export const IDENTITY: number[] = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const TAG_TABLE = 128;

function fixed(view: DataView, at: number): number {
  return view.getInt32(at) / 65536;
}

function sampledCurve(view: DataView): (value: number) => number {
  const count = view.getUint32(8);
  if (count === 0) return (value) => value;
  if (count === 1) return (value) => value ** (view.getUint16(12) / 256);
  return (value) => {
    const place = value * (count - 1);
    const below = Math.min(Math.floor(place), count - 2);
    const [low, high] = [view.getUint16(12 + 2 * below), view.getUint16(14 + 2 * below)];
    return (low + (high - low) * (place - below)) / 65535;
  };
}

function parametricCurve(view: DataView): (value: number) => number {
  const type = view.getUint16(8);
  const count = [1, 3, 4, 5, 7][type];
  if (!count) throw new RangeError("unknown curve");
  const [g, a = 1, b = 0, c = 0, d = 0, e = 0, f = 0] = Array.from(
    { length: count },
    (_, i) => fixed(view, 12 + 4 * i),
  );
  if (type <= 2) return (value) => Math.max(0, a * value + b) ** g + c;
  return (value) => value >= d ? (a * value + b) ** g + e : c * value + f;
}

function readCurve(tag: Uint8Array): Float64Array {
  const type = tagAt(tag, 0, 4);
  if (type !== "curv" && type !== "para") throw new RangeError("unknown curve");
  const curve = (type === "curv" ? sampledCurve : parametricCurve)(dataView(tag));
  const table = Float64Array.from({ length: 256 }, (_, value) => curve(value / 255));
  if (!table.every(Number.isFinite) || table[255] <= table[0]) throw new RangeError("no curve of a display");
  return table;
}

/** A tag's bytes. Throws a RangeError if there is none. */
export function findTag(icc: Uint8Array, name: string): Uint8Array {
  const view = dataView(icc);
  const end = Math.min(icc.length, TAG_TABLE + 4 + 12 * view.getUint32(TAG_TABLE));
  for (let at = TAG_TABLE + 4; at < end; at += 12) {
    if (tagAt(icc, at, 4) === name) return icc.subarray(view.getUint32(at + 4)).subarray(0, view.getUint32(at + 8));
  }
  throw new RangeError(`no ${name} tag`);
}

/** The profile, or nothing if it is damaged or built on look-up tables. */
export function readProfile(icc: Uint8Array): Profile | undefined {
  // Offsets come from the file. DataView checks each one and throws a RangeError, as the readers above do.
  try {
    if (tagAt(icc, 36, 4) !== "acsp") return undefined;
    if (tagAt(icc, 16, 4) === "GRAY") {
      const curve = readCurve(findTag(icc, "kTRC"));
      return { curves: [curve, curve, curve], matrix: IDENTITY };
    }
    const primaries = ["rXYZ", "gXYZ", "bXYZ"].map((name) => dataView(findTag(icc, name)));
    const matrix = XYZ_TO_SRGB.flatMap((row) =>
      primaries.map((xyz) => row[0] * fixed(xyz, 8) + row[1] * fixed(xyz, 12) + row[2] * fixed(xyz, 16))
    );
    return { curves: ["rTRC", "gTRC", "bTRC"].map((name) => readCurve(findTag(icc, name))), matrix };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
