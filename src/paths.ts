/** Where one path lies in relation to another. */
import { realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errorCode, OnionskinError, shownPath } from "./errors.ts";

/** Whether a path is a folder, or lies under it. Links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A path with its links resolved and its case as on the disk, as far as it exists. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const full = resolve(path), parent = dirname(full);
    return errorCode(error) !== "ENOENT" || parent === full ? full : join(realLocation(parent), basename(full));
  }
}

/** Whether either folder holds the other, with links resolved. */
export function overlaps(a: string, b: string): boolean {
  const [first, second] = [a, b].map(realLocation);
  return isWithin(first, second) || isWithin(second, first);
}

/** Equal for two hard links to one file. Undefined if there is no file, or its disk does not number them. */
function fileNumber(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return ino ? `${dev}:${ino}` : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Call before writing anything. An output is a file, or a folder in which anything may be replaced.
 *
 * @throws {OnionskinError} If an output is an input under any name, or holds one.
 */
export function protectInputs(inputs: string[], outputs: (string | undefined)[]): void {
  for (const output of outputs) {
    if (!output) continue;
    const place = realLocation(output), number = fileNumber(output);
    const lost = inputs.find((input) => isWithin(place, realLocation(input)) || number && number === fileNumber(input));
    if (lost === undefined) continue;
    throw new OnionskinError(
      `Cannot write ${shownPath(output)}: the input ${shownPath(lost)} would be lost. Choose another place.`,
    );
  }
}
